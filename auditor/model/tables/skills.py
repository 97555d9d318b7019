"""Skills and their frontmatter."""

from typing import Any, Literal, Self

from auditor.model.tables.declaration import Never, Row, table

ValueType = Literal["absent", "null", "text", "number", "boolean", "list", "mapping"]
FrontmatterState = Literal[
    "read", "not_utf8", "link_text", "absent", "not_first", "unclosed", "colon", "invalid", "not_mapping", "duplicate"
]


@table("skills", reader="documents.entry:read_entry", on_demand=("keys", "headings"))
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
    script_files: int | None = None
    """How many are scripts, tests included: by their extension, or by having none in a `scripts` or `bin` folder."""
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
    plugin: str = ""
    """The folder of the plugin that it lies in, `.` for one at the root; empty when it is in none."""
    in_mirror: bool = False
    """Whether it or its namesake is in a folder whose skills mostly repeat others, like a set for another host."""
    keys: list[str] | None = None
    """The frontmatter's top-level keys, in order."""
    headings: list[str] | None = None
    """The text of the entry file's headings, without their `#` marks."""
    head: str = ""
    """The entry file up to its closing fence; empty when that is undisputed and holds just the required keys."""
    disputed: bool = False
    """Whether it has something on which readers of frontmatter differ, such as a tab, a `---` or invalid YAML."""
    encoding: str = "utf-8"
    """The entry file's encoding, as in `files`."""
    crlf: bool = False
    """Whether its first line ends in CR and LF."""
    entry_bytes: int = 0
    """Its size on disk."""
    entry_is_link: bool = False
    """Whether it is a symbolic link."""
    aliases: list[str] = []
    """The symbolic links that lead to the skill's folder."""
    set_aside: bool = False
    """Whether its group is called `archive`, `deprecated` or the like."""
    asked_for: bool = False
    """Whether the command names it, or a path in it or around it."""
    settings: list[str] = []
    """What the files in its `agents` folder turn off, each as `agents/FILE:key.key=false`."""

    @classmethod
    def unread(cls, **known: Any) -> Self:
        """A row in which all that takes reading is still unknown."""
        text = ("frontmatter", "byte_order_mark", "description_chars", "description_comment", "namesake")
        unknown: dict[str, Any] = dict.fromkeys((*text, "test_files", "design_doc_exists", "empty_delivery_dirs"))
        unknown |= {"test_globs": [], "test_pattern": "", "design_doc": ""}
        return cls(**unknown | known)


@table(
    "keys",
    subject="key",
    reader="documents.entry:read_entry",
    never=Never(
        "type == 'absent' and key not in ['name', 'description']",
        "only name and description get a row when absent; use `'KEY' not in keys` on the table skills",
    ),
)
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
    asks_for_default: bool = False
    """Whether its value is empty, or is what holds anyway for the key that it resembles."""
    repaired: bool = False
    """Whether the frontmatter has a fault, and was read as it was meant. A value that is invalid is then text."""


@table("values", subject="key", reader="documents.entry:read_entry")
class Value(Row, kw_only=True):
    """One row per scalar of a skill's frontmatter, at any depth."""

    key: str
    """The keys that lead to it, joined by dots, as in `metadata.version`. The items of a list share the list's key."""
    value: str
    """The scalar as text, trimmed."""
    type: ValueType = "text"
    """Its type under YAML 1.2."""
