"""What enters an agent's context, and what a plugin ships."""

from typing import Literal

from auditor.model.tables.declaration import Row, table
from auditor.model.tables.files import Role

# What to want of the collector, for an audit that has every size.
SIZES = ("always_loaded", "entry_sizes", "other_texts")

LoadedAs = Literal["root prompt", "rules file", "import"]


class Sized(Row, kw_only=True):
    chars: int
    """Its code points. A CRLF counts as one and a byte order mark as none, so that every checkout agrees."""
    saved_chars: int
    """Its code points as it is saved, which is what `wc -m` counts."""


@table("always_loaded", of="repository", reader="sizes.always:read_always_loaded", coverage="always_loaded")
class AlwaysLoaded(Sized, kw_only=True):
    """One row per file that is in every conversation, however many ways lead to it."""

    loaded_as: LoadedAs
    """A rules file is one without `paths`."""
    imported_by: str = ""
    """For an import, the first file that imports it."""
    reached_from: str = ""
    """The prompt or rules file from which it is first reached."""


@table("introductions", of="repository", reader="sizes.introductions:read_introductions", coverage="everything")
class Introduction(Row, kw_only=True):
    """One row per agent or command whose description the model is shown, for each plugin that has it."""

    kind: Literal["agent", "command"]
    """Which it is."""
    plugin: str
    """The plugin's folder; empty for the project's own."""
    name: str
    """The name that its path gives."""
    description_chars: int
    """The length of its description."""


@table("entry_sizes", reader="sizes.skills:read_entry_size", on_demand=("digest",))
class EntrySize(Sized, kw_only=True):
    """One row per SKILL.md, which is loaded whole when its skill is used."""

    lines: int
    """Its lines."""
    digest: str | None = None
    """A hash of its text."""


@table("other_texts", reader="sizes.skills:read_other_texts", on_demand=("digest", "referenced"))
class OtherText(Sized, kw_only=True):
    """One row per text file of a skill other than its SKILL.md, data and schemas included."""

    role: Role = "working"
    """As in `files`."""
    digest: str | None = None
    """A hash of its text."""
    referenced: bool | None = None
    """Whether another file of the skill names it, imports it or names a folder that it is in, or its plugin does."""


@table("passages", of="repository", reader="sizes.passages:read_passages")
class Passage(Row, kw_only=True):
    """One row per place of each passage of ten lines or more that stands in several. Blank lines and indents are
    ignored. Data, fixtures and notes for maintainers are not searched. Same-name copies of a skill are one place."""

    passage: int
    """A number that the places of one passage share."""
    lines: int
    """Its lines that are not blank."""
    chars: int
    """Its characters at its first place."""
    opening: str
    """Its first line with words in it."""


@table("always_growth", reader="growth:join_always_growth", joins=("always_loaded", "prompts"))
class AlwaysGrowth(Row, kw_only=True):
    """One row for all that is always loaded, if the baseline records it. It is anchored at the file that grew most,
    which is one that has grown in `growth` only if the others together have not."""

    chars: int
    """The characters of all the files."""
    baseline_chars: int
    """The recorded total."""
    changes: list[str]
    """The files whose size changed, largest growth first, each with the difference."""


@table("releases", subject="root", of="repository", reader="sizes.releases:read_releases", coverage="plugins")
class PluginRelease(Row, kw_only=True):
    """One row per plugin that declares a version, anchored at the file that declares it."""

    root: str
    """The plugin's folder."""
    name: str = ""
    """The name that is declared beside the version."""
    version: str
    """The version."""
    digest: str
    """A hash of the names and contents of the files that it ships. Tests and notes for maintainers are left out."""


@table("release_changes", reader="growth:join_release_changes", joins=("releases",))
class ReleaseChange(PluginRelease, kw_only=True):
    """One row per plugin of `releases` that had a version in the revision compared with, or else in the baseline."""

    earlier_version: str
    """Its version then."""
    earlier_digest: str
    """Its digest then."""


# The tables from which `auditor cost` and the page add up what enters an agent's context.
COUNTED = (*SIZES, Introduction.table)
