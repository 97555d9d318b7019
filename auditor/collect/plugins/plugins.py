"""The `plugins` rows."""

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.scope import Scope
from auditor.collect.rows import Rows
from auditor.model.tables.plugins import Plugin


def read_plugins(inventory: Inventory, scope: Scope, rows: Rows) -> None:
    for folder, plugin in inventory.plugins.items():
        name, version = plugin.declared("name"), plugin.declared("version")
        row = Plugin(path=plugin.owner.entry, root=folder, name=name, version=version, hosts=plugin.hosts)
        row.portable = plugin.portable
        rows.add(row)
