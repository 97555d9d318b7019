"""The `argument_slots` rows: where a shell block has the `$0` or `$1` that a host replaces with an argument."""

import re
from collections.abc import Iterator

from auditor.collect.inventory.bundle import Bundle
from auditor.collect.inventory.plugins import HOSTS, KNOWN
from auditor.collect.page import Page, each_file
from auditor.collect.plugins.parts import pages_of
from auditor.model.tables.plugins import ArgumentSlot

_SLOT = rb"\$(?<![\\$]\$)[01](?!\w|\.\d)"
# Each matches the text of a block up to the slot.
_SETTINGS = {
    "awk_action": rb"awk\b[^'\n]*'[^']*\{[^'}]*\Z",
    "awk": rb"awk\b[^'\n]*'[^']*\Z",
    "function": rb"\w *\(\) *\{(?:[^\n}]*|[^\n}]*(?:\n[ \t][^\n]*|\n)+)\Z",
    "script": rb"\n *#!/|(?:dirname|basename) \"?\Z",
}


def _filled_in(bundle: Bundle) -> list[str]:
    owner, plugin = bundle.owner, bundle.inventory.plugins.get(bundle.owner.plugin)
    if plugin and not any(HOSTS[host].get("prefixes_names") for host in plugin.hosts):
        return []
    if plugin and owner.kind == "plugin":
        return [path for path in pages_of(bundle.tree, plugin, "commands") if path in bundle.roles]
    return [owner.entry]


@each_file(ArgumentSlot, _filled_in)
def read_argument_slots(page: Page) -> Iterator[ArgumentSlot]:
    text = page.text
    for slot in re.finditer(_SLOT, text) if b"$0" in text or b"$1" in text else ():
        block = page.document.region_at(slot.start())
        if block and block.kind == "block" and block.language in KNOWN["shell_languages"]:
            before = text[max(block.start, slot.start() - 2000) : slot.start()]
            setting = next((name for name, pattern in _SETTINGS.items() if re.search(pattern, before)), "")
            takes = b"\nargument-hint:" in text or b"$ARGUMENTS" in text
            yield ArgumentSlot(
                **page.at(slot.start()), written=slot[0].decode(), setting=setting, takes_arguments=takes
            )
