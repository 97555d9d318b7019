"""Reads a frontmatter as one host does: libyaml, bent by the host's `[yaml]` table."""

import re
from functools import lru_cache, partial
from typing import NamedTuple

from yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from auditor.judge.hosts.candidate import ABSENT, Field, Fields, pattern
from auditor.judge.hosts.profile import Dialect, Kind, Rewrite
from auditor.model.errors import MalformedError, UnreadableError
from auditor.parse.yaml_nodes import compose, repeated_keys, runs_on, value_type, walk
from auditor.parse.yaml_repair import OLD_BREAKS, UNPRINTABLE, quoted, unquoted

_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d{4}-\d\d?-\d\d?(?:[Tt]|[ \t]+)\d\d?:\d\d:\d\d[-+.:\dZ \t]*")
_RARE_NUMBER = re.compile(r"0x[0-9a-fA-F]+|0o[0-7]+|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)")
_KNOWN_TAG = re.compile(r"!|tag:yaml\.org,2002:(?:str|int|float|bool|null|map|seq|set|omap|pairs|binary|timestamp)")
_COMMENT_ON_BLOCK = re.compile(r"^[\w-]+: +[|>][-+\d]*#", re.MULTILINE)
_TAGGED_TEXT = re.compile(r"!!str\s")
# Most hosts are given the same text, one after another.
_compose = lru_cache(maxsize=8)(compose)


class Reading(NamedTuple):
    fields: Fields
    # Why the YAML was refused, if it was for good, and at which of its lines.
    fault: MalformedError | None = None


def read_yaml(text: str, dialect: Dialect, *, may_repair: bool) -> Reading:
    reading = _attempt(text, dialect)
    is_misshapen = any(reading.fields.get(key, ABSENT).kind in ("list", "mapping") for key in dialect.text_keys)
    if (reading.fault or is_misshapen) and dialect.repairs and may_repair:
        again = _attempt(_rewritten(text, dialect.repairs), dialect)
        reading = reading if again.fault else again
    if any(reading.fields.get(key, ABSENT).kind not in ("text", "empty", "blank") for key in dialect.by_lines):
        picked = {key: _picked(text, find) for key, find in dialect.by_lines.items()}
        found = {key: field for key, field in picked.items() if field}
        return Reading(found, None if len(found) == len(picked) else reading.fault)
    return reading


def _attempt(text: str, dialect: Dialect) -> Reading:
    try:
        text = _for_libyaml(text, dialect)
        root = _compose(text)
        if root:
            _check(text, root, dialect)
    except MalformedError as error:
        return Reading({}, error)
    except UnreadableError as error:
        return Reading({}, MalformedError(str(error)))
    return Reading(_fields(text, root, dialect) if isinstance(root, MappingNode) else {})


def _for_libyaml(text: str, dialect: Dialect) -> str:
    if dialect.refuses is not None:
        if refused := pattern(dialect.refuses).search(text):
            raise MalformedError("a control character", text.count("\n", 0, refused.start()) + 1)
        text = UNPRINTABLE.sub("\ufffd", text)
    if dialect.breaks == "1.2":
        text = OLD_BREAKS.sub("\xa0", text)
    return _rewritten(text, dialect.tolerates)


def _rewritten(text: str, rewrites: list[Rewrite]) -> str:
    for rewrite in rewrites:
        text = pattern(rewrite.find).sub(partial(_as_text, rewrite) if rewrite.write is None else rewrite.write, text)
    return text


def _as_text(rewrite: Rewrite, line: re.Match[str]) -> str:
    value = line["value"]
    if value is None or (rewrite.only_if_invalid and not _attempt(value, Dialect(repeated_keys=True)).fault):
        return line[0]
    before, after = line.string[line.start() : line.start("value")], line.string[line.end("value") : line.end()]
    return f"{before.rstrip()} |-\n  {value.strip()}" if rewrite.as_block else before + quoted(value) + after


def _picked(text: str, find: str) -> Field | None:
    values = [found["value"] for found in pattern(find).finditer(text)]
    return Field.of_text(unquoted(" ".join(values[-1].split()))) if values else None


def _check(text: str, root: Node, dialect: Dialect) -> None:
    """Raises for what libyaml composes and this parser refuses."""
    top = [key for key, _ in root.value] if isinstance(root, MappingNode) else []
    for key in repeated_keys(root):
        if not dialect.repeated_keys or (key.value in dialect.single_keys and key in top):
            raise MalformedError(f"the key {key.value} appears twice", key.start_mark.line + 1)
    for node in walk(root):
        if not dialect.unknown_tags and not _KNOWN_TAG.fullmatch(node.tag):
            raise MalformedError(f"the tag {node.tag} is not a known one", node.start_mark.line + 1)
        end = node.end_mark.index
        if dialect.strict and text[end : end + 1] == "#" and text[end - 1 : end].strip():
            raise MalformedError("a comment with no space before it", node.end_mark.line + 1)
    if dialect.strict:
        if tight := _COMMENT_ON_BLOCK.search(text):
            raise MalformedError("a comment with no space before it", text.count("\n", 0, tight.start()) + 1)
        _check_indentation(text, root)


def _check_indentation(text: str, root: Node) -> None:
    for node, column in runs_on(root):
        lines = text[node.start_mark.index : node.end_mark.index].split("\n")
        for number, line in enumerate(lines[1:], node.start_mark.line + 2):
            indent, words = len(line) - len(line.lstrip(" ")), line.strip()
            in_brackets = not isinstance(node, ScalarNode)
            closes = in_brackets and words in ("]", "}") and number == node.end_mark.line + 1
            if words and indent + closes <= column and not words.startswith("#"):
                raise MalformedError("quotes or brackets go on in a line that is not indented", number)


def _fields(text: str, mapping: MappingNode, dialect: Dialect, prefix: str = "") -> Fields:
    fields: Fields = {}
    for key, value in mapping.value:
        if key.value == "<<" and dialect.merges and isinstance(value, MappingNode):
            fields = _fields(text, value, dialect, prefix) | fields
        elif isinstance(key, ScalarNode):
            fields[prefix + key.value] = _field(text, value, dialect)
            if isinstance(value, MappingNode) and not prefix:
                fields |= _fields(text, value, dialect, f"{key.value}.")
    return fields


def _field(text: str, node: Node, dialect: Dialect) -> Field:
    if isinstance(node, SequenceNode):
        scalars = [item.value for item in node.value if isinstance(item, ScalarNode)]
        return Field("list", ",".join(scalars), frozenset(map(value_type, node.value)))
    kind: Kind = value_type(node)
    if kind == "mapping":
        return Field(kind)
    if isinstance(node, ScalarNode) and (node.style or _TAGGED_TEXT.match(text, node.start_mark.index)):
        return Field.of_text(node.value)
    if dialect.dates and _DATE.fullmatch(node.value):
        kind = "date"
    elif _RARE_NUMBER.fullmatch(node.value) or pattern(dialect.numbers).fullmatch(node.value):
        kind = "number"
    return Field(kind, node.value.strip())
