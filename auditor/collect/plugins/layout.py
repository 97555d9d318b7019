"""The `plugin_offers` rows: what each host finds in a plugin."""

import re
from typing import Any

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.plugins import HOSTS, KNOWN, Plugin, manifest_for, read_object
from auditor.collect.inventory.scope import Scope
from auditor.collect.plugins.entries import named_entries
from auditor.collect.plugins.sources import JsonFile, files_under, is_there, listed_faults
from auditor.collect.rows import Rows
from auditor.model.tables.plugins import PluginOffer
from auditor.parse.file_kinds import kind_by_name, role_of
from auditor.parse.names import basename, join, parent, relative, within
from auditor.system.tree import Kind, Tree


def read_offers(inventory: Inventory, scope: Scope, rows: Rows) -> None:
    tree, plugins, faults = inventory.tree, inventory.plugins.values(), listed_faults(rows)
    beside = {(host, parent(each.folder)): path for each in plugins for host, path in each.marketplaces.items()}
    entries = {path: _entry_lines(tree, path) for path in inventory.marketplaces}
    for plugin in plugins:
        for host in sorted(plugin.hosts, key=list(HOSTS).index):
            neighbours = beside.get((host, parent(plugin.folder)), "") if plugin.folder != "." else ""
            marketplace = plugin.marketplaces.get(host) or neighbours
            path = marketplace or plugin.manifests[host]
            if not scope.covers(path):
                continue
            with rows.reading(path, PluginOffer):
                manifest = manifest_for(tree, host, plugin.folder)
                declarations = [*plugin.declared_to[host], *([read_object(tree, manifest)] if manifest else [])]
                row = PluginOffer(path=path, host=host, root=plugin.folder, manifest=manifest, marketplace=marketplace)
                # An entry of that name may fetch the same plugin from its published place.
                row.sourced = host in plugin.marketplaces
                row.listed = row.sourced or plugin.declared("name") in entries.get(marketplace, ())
                row.in_another_marketplace = bool(plugin.marketplaces.keys() - {host})
                row.parts = [key for key in HOSTS[host]["parts"] if _has(inventory, plugin, host, key, declarations)]
                row.readable = all(declarations) and bool(manifest or not HOSTS[host].get("needs_manifest"))
                row.line = entries.get(marketplace, {}).get(str(plugin.declared_to[host][-1].get("name")))
                row.sample = bool(re.fullmatch(KNOWN["sample_names"], basename(plugin.folder)))
                row.in_listings = any((path, str(each.get("source"))) in faults for each in declarations)
                row.is_package = any(is_there(tree, join(plugin.folder, name)) for name in KNOWN["package_files"])
                if not row.parts:
                    row.bare = all(
                        _is_about(relative(each, plugin.folder)) for each in files_under(tree, plugin.folder)
                    )
                    row.is_package |= _is_run_by_path(tree, plugin.folder)
                    below = (folder for folder in inventory.skills if within(folder, plugin.folder))
                    row.stray_skill = next((relative(folder, plugin.folder) for folder in below), "")
                rows.add(row)


def _is_about(inner: str) -> bool:
    return inner.startswith(".") or basename(inner).startswith(".") or role_of(inner) == "about"


def _is_run_by_path(tree: Tree, folder: str) -> bool:
    """Whether its README names one of its scripts by a path from outside, as for a status line in a user's settings."""
    pages = (join(folder, name) for name in tree.folders.get(folder, ()) if name.lower() == "readme.md")
    readme = b"".join(map(tree.text_or_nothing, pages))
    scripts = (path for path in files_under(tree, folder) if kind_by_name(path) == "source")
    return any(f"/{path}".encode() in readme for path in scripts)


def _entry_lines(tree: Tree, marketplace: str) -> dict[str, int]:
    entries = named_entries(read_object(tree, marketplace))
    file = JsonFile(tree, marketplace) if entries else None
    return {entry["name"]: file.line(("plugins", index, "name")) for index, entry in entries.items() if file}


def _has(inventory: Inventory, plugin: Plugin, host: str, key: str, declarations: list[dict[str, Any]]) -> bool:
    tree = inventory.tree
    if any(each.get(key) for each in declarations):
        return True
    for place in (tree.locate(join(plugin.folder, path)) for path in HOSTS[host]["parts"][key]):
        if place.kind is not Kind.MISSING and place.path not in tree.folders:
            return True  # a file, or something that cannot be looked into
        if any(basename(path)[0] != "." for path in files_under(tree, place.path)):
            return True
    return False
