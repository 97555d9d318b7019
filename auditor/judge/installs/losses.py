"""The `lost_parts` rows: what an install gave before a change and does not give after it, though nobody dropped it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from auditor.judge.context import Context
from auditor.judge.installs.install import Install, Part
from auditor.judge.installs.installs import installs_of
from auditor.judge.installs.offer import offered
from auditor.model.facts import Facts
from auditor.model.tables import Coverage
from auditor.model.tables.documents import Reference
from auditor.model.tables.files import Mention
from auditor.model.tables.plugins import AgentOrCommand
from auditor.model.tables.review import LostParts, PartChoice, RemovedFile
from auditor.model.tables.routes import PluginRoute, SkillPlace
from auditor.parse.names import ancestors, basename, lineage, parent, within
from auditor.parse.text import counted

_MOST_NAMED = 3
# The routes that may take over a part from a route of each kind.
_HEIRS = {
    "entry": ("entry", "folder"),
    "manifest": ("entry", "manifest", "folder"),
    "folder": ("entry", "manifest", "folder", "command"),
}


class Accident(NamedTuple):
    how: Literal["moved", "deleted", "passed_over", "incomplete"]
    cause: str
    moved_to: str = ""


def join_lost_parts(context: Context) -> tuple[list[LostParts], Coverage]:
    if context.earlier is None:
        return [], Coverage("there is no earlier revision or folder to compare with")
    if context.earlier is context.facts:
        return [], Coverage()
    losses: dict[Accident, list[tuple[Install, Part, str]]] = defaultdict(list)
    for install, part, accident, remains in _Losses(context, context.earlier):
        losses[accident].append((install, part, remains))
    rows = [
        LostParts(
            path=min(remains for _, _, remains in lost),
            **accident._asdict(),
            parts=_in_words({(part.kind, part.name) for _, part, _ in lost}),
            base=context.earlier.commit,
            remains=sorted({remains for _, _, remains in lost}),
            hosts=sorted({host for install, _, _ in lost for host in install.hosts}),
        )
        for accident, lost in sorted(losses.items())
    ]
    return rows, Coverage()


def _in_words(parts: set[tuple[str, str]]) -> str:
    named = [f"the {kind} {name}" for kind, name in sorted(parts, key=lambda part: (part[0] != "skill", part))]
    rest = len(named) - _MOST_NAMED
    return ", ".join(named[:_MOST_NAMED]) + (f" and {counted(rest, 'other part')}" if rest > 0 else "")


class _Losses:
    def __init__(self, context: Context, earlier: Facts) -> None:
        self._facts, self._earlier = context.facts, earlier
        self._before, self._now = offered(context._replace(facts=earlier)), installs_of(context)
        self._removed = {row.path: row for row in context.facts.rows(RemovedFile)}
        self._route_files = {path for row in context.facts.rows(PluginRoute) for path in (row.path, row.manifest)}
        # The files that a part names, and that are therefore in use.
        self._named = {name for row in context.facts.rows(Mention) for name in row.names}

    def __iter__(self) -> Iterator[tuple[Install, Part, Accident, str]]:
        """With each, a file that remains."""
        could_load = {self._place_of(row.path) for row in _own_agents(self._earlier) if row.named and row.described}
        incomplete = could_load & {row.path for row in _own_agents(self._facts) if not (row.named and row.described)}
        for install in (install for install in self._before if install.route.kind in _HEIRS):
            for part in install.parts:
                if not self._is_given(install, part) and (found := self._accident(install, part)):
                    yield install, part, *found
                elif (place := self._place_of(part.path)) in incomplete:
                    yield install, part, Accident("incomplete", place), place

    def _place_of(self, path: str) -> str:
        """Where a file is today; empty if it is gone."""
        return self._removed[path].moved_to if path in self._removed else path

    def _is_given(self, install: Install, part: Part) -> bool:
        """A route that fails still counts, since it has an error of its own."""
        place = self._place_of(part.path)
        return any(
            heir.route.kind in _HEIRS[install.route.kind]
            and not (heir.route.kind == "command" and place.startswith("."))  # an installer searches everywhere
            and (heir.route.kind == "folder" or install.route.kind == "folder" or {*heir.hosts} & {*install.hosts})
            for heir in self._now.giving(place)
        )

    def _accident(self, install: Install, part: Part) -> tuple[Accident, str] | None:
        place, row = self._place_of(part.path), self._removed.get(part.path)
        if any(each in self._facts.unchecked for each in lineage(part.path)):
            return None
        if install.route.kind != "folder":
            if place and (manifest := self._misplaced_manifest(install)):
                return self._move(manifest), manifest.moved_to
            if self._was_dropped(install, part, place):
                return None
        if row is None:
            is_there = part.kind == "skill" and parent(place) in self._now.skills.real and not self._lost_a_link(part)
            return (Accident("passed_over", place), place) if is_there else None
        if install.route.kind == "folder" and _is_relocated(row):
            return None
        if row.moved_to:
            return (self._move(row), place) if self._is_astray(row) else None
        is_half_deleted = row.left_behind and self._named.isdisjoint(row.left_behind)
        return (Accident("deleted", row.path), row.left_behind[0]) if is_half_deleted else None

    def _misplaced_manifest(self, install: Install) -> RemovedFile | None:
        """The marketplace or manifest of an install, if it has moved to where no host reads it."""
        routes = (row for row in self._earlier.rows(PluginRoute) if row.root == install.plugin_root)
        paths = [install.route.path, *(row.manifest for row in routes if row.host in install.hosts)]
        moved = (row for path in paths if (row := self._removed.get(path)) and row.moved_to and not row.shelved)
        return next((row for row in moved if row.moved_to not in self._route_files), None)

    def _was_dropped(self, install: Install, part: Part, place: str) -> bool:
        """Whether a manifest was edited: the plugin is gone or lies elsewhere, or it lists other parts of that kind."""
        kinds = ("entry",) if install.route.kind == "entry" else ("entry", "manifest")
        same = (each for each in self._now.all if each.route.kind in kinds and each.hosts == install.hosts)
        heir = next((each for each in same if each.route.command == install.route.command), None)
        if heir is None or not heir.delivers or not heir.plugin_root:
            return True
        if heir.plugin_root != install.plugin_root and not within(place or part.path, heir.plugin_root):
            return True
        if any((each.kind, each.name) == (part.kind, part.name) for each in heir.parts):
            return True
        return _choice(self._earlier, install, part) != _choice(self._facts, heir, part)

    def _lost_a_link(self, part: Part) -> bool:
        """To remove a symbolic link is the way to drop a skill that it gave."""
        links = (row.path for row in self._earlier.rows(SkillPlace) if row.real == parent(part.path) != row.path)
        return any(each in self._removed for link in links for each in lineage(link))

    def _is_astray(self, row: RemovedFile) -> bool:
        """A page that has joined the files of a skill is in use there. A whole skill is, if that one leads to it."""
        skills, place = self._now.skills.real, row.moved_to
        if row.shelved:
            return False
        if basename(place) != basename(row.path) and place in self._named:
            return False  # it has become a file that another part reads
        if basename(place) == "SKILL.md" and parent(place) in skills:
            references = (each for each in self._facts.rows(Reference) if each.folder != parent(place))
            is_nested = any(folder in skills for folder in ancestors(parent(place)) if folder != ".")
            return not (is_nested and any(each.target in (place, parent(place)) for each in references))
        return not any(folder in skills for folder in ancestors(place) if folder != ".")

    def _move(self, row: RemovedFile) -> Accident:
        """The topmost folder that moved with the file."""
        old, new = row.path, row.moved_to
        while basename(old) == basename(new) and parent(old) in self._removed and parent(new) != ".":
            old, new = parent(old), parent(new)
        return Accident("moved", old, new)


def _own_agents(facts: Facts) -> list[AgentOrCommand]:
    """A project's agents, but for those whose frontmatter is broken, which is an error of its own."""
    rows = (row for row in facts.rows(AgentOrCommand) if row.kind == "agent" and not (row.plugin or row.loose))
    return [row for row in rows if row.frontmatter in ("read", "duplicate", "absent")]


def _is_relocated(row: RemovedFile) -> bool:
    """What leaves a project's own folder may be on its way to users, or go with that whole folder to a subproject."""
    return row.announced or ("/" in row.path and row.moved_to.endswith(f"/{row.path}"))


def _choice(facts: Facts, install: Install, part: Part) -> str:
    rows = facts.rows(PartChoice)
    return next((row.digest for row in rows if (row.root, row.kind) == (install.plugin_root, part.kind)), "")
