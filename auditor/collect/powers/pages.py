"""The powers of a SKILL.md, a command or an agent: its frontmatter, and the commands that run as it loads."""

import re
from typing import Any

from yaml.nodes import MappingNode, Node, SequenceNode

from auditor.collect.powers.declarations import Declared, read_keys
from auditor.collect.powers.holdings import Holdings, Where
from auditor.collect.powers.scans import POWERS
from auditor.model.errors import UnreadableError
from auditor.parse.data import Pointer
from auditor.parse.frontmatter import read_frontmatter
from auditor.parse.load_commands import approves, fenced_commands, inline_commands
from auditor.parse.text import LineIndex
from auditor.parse.yaml_nodes import compose, value_type
from auditor.parse.yaml_repair import repair

_PAGES = POWERS["pages"]
_HEAD = rb"(?s)---\s*?\n(.*?)(?:^---|\Z)"


def read_page(holdings: Holdings, path: str, sort: str, hosts: list[str] | None = None) -> None:
    """Without `hosts`, each key is read by those that know it."""
    keys, tools, text, start = POWERS["keys"][sort], [], b"", 0
    with holdings.reading(path):
        text = holdings.tree.text_at(path)
        head = re.match(_HEAD, text, re.MULTILINE)
        start = max(text.find(b"---", 3), 0) if head else 0  # to the host, any three dashes end the frontmatter
        # Most pages have none of the keys. In YAML's double quotes, one can be written with escapes.
        if head and any(word.encode() in head[1] for word in (*keys, "\\")):
            body, lines = _frontmatter(text, head[1].decode())
            for key, holds in keys.items():
                document = Declared(body, (), path, hosts or _PAGES["hosts"][holds], lines.get)
                tools += read_keys(holdings, document, {key: holds})
    if "approved" not in keys.values():
        return  # an agent's text is not filled in
    index = LineIndex(text)
    for match in (*inline_commands(text, start), *fenced_commands(text, start)):
        if command := match[1].decode().strip():
            where = Where(path, _PAGES["load_commands"], index.at(match.start()))
            row = holdings.add_command("load_command", command, command, where)
            row.approved = approves(tools, _PAGES["shell_tool"], command)


def _frontmatter(text: bytes, head: str) -> tuple[Any, dict[Pointer, int]]:
    """Hosts mend faulty YAML, so what the author meant is read."""
    frontmatter = read_frontmatter(text, "utf-8")
    source = frontmatter.source or repair(head)[0]
    node = frontmatter.node or compose(source)
    if not isinstance(node, MappingNode):
        raise UnreadableError("its frontmatter cannot be read")
    lines: dict[Pointer, int] = {}

    def plain(node: Node, pointer: Pointer) -> Any:
        lines[pointer] = source.count("\n", 0, node.start_mark.index) + 2
        if isinstance(node, SequenceNode):
            return [plain(item, (*pointer, index)) for index, item in enumerate(node.value)]
        if not isinstance(node, MappingNode):
            return None if value_type(node) == "null" else node.value
        merges = [value for key, value in node.value if key.value == "<<"]
        merged = [each for value in merges for each in (value.value if isinstance(value, SequenceNode) else [value])]
        table = {
            k: v for each in merged[::-1] if isinstance(each, MappingNode) for k, v in plain(each, pointer).items()
        }
        return table | {str(k.value): plain(v, (*pointer, str(k.value))) for k, v in node.value if k.value != "<<"}

    return plain(node, ()), lines
