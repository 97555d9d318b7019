"""The powers of a SKILL.md, a command or an agent: its frontmatter, and the commands in its text."""

import re

from auditor.collect.plugins.sources import frontmatter_file
from auditor.collect.powers.declarations import read_keys
from auditor.collect.powers.documents import Declared
from auditor.collect.powers.holdings import Holdings, Where
from auditor.collect.powers.scans import POWERS, addresses_in_blocks
from auditor.model.errors import UnreadableError
from auditor.model.powers import EVERY_TOOL
from auditor.parse.frontmatter import read_frontmatter
from auditor.parse.load_commands import approves, fenced_commands, inline_commands
from auditor.parse.text import LineIndex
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
            # Hosts mend faulty YAML, so what the author meant is read.
            file = frontmatter_file(path, read_frontmatter(text).source or repair(head[1].decode())[0], lenient=True)
            if not file.body or not isinstance(file.body, dict):
                raise UnreadableError("its frontmatter cannot be read")
            for key, holds in keys.items():
                tools += read_keys(holdings, Declared(file, hosts or _PAGES["hosts"][holds]), {key: holds})
        elif head and "granted" in keys.values():
            holdings.add("tool", EVERY_TOOL, Where(path, hosts or [], 2))
    read_blocks(holdings, path, text, hosts or _PAGES["scripts"])
    if "approved" not in keys.values():
        return  # an agent's text is not filled in
    index = LineIndex(text)
    for match in (*inline_commands(text, start), *fenced_commands(text, start)):
        if command := match[1].decode().strip():
            where = Where(path, hosts or _PAGES["load_commands"], index.at(match.start()))
            row = holdings.add_command("load_command", command, command, where)
            row.approved = approves(tools, _PAGES["shell_tool"], command)


def read_blocks(holdings: Holdings, path: str, text: bytes, hosts: list[str]) -> None:
    """The addresses in the commands that a page shows to the agent."""
    index = LineIndex(text)
    for address, offset in addresses_in_blocks(text):
        holdings.add("address", address, Where(path, hosts, index.at(offset)))
