"""What enters an agent's context, and what a plugin ships.

Characters are code points. A CRLF counts as one and a byte order mark as none, so that every checkout agrees.
"""

from typing import TYPE_CHECKING, Literal

from auditor.model.tables.declaration import Coverage, Row, of_plugins, table

if TYPE_CHECKING:
    from auditor.model.facts import Facts

# What to want of the collector, for an audit that has every size.
SIZES = ("always_loaded", "entry_sizes", "other_texts")


def of_always_loaded(facts: "Facts") -> Coverage:
    if facts.narrowed_by in ("--skills", "paths"):
        return Coverage("only a part of the repository was audited")
    return Coverage("" if facts.tables.get("always_loaded") else "nothing is always loaded")


@table("always_loaded", of="repository", reader="sizes.always:read_always_loaded", coverage=of_always_loaded)
class AlwaysLoaded(Row, kw_only=True):
    """One row per file that is in every conversation, however many ways lead to it."""

    chars: int
    """Its characters."""
    loaded_as: Literal["root prompt", "rules file", "import"]
    """A rules file is one without `paths`."""
    imported_by: str = ""
    """For an import, the first file that imports it."""


@table("entry_sizes", reader="sizes.skills:read_entry_size")
class EntrySize(Row, kw_only=True):
    """One row per SKILL.md, which is loaded whole when its skill is used."""

    chars: int
    """Its characters."""
    lines: int
    """Its lines."""


@table("other_texts", reader="sizes.skills:read_other_texts", on_demand=("referenced",))
class OtherText(Row, kw_only=True):
    """One row per text file of a skill other than its SKILL.md, data and schemas included."""

    chars: int
    """Its characters."""
    referenced: bool | None = None
    """Whether another file of the skill names it, imports it or names a folder that it is in."""


@table("releases", of="repository", reader="sizes.releases:read_releases", coverage=of_plugins)
class PluginRelease(Row, kw_only=True):
    """One row per plugin that declares a version, anchored at the file that declares it."""

    root: str
    """The plugin's folder."""
    version: str
    """The version."""
    digest: str
    """A hash of the names and contents of the files that it ships. Tests and notes for maintainers are left out."""

    @property
    def subject(self) -> str:
        return self.root
