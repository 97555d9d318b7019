"""YAML as a tree of nodes, which keeps lines and duplicate keys and leaves `no` as text."""

import re
from collections.abc import Iterator
from typing import Any

import yaml
from yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from auditor.model import limits
from auditor.model.errors import MalformedError, UnreadableError
from auditor.model.tables.skills import ValueType
from auditor.parse.data import Pointer

_TOO_DEEP = f"YAML nested deeper than the limit of {limits.DATA_DEPTH}"
_NULLS = frozenset(["", "~", "null", "Null", "NULL"])
_BOOLEANS = frozenset(["true", "True", "TRUE", "false", "False", "FALSE"])
_NUMBER = re.compile(r"[-+]?(?:\d{1,99}(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?")


def compose(text: str) -> Node | None:
    _check_limits(text)
    try:
        node: Node | None = yaml.compose(text, yaml.CBaseLoader)
    except yaml.YAMLError as error:
        raise _fault(text, error) from error
    return node


def check_stream(text: str) -> None:
    """Raises unless `text` is one or more well-formed documents."""
    _check_limits(text)
    try:
        list(yaml.compose_all(text, yaml.CBaseLoader))
    except yaml.YAMLError as error:
        raise _fault(text, error) from error


def _fault(text: str, error: yaml.YAMLError) -> MalformedError:
    if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
        position = getattr(error, "position", 0)
        return MalformedError(getattr(error, "reason", "invalid YAML"), text.encode().count(b"\n", 0, position) + 1)
    mark = error.problem_mark
    # An unclosed quote or bracket is noticed far from where it was opened.
    if error.context_mark and re.search("quoted|flow|simple key", error.context or ""):
        mark = error.context_mark
    return MalformedError(error.problem or "invalid YAML", text.count("\n", 0, mark.index) + 1)


def _check_limits(text: str) -> None:
    """The C composer recurses without a bound, so deep or aliased text is measured as flat events first."""
    if len(text) > limits.YAML_BYTES:
        raise UnreadableError(f"YAML longer than the limit of {limits.YAML_BYTES} characters")
    if sum(map(text.count, "[{-:?")) <= limits.DATA_DEPTH and not ("&" in text and "*" in text):
        return
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    nodes = 0
    try:
        for event in yaml.parse(text, yaml.CBaseLoader):
            if isinstance(event, yaml.AliasEvent):
                nodes += sizes.get(event.anchor, 1)
            elif isinstance(event, yaml.CollectionStartEvent):
                opened.append((event.anchor, nodes))
                sizes[event.anchor] = limits.YAML_NODES  # an alias to an open collection never ends
            elif isinstance(event, yaml.CollectionEndEvent):
                anchor, before = opened.pop()
                sizes[anchor] = nodes - before
            nodes += 1
            if len(opened) > limits.DATA_DEPTH:
                raise UnreadableError(_TOO_DEEP)
            if nodes > limits.YAML_NODES:
                raise UnreadableError(f"YAML whose aliases expand past the limit of {limits.YAML_NODES} nodes")
    except yaml.YAMLError as error:
        # Any other fault is met again by composing, within the limits. The scanner runs ahead, to a limit of its own.
        if "nesting depth" in str(error):
            raise UnreadableError(_TOO_DEEP) from error


def value_type(node: Node) -> ValueType:
    if not isinstance(node, ScalarNode):
        return "mapping" if isinstance(node, MappingNode) else "list"
    if node.style:
        return "text"
    if node.value in _NULLS:
        return "null"
    if node.value in _BOOLEANS:
        return "boolean"
    return "number" if _NUMBER.fullmatch(node.value) else "text"


def walk(root: Node, *, scalars: bool = True) -> Iterator[Node]:
    """Every node but the keys, each once however many aliases it has."""
    pending, seen = [root], set()
    while pending:
        node = pending.pop()
        if id(node) not in seen:
            seen.add(id(node))
            yield node
            if not isinstance(node, ScalarNode):
                values = [value for _, value in node.value] if isinstance(node, MappingNode) else node.value
                pending += values if scalars else [value for value in values if type(value) is not ScalarNode]


def repeated_keys(root: Node) -> Iterator[ScalarNode]:
    for node in walk(root, scalars=False):
        if isinstance(node, MappingNode):
            seen = set()
            for key, _ in node.value:
                if isinstance(key, ScalarNode):
                    if key.value in seen:
                        yield key
                    seen.add(key.value)


def runs_on(root: Node) -> Iterator[tuple[Node, int]]:
    """Each value in quotes or brackets that takes several lines, with the column of the block that holds it."""
    for block in walk(root, scalars=False):
        if isinstance(block, ScalarNode) or block.flow_style:  # type: ignore[attr-defined]
            continue
        for item in block.value:
            node = item[1] if isinstance(block, MappingNode) else item
            if node.start_mark.line != node.end_mark.line and (
                node.style in ("'", '"') if isinstance(node, ScalarNode) else node.flow_style
            ):
                yield node, block.start_mark.column


def parse_yaml(text: str, *, typed: bool = True, strict: bool = True, lines: dict[Pointer, int] | None = None) -> Any:
    """Plain data under YAML 1.2's core types, or with every scalar left as text. `lines` gets the line of each value.

    If `strict`, what YAML would drop without a word, a repeated key or a leading `! `, is a fault.
    """

    def plain(node: Node, pointer: Pointer, start: Node) -> Any:
        if lines is not None:
            lines[pointer] = text.count("\n", 0, start.start_mark.index) + 1
        if isinstance(node, SequenceNode):
            return [plain(item, (*pointer, index), item) for index, item in enumerate(node.value)]
        if isinstance(node, MappingNode):
            return mapping(node, pointer)
        if strict and text.startswith("! ", node.start_mark.index):
            raise MalformedError("quote a value that starts with `!`", node.start_mark.line + 1)
        return _scalar(node, typed)

    def mapping(node: MappingNode, pointer: Pointer) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key, value in node.value:
            sources = value.value if isinstance(value, SequenceNode) else [value]
            if key.value == "<<" and all(isinstance(each, MappingNode) for each in sources):
                merged |= {name: item for each in sources[::-1] for name, item in mapping(each, pointer).items()}
            elif (name := str(key.value if isinstance(key, ScalarNode) else plain(key, (), key))) in own and strict:
                raise MalformedError(f"the key {name} appears twice", key.start_mark.line + 1)
            else:
                own[name] = plain(value, (*pointer, name), key)
        return merged | own

    try:
        return plain(root, (), root) if (root := compose(text)) else None
    except RecursionError as error:
        raise UnreadableError("YAML whose aliases nest too deeply") from error


def _scalar(node: Node, typed: bool) -> Any:
    match value_type(node):
        case "null":
            return None
        case "boolean" if typed:
            return node.value.lower() == "true"
        case "number" if typed:
            return int(node.value) if node.value.lstrip("+-").isdigit() else float(node.value)
    return node.value
