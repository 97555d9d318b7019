"""Files and symbolic links."""

from typing import Literal

from auditor.model.tables.declaration import Row, table

FileKind = Literal["markdown", "text", "source", "configuration", "data", "binary"]
Role = Literal["working", "template", "example", "fixture", "test", "about"]


class Reachable(Row, kw_only=True):
    reached: bool = True
    """Whether a skill, agent, command, hook or server names the file, or a reached file does."""


class InFile(Reachable, kw_only=True):
    role: Role = "working"
    """The file's role, as in `files`."""


@table("files", also=["plugin"], reader="contents:read_contents", on_demand=("size",))
class File(Reachable, kw_only=True):
    """One row per file of an audited skill, symbolic links apart."""

    kind: FileKind
    """By name and first bytes. Schemas and lock files are `data`."""
    role: Role = "working"
    """By its folders and name. `about` is for maintainers: notes or a hidden folder that SKILL.md never names."""
    lines: int = 0
    """Lines, a last one without LF included. 0 for data and binaries, which are not read."""
    encoding: str = "utf-8"
    """`utf-8`, `utf-16` or `utf-32`; `cp1252` stands for any text that is none of them."""
    shebang: str = ""
    """The first line, when it starts with `#!`."""
    shebang_line: int | None = None
    """1, when it has one."""
    shebang_cr: bool = False
    """Whether that line ends in CR, in git's copy too if there is one."""
    shell: bool = False
    """Whether it is a shell script."""
    executable: bool = False
    """Whether it has the executable bit, on disk or in git."""
    run_from: str = ""
    """The first `path:line` at which the skill runs it directly, as in `./x`; never set for a Windows script."""
    made_executable: bool = False
    """Whether the skill's instructions run `chmod` on it."""
    interpreted: bool = False
    """For a file that is run directly: whether the skill also runs it through an interpreter."""
    before_shebang: bool = False
    """Whether the system cannot see its `#!`, because a byte order mark comes first or the file is in UTF-16."""
    size: int | None = None
    """Its size in bytes, as it is on disk."""


@table("symlinks", reader="contents:read_symlinks", always=True)
class Symlink(Reachable, kw_only=True):
    """One row per symbolic link in an audited skill, or in the place of a skill or its SKILL.md."""

    points_to: str
    """The link's own text; an absolute one is cut to its last name."""
    leads: Literal["inside", "nowhere", "outside"] | None
    """Where it ends, with respect to the repository. A loop leads nowhere."""
    target_ignored: bool = False
    """Whether git ignores what it points to."""
    namesake: bool = False
    """For a link in the place of a skill or its SKILL.md, whether the repository has a skill of that name."""


@table("unadded_targets", subject="target", coverage="everything")
class UnaddedTarget(Reachable, kw_only=True):
    """One row per file in git and path that it needs, if that path was never added. Empty in a plain `check`."""

    written: str
    """The word by which the file names it."""
    target: str
    """The file or folder, from the root."""
    committed: bool = False
    """Whether git's copy of the file names it too. Otherwise only an edit that was not added does."""


@table("mentions", reader="reach.walk:read_mentions")
class Mention(Row, kw_only=True):
    """One row per reached file that names others. A named folder has a row too, which names what it holds."""

    names: list[str]
    """The files and folders, from the root. Another skill's SKILL.md is left out."""
