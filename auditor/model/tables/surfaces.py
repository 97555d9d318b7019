"""The files that list skills and plugins."""

from typing import Literal

from auditor.model.config import SurfaceKind
from auditor.model.tables.declaration import Row, table


@table("registrations", coverage="surfaces")
class Registration(Row, kw_only=True):
    """One row per registration surface and audited skill that it asks for, anchored at the surface."""

    skill: str
    """The skill's name."""
    entry: str
    """Its SKILL.md."""
    kind: SurfaceKind
    """The surface's kind."""
    registered: bool | None
    """Whether the surface registers the skill."""
    pattern: str | None = None
    """An extended regular expression that any registration would match and the surface does not, if there is one."""
    surface: str = ""
    """The surface's file."""

    def __post_init__(self) -> None:
        self.surface = self.surface or self.path

    @property
    def subject(self) -> str:
        return self.folder or ""

    @property
    def places(self) -> list[str]:
        return [self.path, self.entry] if self.kind == "marketplace" else [self.path]


@table("uninstalled_skills", coverage="surfaces", always=True)
class UninstalledSkill(Row, kw_only=True):
    """One row per skill that no plugin of the repository's marketplace loads, anchored at its SKILL.md."""

    surface: str
    """The marketplace."""
    among_copied: bool = False
    """Whether most of the skills beside it are loaded as copies, as when a build picks from its folder."""
    loaded_beside: int = 0
    """How many of the skills of its folder the marketplace loads."""
    left_out_beside: int = 0
    """How many it leaves out, this one included."""
    beside_fault: bool = False
    """Whether that marketplace, or the manifest of the skill's plugin, has a fault that may be the cause."""
    plugin: str = ""
    """The folder of the plugin that it lies in, or empty."""
    plugin_listed: bool = False
    """Whether the marketplace has an entry for that plugin."""
    plugin_loads: bool = False
    """Whether the marketplace loads any skill from that plugin."""


@table("listings", subject="written", coverage="lists")
class Listing(Row, kw_only=True):
    """One row per source or skill that a manifest or surface lists, and per part of a manifest of another shape."""

    about: Literal["syntax", "shape", "source", "skill"]
    """What the row describes."""
    written: str
    """The path or name as listed; for `shape`, the key."""
    found: str
    """`folder`, `file` or `nothing` for a source or skill; a type for `shape`; the parser's message for `syntax`."""
    wanted: str = "folder"
    """What the format asks for there; for a path that is not there and could not be, its form."""
    entry: str = ""
    """For `shape`, the name or else the source of the marketplace's entry that it is in."""
    ignored: bool = False
    """Whether git ignores the source or skill."""
    meant: str = ""
    """The path that was probably meant: for one that is missing, or for a source that is one level too deep."""
