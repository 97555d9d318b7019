"""The `keys` and `values` rows, and the known key that a misspelt one resembles."""

import re
from collections.abc import Iterator
from functools import cache, partial

from yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from auditor.model.tables.skills import Key, Value, ValueType
from auditor.parse.frontmatter import Frontmatter
from auditor.parse.knowledge import load_knowledge
from auditor.parse.yaml_nodes import value_type

REQUIRED = ("name", "description")
_KEYS = load_knowledge("knowledge/keys")
_KNOWN: dict[str, str] = {re.sub("[-_]", "", key): key for key in (*_KEYS["specified"], *_KEYS["of_hosts"])}


def key_rows(frontmatter: Frontmatter, path: str, folder: str, *, scaffold: bool) -> Iterator[Key]:
    misspelt, new = {}, partial(Key, path=path, folder=folder, repaired=frontmatter.state != "read")
    for key, value in frontmatter.values.items():
        meant = "" if _resembled(key) in frontmatter.values else _resembled(key)
        misspelt[meant] = key
        yield new(
            line=value.line,
            key=key,
            type=value.type,
            chars=len(value.text),
            resembles=meant,
            plain=value.plain,
            scaffold=scaffold,
            asks_for_default=bool(meant) and _asks_for_default(value.type, value.text, meant),
        )
    for key in (key for key in REQUIRED if key not in frontmatter.values):
        instead = misspelt.get(key, "")
        yield new(line=frontmatter.line_of(instead), key=key, type="absent", resembles=instead)


def _asks_for_default(kind: ValueType, text: str, key: str) -> bool:
    return kind == "null" or (kind in ("text", "boolean") and text.lower() in ("", _KEYS["defaults"].get(key)))


def value_rows(frontmatter: Frontmatter, path: str, folder: str) -> Iterator[Value]:
    pending: list[tuple[str, Node | None]] = [("", frontmatter.node)]
    while pending:
        key, node = pending.pop()
        if isinstance(node, ScalarNode):
            line = frontmatter.source.count("\n", 0, node.start_mark.index) + 2
            yield Value(path=path, line=line, folder=folder, key=key, value=node.value.strip(), type=value_type(node))
        elif isinstance(node, SequenceNode):
            pending += [(key, item) for item in reversed(node.value)]
        elif isinstance(node, MappingNode):
            named = [(name.value, item) for name, item in reversed(node.value) if isinstance(name, ScalarNode)]
            pending += [(key if name == "<<" else f"{key}.{name}" if key else name, item) for name, item in named]


@cache
def _resembled(key: str) -> str:
    """The known key that differs only in case or separators or, if it is long, by one slip of the hand."""
    folded = re.sub(r"[-_\s]", "", key.lower())
    if folded in _KNOWN:
        return _KNOWN[folded]
    for spelling, known in _KNOWN.items():
        # Short keys are ordinary words, whose neighbours (`models`, `content`) are other people's keys.
        distinctive = len(spelling) > 7 or known == "license" or sorted(folded) == sorted(spelling)
        if distinctive and one_slip(folded, spelling):
            return known
    return ""


def one_slip(one: str, other: str) -> bool:
    """Whether two words differ by at most one letter, or by two neighbours swapped."""
    while one and other and one[0] == other[0]:
        one, other = one[1:], other[1:]
    swapped = one[1:2] + one[:1] + one[2:]
    return other in (one[1:], swapped) or other[1:] in (one, one[1:])
