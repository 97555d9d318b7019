"""Reads the YAML between a SKILL.md's fences, keeping each key's line."""

import re
from typing import NamedTuple

from yaml.nodes import MappingNode, Node, ScalarNode

from auditor.model.errors import MalformedError
from auditor.model.tables.skills import FrontmatterState, ValueType
from auditor.parse.memo import scan
from auditor.parse.yaml_nodes import compose, repeated_keys, runs_on, value_type
from auditor.parse.yaml_repair import repair

_OPENING = re.compile(rb"---[ \t]*(?:\n|\Z)")
_CLOSING = re.compile(rb"\n---[ \t]*(?:\n|\Z)")
_LATE_OPENING = re.compile(rb"(?:\n|\A[ \t]+)---[ \t]*\n(?:[\w-]+:.*\n){0,9}?(?:name|description):")
_LONE_PATH = re.compile(rb"(?:\.\.?/[^\s]+|[^\s]+\.md)\n?")
_COMMENT = re.compile(r"[ \t]+(#.*)")
# What YAML's parsers disagree on: dashes, merges, tabs and controls, anchors and tags, a comment with no space before
# it, and a required value that may be a date or a number.
_DISPUTED = re.compile(
    r"""---|<<|[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff]|[:-] +[&!]|["'\]}]#|: +[|>][-+\d]*#"""
    r"|(?:name|description): +[-+.\d]"
)
_ODD_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u3000]")
_HEAD_BYTES = 32 * 1024


class Value(NamedTuple):
    line: int
    type: ValueType
    text: str
    comment: str
    # Written `key: value` on one line, unquoted and in ASCII, so that line tools see what YAML sees.
    plain: bool


class Frontmatter(NamedTuple):
    state: FrontmatterState
    values: dict[str, Value]
    detail: str = ""
    line: int | None = None
    # The YAML that was read, and its text.
    node: MappingNode | None = None
    source: str = ""
    # Whether readers of frontmatter may differ on it.
    disputed: bool = True

    @property
    def is_read(self) -> bool:
        """Whether `values` can be relied on, as it was written or after a repair."""
        return self.state == "read" or bool(self.values)

    @property
    def is_for_users(self) -> bool:
        setting = self.values.get("disable-model-invocation")
        return setting is not None and setting.text.lower() == "true"

    def text(self, key: str) -> str:
        value = self.values.get(key)
        return value.text if value and value.type == "text" else ""

    def line_of(self, key: str) -> int | None:
        return self.values[key].line if key in self.values else None


def read_frontmatter(data: bytes, encoding: str = "utf-8") -> Frontmatter:
    """`data` is normalised text; `encoding` is what it was saved in."""
    frontmatter = _read(data)
    if encoding == "utf-8":
        return frontmatter
    detail = "a legacy 8-bit encoding" if encoding == "cp1252" else encoding.upper()
    # No line tool reads such a file as we do.
    values = {key: value._replace(plain=False) for key, value in frontmatter.values.items()}
    return frontmatter._replace(state="not_utf8", values=values, detail=detail, line=None, disputed=True)


@scan
def _read(data: bytes) -> Frontmatter:
    opening = _OPENING.match(data)
    if not opening:
        if len(data) < 1024 and _LONE_PATH.fullmatch(data):
            return Frontmatter("link_text", {}, data.decode().strip(), 1)
        state: FrontmatterState = "not_first" if _LATE_OPENING.search(data, 0, 8192) else "absent"
        return Frontmatter(state, {}, "", 1 if data else None)
    closing = _CLOSING.search(data, opening.end() - 1)
    if not closing:
        return Frontmatter("unclosed", {}, "", 1)
    text = data[opening.end() : closing.start() + 1].decode()
    try:
        node = compose(text)
    except MalformedError as error:
        line = min(error.line or 1, text.count("\n")) + 1
        return _repaired(text, Frontmatter("invalid", {}, error.reason, line))
    if not isinstance(node, MappingNode):
        return Frontmatter("not_mapping", {}, value_type(node) if node else "empty", 1)
    for _, value in node.value:
        if not value.tag.startswith("tag:yaml.org,"):
            detail = f"`!` starts a tag, and {value.tag} is not a known one"
            return _repaired(text, Frontmatter("invalid", {}, detail, _line(text, value)))
    values = _values(text, node)
    if repeated := next(repeated_keys(node), None):
        return Frontmatter("duplicate", values, repeated.value, _line(text, repeated), node, text)
    ordinary = closing.start() >= _HEAD_BYTES or (opening.end() == 4 and _is_ordinary(text, node, values))
    return Frontmatter("read", values, node=node, source=text, disputed=not ordinary)


def _is_ordinary(text: str, mapping: MappingNode, values: dict[str, Value]) -> bool:
    required = [values.get("name"), values.get("description")]
    if _DISPUTED.search(text) or not all(value and value.type == "text" and value.text for value in required):
        return False
    # Strict parsers mind how far the later lines of quotes and brackets are indented.
    return not mapping.flow_style and not any(runs_on(mapping))


def head_of(data: bytes) -> str:
    """The text up to the closing fence.

    No reader looks past the first fence that could close a frontmatter, or far into a file that opens none.
    """
    if not data[:64].lstrip(b" \t\xef\xbb\xbf").startswith(b"---"):
        return data[:64].decode(errors="ignore") or "\n"
    closing = _CLOSING.search(data, data.find(b"\n") + 1, _HEAD_BYTES)
    return data[: closing.end() if closing else _HEAD_BYTES].decode(errors="ignore")


def _line(text: str, node: Node) -> int:
    return text.count("\n", 0, node.start_mark.index) + 2


def _repaired(text: str, fault: Frontmatter) -> Frontmatter:
    """The fault, with the values that the author meant if they hold a name and a description."""
    if odd := _ODD_SPACE.search(text):
        spaced = _read(b"---\n%s---\n" % _ODD_SPACE.sub(" ", text).encode())
        if spaced.state == "read":
            detail = f"U+{ord(odd[0]):04X} looks like a space, and is none"
            line = text.count("\n", 0, odd.start()) + 2
            return spaced._replace(state="invalid", detail=detail, line=line, disputed=True)
    mended, keys = repair(text)
    culprit = next((key for line, key in reversed(keys) if line + 2 <= (fault.line or 0)), None)
    if culprit and "mapping values are not allowed" in fault.detail:
        fault = fault._replace(state="colon", detail=culprit)
    try:
        node = compose(mended)
    except MalformedError:
        return fault
    if not isinstance(node, MappingNode):
        return fault
    meant = fault._replace(values=_values(mended, node), node=node, source=mended)
    return meant if meant.text("name") and meant.text("description") else fault


def _values(text: str, mapping: MappingNode) -> dict[str, Value]:
    values: dict[str, Value] = {}
    line, counted = 2, 0
    for key, value in mapping.value:
        if key.value == "<<" and isinstance(value, MappingNode):
            values = _values(text, value) | values
        elif isinstance(key, ScalarNode):
            # YAML also ends lines at U+2028 and the like, so lines are counted from offsets.
            start = max(key.start_mark.index, counted)
            line, counted = line + text.count("\n", counted, start), start
            scalar = isinstance(value, ScalarNode)
            comment = _COMMENT.match(text, value.end_mark.index) if scalar and not value.style else None
            content = value.value.strip() if scalar else ""
            plain = text.startswith(f"{key.value}: {content}\n", start) and (key.value + content).isascii()
            plain = plain and scalar and not value.style and text[start - 1 : start] in "\n" and key.value not in values
            values[key.value] = Value(line, value_type(value), content, comment[1].strip() if comment else "", plain)
    return values
