"""Fills the tables of routes, for the whole repository."""

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.scope import Scope
from auditor.collect.routes.plugins import PluginRoutes
from auditor.collect.routes.skills import skill_places
from auditor.collect.rows import Rows


def read_routes(inventory: Inventory, scope: Scope, rows: Rows) -> None:
    PluginRoutes(inventory, rows).read(())
    rows.add(*skill_places(inventory, scope, with_names=False))
