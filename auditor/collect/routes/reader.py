"""Fills the tables of routes, for the whole repository."""

from collections.abc import Iterator

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.plugins import read_object
from auditor.collect.inventory.scope import Scope
from auditor.collect.plugins.parts import SORTS, pages_at
from auditor.collect.plugins.places import flat_skills, folders_of_skills
from auditor.collect.routes.checkout import Checkout
from auditor.collect.routes.commands import read_commands
from auditor.collect.routes.copies import folder_around, host_folders
from auditor.collect.routes.plugins import PluginRoutes
from auditor.collect.routes.skills import skill_places
from auditor.collect.rows import Rows
from auditor.model.tables.plugins import PluginPlace
from auditor.model.tables.routes import InstallCommand, RoutePart
from auditor.parse.knowledge import load_each
from auditor.parse.names import join, parent, relative, within


def read_routes(inventory: Inventory, scope: Scope, rows: Rows) -> None:
    tree, checkout = inventory.tree, Checkout(inventory)
    commands = read_commands(inventory, checkout, rows)
    searches = [row for row in commands if row.does == "add_skills"]
    for row in searches:
        lock = load_each("hosts")[row.hosts[0]]["install"].get("lock_file")
        row.locked = list(read_object(tree, lock).get("skills") or ()) if lock and tree.locate(lock).exists else []
        row.certain &= not (inventory.config.exclude or tree.not_checked_out or tree.unlisted)
    rows.add(*commands, *(part for row in commands for part in _copied_pages(inventory, row)))
    PluginRoutes(inventory, checkout, rows).read(commands)
    rows.add(*skill_places(inventory, scope, with_names=bool(searches)))
    if rows.wants(PluginPlace) and (shelves := {each for row in commands for each in _shelves(inventory, row)}):
        for folder in sorted(shelves.difference(folders_of_skills(inventory))):
            with rows.reading(folder, PluginPlace):
                rows.add(*flat_skills(inventory, folder))


def _landing(row: InstallCommand, holds: str) -> Iterator[tuple[str, str]]:
    """What a copy puts in a host's folder of one kind: each path, and its way from that folder."""
    for source, place in row.copies.items():
        bare = place.removeprefix("~/")
        for folder in (folder for folder, (kind, _) in host_folders().items() if kind == holds):
            if folder_around(bare) == folder:
                yield source, relative(bare, folder)
            elif within(folder, bare):
                yield join(source, relative(folder, bare)), "."


def _copied_pages(inventory: Inventory, row: InstallCommand) -> Iterator[RoutePart]:
    for key, kind in SORTS.items():
        for source, _ in _landing(row, key):
            for path, name in pages_at(inventory.tree, source):
                yield RoutePart(path=path, kind=kind, name=name, routes=[row.key])


def _shelves(inventory: Inventory, row: InstallCommand) -> Iterator[str]:
    """The folders whose contents a command puts directly in a host's folder of skills."""
    for source, inner in _landing(row, "skills") if row.certain else ():
        if inner == "." or ("/" not in inner and source.endswith(".md")):
            folder = source if inner == "." else parent(source)
            yield from [folder] if folder != "." and folder in inventory.tree.folders else ()
