"""Reads the YAML between a SKILL.md's fences, keeping each key's line."""

import re
from typing import NamedTuple

from yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from auditor.model.errors import MalformedError
from auditor.model.tables.skills import FrontmatterState, ValueType
from auditor.parse.yaml_nodes import compose, value_type

_OPENING = re.compile(rb"---[ \t]*(?:\n|\Z)")
_CLOSING = re.compile(rb"\n---[ \t]*(?:\n|\Z)")
_LATE_OPENING = re.compile(rb"(?:\n|\A[ \t]+)---[ \t]*\n(?:[\w-]+:.*\n){0,9}?(?:name|description):")
_LONE_PATH = re.compile(rb"(?:\.\.?/[^\s]+|[^\s]+\.md)\n?")
_KEY_LINE = re.compile(r"([\w-]+):(?:\s|$)")
_COMMENT = re.compile(r"[ \t]+(#.*)")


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

    def text(self, key: str) -> str:
        value = self.values.get(key)
        return value.text if value and value.type == "text" else ""

    def line_of(self, key: str) -> int | None:
        return self.values[key].line if key in self.values else None


def read_frontmatter(data: bytes, encoding: str) -> Frontmatter:
    """`data` is normalised text; `encoding` is what it was saved in."""
    if encoding != "utf-8":
        return Frontmatter("not_utf8", {}, "a legacy 8-bit encoding" if encoding == "cp1252" else encoding.upper())
    opening = _OPENING.match(data)
    if not opening:
        if len(data) < 1024 and _LONE_PATH.fullmatch(data):
            return Frontmatter("link_text", {}, data.decode().strip(), 1)
        return Frontmatter(
            "not_first" if _LATE_OPENING.search(data, 0, 8192) else "absent", {}, "", 1 if data else None
        )
    closing = _CLOSING.search(data, opening.end() - 1)
    if not closing:
        return Frontmatter("unclosed", {}, "", 1)
    text = data[opening.end() : closing.start() + 1].decode()
    try:
        node = compose(text)
    except MalformedError as error:
        return _malformed(text, error)
    if not isinstance(node, MappingNode):
        return Frontmatter("not_mapping", {}, value_type(node) if node else "empty", 1)
    if repeated := _repeated_key(node):
        return Frontmatter("duplicate", {}, repeated.value, text.count("\n", 0, repeated.start_mark.index) + 2)
    for _, value in node.value:
        if not value.tag.startswith("tag:yaml.org,"):
            line = text.count("\n", 0, value.start_mark.index) + 2
            return Frontmatter("invalid", {}, f"`!` starts a tag, and {value.tag} is not a known one", line)
    return Frontmatter("read", _values(text, node), node=node, source=text)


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
            plain = plain and scalar and not value.style and text[start - 1 : start] in "\n"
            values[key.value] = Value(line, value_type(value), content, comment[1].strip() if comment else "", plain)
    return values


def _malformed(text: str, error: MalformedError) -> Frontmatter:
    lines = text.split("\n")[:-1]
    number = min(error.line or 1, len(lines))
    if "mapping values are not allowed" in error.reason:
        for line in reversed(lines[:number]):
            if key := _KEY_LINE.match(line):
                return Frontmatter("colon", {}, key[1], number + 1)
    return Frontmatter("invalid", {}, error.reason, number + 1)


def _repeated_key(root: Node) -> ScalarNode | None:
    pending = [root]
    while pending:
        node = pending.pop()
        if isinstance(node, SequenceNode):
            pending += node.value
        elif isinstance(node, MappingNode):
            seen = set()
            for key, value in node.value:
                if isinstance(key, ScalarNode):
                    if key.value in seen:
                        return key
                    seen.add(key.value)
                if not isinstance(value, ScalarNode):
                    pending.append(value)
    return None
