"""The tables that a review compares: how each part behaves, and what became of the files that a change removed."""

from typing import Literal

from auditor.model.tables.declaration import Row, table

# What is gathered so that two revisions' parts can be compared.
PARTS = ("traits", "mentions", "removed_files")


@table("traits", subject="key", coverage="everything", reader="review.traits:read_skill_traits")
class Trait(Row, kw_only=True):
    """One row per thing that decides how a part behaves. `path` is the part's file."""

    kind: Literal["skill", "command", "agent", "hook", "server", "plugin"]
    """The kind of part."""
    name: str = ""
    """The name of a hook's event, a server or a plugin, of which one file may hold several."""
    key: str
    """A key of its frontmatter or declaration; `source` or `pin`; or `file` and the path of a file that it reaches."""
    value: str = ""
    """The value, on one line. Empty for a file, and for a declaration that may hold a secret."""
    digest: str = ""
    """A digest of what `value` leaves out."""


@table("part_choices", subject="kind", of="repository", coverage="everything", reader="review.traits:read_choices")
class PartChoice(Row, kw_only=True):
    """One row per plugin and kind of part, where its manifests or its entries say which parts it has."""

    root: str
    """The plugin's folder."""
    kind: str
    """The kind of part."""
    digest: str
    """A digest of what they say."""


@table("removed_files", of="repository", coverage="everything", reader="review.removed:read_removed_files")
class RemovedFile(Row, kw_only=True):
    """One row per file or folder that the old side of a comparison has at `path`, and the new side lacks."""

    moved_to: str = ""
    """For a SKILL.md, or a page or JSON file outside skills: the new file that it has become, or empty."""
    shelved: bool = False
    """Whether that file's name or folder marks it as archived, an example or a test fixture, or it was only a note."""
    announced: bool = False
    """Whether the README names the top folder of that file, which is not a hidden one."""
    left_behind: list[str] = []
    """For a SKILL.md, the skill's other files that are still in its folder, tests and notes apart."""


@table(
    "lost_parts",
    subject="cause",
    coverage="everything",
    reader="installs.losses:join_lost_parts",
    joins=("part_choices", "removed_files", "mentions", "references", "agents_and_commands"),
)
class LostParts(Row, kw_only=True):
    """One row per edit after which parts no longer load, though their files remain and no manifest dropped them."""

    how: Literal["moved", "deleted", "passed_over", "incomplete"]
    """Whether a file or folder was moved, a SKILL.md was deleted, the host looks elsewhere, or an agent lacks a key."""
    cause: str
    """The path that was moved or deleted, or else the file or folder that gave the parts."""
    moved_to: str = ""
    """Where that path is today."""
    parts: str
    """The parts, in words."""
    base: str
    """The commit of the old side; empty if that is a folder."""
    hosts: list[str]
    """The hosts that loaded them."""
    remains: list[str]
    """The files that remain."""

    @property
    def places(self) -> list[str]:
        return [self.moved_to, *self.remains]
