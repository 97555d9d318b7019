"""Makes valid YAML of a frontmatter that is not, by taking each value that fails as the text it was meant to be."""

import json
import re

from yaml.nodes import MappingNode, SequenceNode

from auditor.model.errors import MalformedError
from auditor.parse.yaml_nodes import compose

UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]")
OLD_BREAKS = re.compile("[\x85\u2028\u2029]")
_ENTRY = re.compile(r"""( *+)(?:-(?= |$)|["']?([\w.-]++(?: [\w.-]++){0,2})["']?[ \t]*:(?!//))""")
# JSON's way to write an emoji, which libyaml refuses.
_ESCAPED_PAIR = re.compile(r"\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}")
_KEY = re.compile(r"[\w.-]+:(?: |$)")
_DEEPEST = 8


def repair(text: str) -> tuple[str, list[tuple[int, str]]]:
    """The repaired text, line for line, and the keys whose values were rewritten, each after its line from 0."""
    text = re.sub(r"(?m)^[ \t]+", lambda indent: indent[0].replace("\t", "  "), text)
    text = _ESCAPED_PAIR.sub(lambda pair: json.loads(f'"{pair[0]}"'), text)
    lines = OLD_BREAKS.sub(" ", UNPRINTABLE.sub(" ", text)).split("\n")
    keys: list[tuple[int, str]] = []
    _repair_block(lines, range(len(lines)), keys, 0)
    return "\n".join(lines), keys


def quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text


def _repair_block(lines: list[str], block: range, keys: list[tuple[int, str]], depth: int) -> None:
    entries = [(number, entry) for number in block if (entry := _ENTRY.match(lines[number]))]
    # A list may stand in the same column as its key, and then belongs to it.
    first = entries[0][1] if entries else None
    entries = [(n, entry) for n, entry in entries if first and (entry[1], not entry[2]) == (first[1], not first[2])]
    for stray in range(block.start, entries[0][0] if entries and not depth else 0):
        lines[stray] = ""
    for (start, entry), stop in zip(entries, [*(number for number, _ in entries[1:]), block.stop], strict=False):
        if _is_sound("\n".join(lines[start:stop])):
            continue
        value, below = lines[start][entry.end() :].strip(), range(start + 1, stop)
        inner = next((lines[number] for number in below if lines[number].strip()), "")
        if not value and entry[2] != "description" and _ENTRY.match(inner) and depth < _DEEPEST:
            _repair_block(lines, below, keys, depth + 1)
            continue
        if not entry[2] and _KEY.match(value) and depth < _DEEPEST:  # a mapping that starts on its item's line
            lines[start] = lines[start].replace("-", " ", 1)
            _repair_block(lines, range(start, stop), keys, depth + 1)
            lines[start] = entry[0] + lines[start][entry.end() :]
            continue
        keys.append((start, entry[2] or "list item"))
        rest = [] if entry[2] == "name" else [lines[number].strip() for number in below]
        words = [re.sub(r"^[|>][-+]?$", "", value), *(line for line in rest if not line.startswith("#"))]
        lines[start:stop] = [f"{entry[0]} {quoted(unquoted(' '.join(filter(None, words))))}", *[""] * len(below)]


def _is_sound(entry: str) -> bool:
    try:
        node = compose(entry)
    except MalformedError:
        return False
    if isinstance(node, MappingNode):
        return all(value.tag.startswith("tag:yaml.org,") for _, value in node.value)
    return isinstance(node, SequenceNode)
