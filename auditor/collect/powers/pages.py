"""The powers of a SKILL.md, a command or an agent: its frontmatter, and the commands that run as it loads."""

import re

from auditor.collect.plugins.sources import frontmatter_file
from auditor.collect.powers.declarations import Declared, read_keys
from auditor.collect.powers.holdings import Holdings, Where
from auditor.collect.powers.scans import POWERS
from auditor.model.errors import UnreadableError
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
    if "approved" not in keys.values():
        return  # an agent's text is not filled in
    index = LineIndex(text)
    for match in (*inline_commands(text, start), *fenced_commands(text, start)):
        if command := match[1].decode().strip():
            where = Where(path, _PAGES["load_commands"], index.at(match.start()))
            row = holdings.add_command("load_command", command, command, where)
            row.approved = approves(tools, _PAGES["shell_tool"], command)
