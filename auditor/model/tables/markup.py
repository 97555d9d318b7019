"""What Markdown holds besides paths: fences, fragments, what a host fills in, and the remains of a merge."""

from typing import Literal

from auditor.model.tables.declaration import table
from auditor.model.tables.files import InFile


@table("fences", subject="first_line", also=["plugin", "prompt"], reader="documents.fences:read_fences")
class Fence(InFile, kw_only=True):
    """One row per fenced block in a skill's Markdown, unless the next fence simply closes it."""

    language: str = ""
    """The first word after the opening fence."""
    first_line: str = ""
    """Its first line that is not blank."""
    inner_line: int | None = None
    """The line of the first fence that opens another block inside it."""
    ends_line: int | None = None
    """The line at which Markdown ends it; none if it runs to the end of the file."""
    closed: bool = False
    """Whether a fence is there to close it, once the blocks inside it are paired off."""
    closing_line: int | None = None
    """The line of that fence."""
    last: bool = False
    """Whether no fence follows that could close it or open another."""
    holds_text: bool = False
    """Whether Markdown takes a heading or a paragraph for part of it."""
    from_a_site: bool = False
    """Whether the page was copied from a web site, going by its name and marks."""


@table("fragments", subject="written", also=["plugin", "prompt"], reader="documents.fragments:read_fragments")
class Fragment(InFile, kw_only=True):
    """One row per link to a `#fragment` of a Markdown file, in each page of a skill where one is in doubt.

    A page that was copied from a web site has none.
    """

    written: str
    """The destination as the author wrote it."""
    target: str
    """The file that it leads to, from the root."""
    fragment: str
    """What follows the `#`."""
    exists: bool
    """Whether a heading or an HTML id of that file gives it, as on GitHub."""
    meant: str = ""
    """For one that neither exists nor is in a title, the fragment that was probably meant."""
    in_a_title: bool = False
    """For one that does not exist: whether a heading or a bold lead-in has its words, however they are set."""
    in_sample: bool = False
    """Whether the link is part of a sample of some other document."""


@table("variables", subject="name", also=["plugin"], reader="documents.variables:read_variables")
class Variable(InFile, kw_only=True):
    """One row per page or shell script of a skill, and variable in it that is named like a host's own for a folder."""

    name: str
    """Without `$` and braces."""
    set_by: Literal["host", "owner", "nobody"]
    """`owner` when the skill or plugin assigns it, or tells the reader to."""
    has_default: bool = False
    """Whether the file copes without it, as in `${NAME:-.}`."""
    meant: str = ""
    """For one that no host sets, the one that a host does."""
    illustrative: bool = False
    """Whether each use is in a sample or a comment, or starts no path."""


@table("inline_commands", subject="command", also=["plugin"], reader="documents.inline_commands:read_inline_commands")
class InlineCommand(InFile, kw_only=True):
    """One row per `!` before a backtick in a SKILL.md. Claude Code runs what follows as it loads the skill."""

    command: str
    """What is run: all up to the next backtick."""
    setting: Literal["prose", "span", "block", "sample", "comment"]
    """Where the `!` is. A `span` is in double backticks; a `sample` is a block that shows a document."""
    placeholder: bool = False
    """Whether it is a word such as `command`, or has a blank to fill in."""
    cue: str = ""
    """The words around it that mark it as an example, if any do."""
    others_in_block: int = 0
    """How many other commands of the same code block are run too."""


@table("conflicts", subject="marker", also=["plugin", "prompt"], reader="documents.conflicts:read_conflicts")
class Conflict(InFile, kw_only=True):
    """One row per merge conflict, or lone marker of one, in a skill's pages, scripts and plain text."""

    marker: str
    """The line that opens it, or the lone one that closes it."""
    quoted: bool = False
    """Whether it is shown on purpose: in a string, or in a code block of a page that speaks of merging or editing."""
    in_frontmatter: bool = False
    """Whether it is in a page's frontmatter."""


@table("readme_conflicts", of="repository", reader="documents.conflicts:read_readmes", coverage="everything")
class ReadmeConflict(Conflict, kw_only=True):
    """As `conflicts`, for the README of the repository and of each plugin."""


@table("steps", reader="documents.steps:read_steps")
class Step(InFile, kw_only=True):
    """One row per heading such as `Step 2` or `2.` that follows another of its series, in a SKILL.md that miscounts."""

    number: int
    """Its number."""
    previous: int
    """That of the heading before it."""
    increase: int
    """The difference, which is 1 in a proper series."""
