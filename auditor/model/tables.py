"""The tables of facts that rules look at.

These classes also type-check rules, and their docstrings are the field reference.
A field that is None is unknown: a condition that needs it leaves its rule incomplete.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from auditor.model.config import SurfaceKind

ValueType = Literal["absent", "null", "text", "number", "boolean", "list", "mapping"]
FileKind = Literal["markdown", "text", "source", "configuration", "data", "binary"]
Role = Literal["working", "template", "example", "fixture", "test", "about"]
Form = Literal["link", "span", "command", "sentence"]
Base = Literal["relative", "skill", "plugin", "root", "home"]
Leads = Literal["own", "other_skill", "repository", "nowhere", "outside"]
Near = Literal["none", "case", "extension", "folder"]
Ships = Literal["yes", "ignored", "lfs_pointer"]
Origin = Literal["own", "absent", "ignored", "other_skill", "repository", "package"]
FrontmatterState = Literal[
    "read", "not_utf8", "link_text", "absent", "not_first", "unclosed", "colon", "invalid", "not_mapping", "duplicate"
]


class Row(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    path: str
    """The file that the row is about, from the root. A finding is anchored here."""
    line: Annotated[int, Meta(ge=1)] | None = None
    """The line, where the row has one."""
    folder: str | None = None
    """The folder of the skill that the row belongs to; `.` for a skill at the root."""

    @property
    def subject(self) -> str:
        """What tells this row from the others of its file."""
        return ""


class Skill(Row, kw_only=True):
    """One row per audited skill, anchored at its SKILL.md."""

    skill: str
    """What the skill goes by: its folder's name or, at the root, its frontmatter name."""
    entry_name: str = "SKILL.md"
    """The entry file's name as it is spelt on disk."""
    placement: Literal["root", "top", "nested"] = "top"
    """`nested` is inside another skill, and installs with it."""
    scaffold: bool = False
    """Whether it is a `template`, or under a top-level `templates`: a skill to copy and fill in."""
    frontmatter: FrontmatterState | None
    """`read`, or what stopped the frontmatter from being read."""
    frontmatter_detail: str = ""
    """The key, parser message or encoding behind that state."""
    frontmatter_line: int | None = None
    """The line at which reading stopped."""
    byte_order_mark: bool | None = False
    """Whether a UTF-8 byte order mark starts the file."""
    name: str | None = None
    """The frontmatter name; empty when it is absent or not text."""
    name_line: int | None = None
    """The line of the `name` key."""
    name_parts: list[str] | None = None
    """The name, split at hyphens."""
    name_strays: str | None = None
    """The characters of the name that are not lower-case letters, digits or hyphens."""
    name_is_folder: bool | None = None
    """Whether the name equals the folder's, however accents are composed."""
    namesake: str | None = ""
    """The entry file of the first earlier skill of this name under the same `skills` folder, or empty."""
    description: str | None = None
    """The parsed description, trimmed; empty when it is absent or not text."""
    description_chars: int | None
    """Its length in code points."""
    description_line: int | None = None
    """The line of the `description` key."""
    description_comment: str | None = ""
    """The YAML comment that ends an unquoted description, or empty."""
    plain_keys: list[str] = []
    """Which of `name` and `description` are written `key: value` on one line, unquoted and in ASCII."""
    test_files: int | None
    """How many of the skill's files match `tests`."""
    test_globs: list[str]
    """The configured `tests`."""
    test_pattern: str
    """The same, as an extended regular expression over the output of `find .`."""
    design_doc: str
    """The path at which the design document is expected."""
    design_doc_exists: bool | None
    """Whether it is there."""
    empty_delivery_dirs: list[str] | None
    """Those of `delivery_dirs` that are absent or hold only dot files."""
    sketch: str = ""
    """A few hashes of the entry file's lines, the name apart, by which a renamed skill is recognised."""
    plain_listing: bool = True
    """Whether `find` lists just the skill's files: nothing in it is ignored, excluded, linked or nested."""


class Key(Row, kw_only=True):
    """One row per top-level frontmatter key, and one for `name` or `description` when it is absent."""

    key: str
    """The key."""
    type: ValueType = "text"
    """The type of its value under YAML 1.2, in which `no` and dates are text."""
    chars: int = 0
    """The trimmed length of a scalar value."""
    resembles: str = ""
    """A known key that the frontmatter lacks and this key nearly spells; for an absent key, the reverse."""
    scaffold: bool = False
    """Whether the key is written in a scaffold, as in `skills`."""
    plain: bool = False
    """Whether it is written `key: value` on one line, unquoted and in ASCII."""

    @property
    def subject(self) -> str:
        return self.key


class File(Row, kw_only=True):
    """One row per file of an audited skill, symbolic links apart."""

    kind: FileKind
    """By name and first bytes. Schemas and lock files are `data`."""
    role: Role = "working"
    """By its folders and name. `about` is a README, change log or the like."""
    lines: int = 0
    """Lines, a last one without LF included. 0 for data and binaries, which are not read."""
    encoding: str = "utf-8"
    """The encoding that it was read in."""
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


class Symlink(Row, kw_only=True):
    """One row per symbolic link in an audited skill, or in the place of a SKILL.md."""

    points_to: str
    """The link's own text; an absolute one is cut to its last name."""
    leads: Literal["inside", "nowhere", "outside"] | None
    """Where it ends, with respect to the repository. A loop leads nowhere."""


class Reference(Row, kw_only=True):
    """One row per link or named path in a skill's Markdown, unless it simply leads to a file that the skill ships."""

    form: Form
    """`link` covers images and HTML `href` and `src`."""
    written: str
    """The path as the author wrote it."""
    target: str
    """The path that it means, from the root."""
    base: Base = "relative"
    """What it starts from: the document or skill, a variable for the skill or plugin, the root, an install folder."""
    leads: Leads
    """`own` is the skill or one that installs with it; `repository` is in no skill; `outside` is above the root."""
    target_exists: bool = True
    """Whether the target is there, in that letter case."""
    target_skill: str = ""
    """The other skill that it leads into."""
    ships: Ships = "yes"
    """What an install gets of an existing target."""
    near: Near = "none"
    """How a file of the skill differs from a missing target."""
    near_path: str = ""
    """The way to write that file, or the skill's own file that a root or home path means."""
    alternative: str = ""
    """Where else the target may be: from the skill's folder, for a document in a subfolder. Otherwise the target."""
    in_entry: bool = False
    """Whether the document is the SKILL.md."""
    role: Role = "working"
    """The document's role, as in `files`."""
    in_place: bool = False
    """Whether the skill is under a top-level hidden folder, and so is used where it lies."""
    illustrative: bool = False
    """Whether the words around it mark it as an example, an output, optional, or the user's own file."""
    pattern: str | None = None
    """An extended regular expression that finds just this reference, where one does."""

    @property
    def subject(self) -> str:
        return self.written


class Script(Row, kw_only=True):
    """One row per Python file of an audited skill. `line` is where parsing stopped."""

    role: Role = "working"
    """As in `files`."""
    parses: bool
    """Whether any current Python's grammar accepts it."""


class Import(Row, kw_only=True):
    """One row per script and module that it imports, the standard library apart."""

    module: str
    """The top-level name; `package.module` if only that is another skill's; a relative import with its dots."""
    origin: Origin
    """Who has it. `absent` is a relative import of nothing, `ignored` is by git, `package` is not in the repository."""
    provider: str = ""
    """The other skill's file, or the distribution to install."""
    role: Role = "working"
    """The script's role, as in `files`."""
    guarded: bool = False
    """Whether the script copes without it: `try`, `suppress`, or a test of platform, version or availability."""
    mentioned: bool | None = False
    """Whether the skill declares or mentions it. Not looked up for the skill's own modules."""
    first: bool = False
    """Whether this is the skill's first unguarded import of the distribution in a working script."""

    @property
    def subject(self) -> str:
        return self.module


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

    @property
    def subject(self) -> str:
        return self.folder or ""


class Listing(Row, kw_only=True):
    """One row per source or skill that a manifest or surface lists, and per part of a manifest of another shape."""

    about: Literal["syntax", "shape", "source", "skill"]
    """What the row describes."""
    written: str
    """The path or name as listed; for `shape`, the key."""
    found: str
    """`folder`, `file` or `nothing` for a source or skill; a type for `shape`; the parser's message for `syntax`."""
    wanted: str = "folder"
    """What the format asks for there."""

    @property
    def subject(self) -> str:
        return self.written


class Prompt(Row, kw_only=True):
    """One row per root prompt. Prompts that link to one file are one prompt."""

    lines: int
    """Its lines."""
    bytes: int
    """Its size in UTF-8, with LF line ends and no byte order mark."""
    aliases: list[str] = []
    """The symbolic links by which it is also reached."""
    headings: list[str] = []
    """Its headings, each with its `#` marks."""
    plain: bool = True
    """Whether dropping every CR from the file leaves just those bytes."""


class Growth(Prompt, kw_only=True):
    """One row per root prompt that the baseline records. The judge joins this table; it is not in facts.json."""

    baseline: str
    """The baseline's path."""
    baseline_lines: int
    """The recorded lines."""
    baseline_bytes: int
    """The recorded size."""


class GateRun(Row, kw_only=True):
    """One row per gate that was run, anchored at the configuration file."""

    name: str
    """The gate's name."""
    run: list[str]
    """Its command."""
    exit_code: int | None
    """Its exit code; 128 plus the signal if one ended it. Unknown if it timed out or did not start."""
    outcome: str
    """That, in words."""
    tail: str = ""
    """The end of its output, unless it passed."""

    @property
    def subject(self) -> str:
        return self.name


TABLES: dict[str, type[Row]] = {
    "skills": Skill,
    "keys": Key,
    "files": File,
    "symlinks": Symlink,
    "references": Reference,
    "scripts": Script,
    "imports": Import,
    "registrations": Registration,
    "listings": Listing,
    "prompts": Prompt,
    "growth": Growth,
    "gates": GateRun,
}
