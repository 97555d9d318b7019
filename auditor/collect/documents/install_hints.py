"""The `install_hints` rows."""

import re

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.scope import Scope
from auditor.collect.rows import Rows
from auditor.model.tables.hosts import InstallHint
from auditor.parse.knowledge import load_each
from auditor.parse.names import join


def read_install_hints(inventory: Inventory, scope: Scope, rows: Rows) -> None:
    tree = inventory.tree
    told_by = {
        id: host["install"]["told_by"]
        for id, host in load_each("hosts").items()
        if "told_by" in host.get("install", ())
    }
    for folder in sorted({".", *(owner.plugin for owner in scope.owners if owner.plugin)}):
        path = tree.as_spelt(join(folder, "README.md"))
        with rows.reading(path, InstallHint):
            text = tree.text_at(path)
            for host, pattern in told_by.items():
                if found := re.search(pattern.encode(), text):
                    line = text.count(b"\n", 0, found.start()) + 1
                    rows.add(InstallHint(path=path, line=line, host=host, words=found[0].decode().strip()))
