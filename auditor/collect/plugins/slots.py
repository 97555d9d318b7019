"""The `argument_slots` rows: where a shell block has the `$0` or `$1` that a host replaces with an argument."""

import re
from collections.abc import Iterator

from auditor.collect.inventory.bundle import Bundle
from auditor.collect.inventory.plugins import HOSTS, KNOWN
from auditor.collect.plugins.parts import pages_of
from auditor.collect.rows import Rows
from auditor.model.tables.plugins import ArgumentSlot
from auditor.parse.text import LineIndex

_SLOT = rb"\$(?<![\\$]\$)[01](?!\w|\.\d)"
# Each matches the text of a block up to the slot.
_SETTINGS = {
    "awk_action": rb"awk\b[^'\n]*'[^']*\{[^'}]*\Z",
    "awk": rb"awk\b[^'\n]*'[^']*\Z",
    "function": rb"\w *\(\) *\{(?:[^\n}]*|[^\n}]*(?:\n[ \t][^\n]*|\n)+)\Z",
    "script": rb"\n *#!/|(?:dirname|basename) \"?\Z",
}


def read_argument_slots(bundle: Bundle, rows: Rows) -> None:
    owner = bundle.owner
    row_type, plugin = ArgumentSlot.of(owner.kind), bundle.inventory.plugins.get(owner.plugin)
    if plugin and not any(HOSTS[host].get("prefixes_names") for host in plugin.hosts):
        return
    commands = pages_of(bundle.tree, plugin, "commands") if plugin and owner.kind == "plugin" else ()
    for path in [owner.entry] if owner.kind == "skill" else filter(bundle.roles.__contains__, commands):
        with rows.reading(path, row_type):
            rows.add(*_slots(bundle, path, row_type))


def _slots(bundle: Bundle, path: str, row_type: type[ArgumentSlot]) -> Iterator[ArgumentSlot]:
    text = bundle.content(path).text
    lines = LineIndex(text)
    for slot in re.finditer(_SLOT, text) if b"$0" in text or b"$1" in text else ():
        block = bundle.document(path).region_at(slot.start())
        if block and block.kind == "block" and block.language in KNOWN["shell_languages"]:
            before = text[max(block.start, slot.start() - 2000) : slot.start()]
            row = row_type(
                path=path, line=lines.at(slot.start()), folder=bundle.owner.skill_folder, written=slot[0].decode()
            )
            row.setting = next((name for name, pattern in _SETTINGS.items() if re.search(pattern, before)), "")
            row.takes_arguments = b"\nargument-hint:" in text or b"$ARGUMENTS" in text
            yield row
