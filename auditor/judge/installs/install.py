"""A route, and what it leaves with a user."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from auditor.model.tables.routes import PartKind
from auditor.parse.names import join, lineage, relative


class Route(NamedTuple):
    # A README's `command`, a marketplace's `entry`, a plugin's `manifest`, a host's own `folder`, or skills that are
    # taken to be copied `by_hand`.
    kind: Literal["command", "entry", "manifest", "folder", "by_hand"]
    path: str
    line: int | None = None
    # What a user types or, where nothing is written to be typed, the route in words.
    command: str = ""
    state: Literal["works", "fails", "unknown"] = "works"
    reason: str = ""
    # What a command takes from the checkout.
    source: str = ""
    # For a route that fails, or succeeds and loads nothing: the file that has the fault.
    cause: str = ""
    # Where that is the command itself: the kind of mistake, which a page may repeat.
    fault: str = ""
    # A command that would work in its place.
    instead: str = ""
    # For an entry or a manifest: the name by which the plugin is installed.
    name: str = ""


class Part(NamedTuple):
    kind: PartKind
    # Without its plugin's name.
    name: str
    # A skill's SKILL.md, the page of a command or an agent, or the file that declares a hook or a server.
    path: str


class Install(Struct, eq=False):
    """What a route leaves with its hosts. For a route that fails, what it would have left."""

    route: Route
    hosts: Sequence[str]
    parts: Sequence[Part] = ()
    # The folders and files of the checkout that it copies, each with the name that it gets.
    copies: Mapping[str, str] = {}
    # The folders that get those copies, as in `~/.claude/skills` or `.claude/skills`. Empty where the route does not
    # fix them, as for a plugin.
    into: Sequence[str] = ()
    # Whether the files are read where they lie in a checkout, so that all else in it is still around them.
    in_place: bool = False
    # The name that goes before those of its parts, and that plugin's folder. Both are empty for loose skills.
    plugin: str = ""
    plugin_root: str = ""
    # For a plugin, the folders in which its host is told to look for skills. One may be a skill itself.
    searches: Sequence[str] = ()
    # The folders of skills that it copies, but to where its hosts do not look.
    passed_over: Collection[str] = ()
    # The pages of commands that only users can call.
    for_users: Collection[str] = ()
    # Whether its skills are only presumed, as for a script.
    is_presumed: bool = False
    # Whether it is only a place or a format that several hosts share, and so names none of them.
    is_for_any_host: bool = False
    # Whether it picks single skills, and so shows how those beside them are installed too.
    is_a_pick: bool = False
    # The installs of the plugins that a command's plugin depends on, which come with it.
    brings: Sequence["Install"] = ()

    @property
    def delivers(self) -> bool:
        """Whether users may get anything by it. A route that is `unknown` gets the benefit of the doubt."""
        return not self.route.cause

    def copy_of(self, path: str) -> str | None:
        """The copied folder or file that `path` comes with."""
        return next((each for each in lineage(path) if each in self.copies), None)

    def places_of(self, path: str) -> list[str]:
        """Where a user has the checkout's `path`, if it is copied and the route fixes that."""
        if (source := self.copy_of(path)) is None:
            return []
        steps = [step for step in (self.copies[source], relative(path, source)) if step != "."]
        return [join(folder, "/".join(steps)) if steps else folder for folder in self.into]

    def search_around(self, place: str) -> str:
        """The innermost of its `searches` that holds a place, or empty."""
        return next((each for each in lineage(place) if each in self.searches), "")

    def names(self, kind: PartKind) -> list[str]:
        return [part.name for part in self.parts if part.kind == kind]
