"""The `marketplaces`, `plugin_routes` and `route_parts` rows: each plugin as each host gets it."""

from collections.abc import Collection, Iterator
from functools import cache
from typing import Any

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.plugins import HOSTS, KNOWN, PORTABLE, manifest_for, read_object, source_of
from auditor.collect.plugins.entries import dependencies_of, named_entries, text_under
from auditor.collect.plugins.manifests import validated_instead
from auditor.collect.plugins.parts import SORTS, pages_at
from auditor.collect.plugins.sources import frontmatter_at
from auditor.collect.routes.checkout import Checkout
from auditor.collect.routes.commands import borrowers
from auditor.collect.routes.part_places import (
    Declaration,
    heeded_entry,
    named_pages,
    page_declarations,
    paths_in,
    skill_folders,
)
from auditor.collect.routes.refusals import Reading, read_as
from auditor.collect.rows import Rows
from auditor.model.tables.routes import InstallCommand, Marketplace, PartKind, PluginRoute, RoutePart
from auditor.parse.addresses import parse_address
from auditor.parse.names import basename, join, parent, resolve
from auditor.system.tree import Kind

# A part's kind, name and file.
Held = tuple[PartKind, str, str]
_TABLES: dict[str, PartKind] = {"hooks": "hook", "mcpServers": "server", "lspServers": "server"}


class PluginRoutes:
    def __init__(self, inventory: Inventory, checkout: Checkout, rows: Rows) -> None:
        self._checkout = checkout
        self._inventory, self._tree, self._rows = inventory, inventory.tree, rows
        self._parts: dict[Held, list[str]] = {}
        self._manifest = cache(self._read_manifest)
        self._object = cache(lambda path: read_object(self._tree, path))

    def read(self, commands: list[InstallCommand]) -> None:
        """A host that a README installs plugins for may read another host's files, or a bare plugin.json."""
        inventory, rows, borrowing = self._inventory, self._rows, borrowers(commands)
        for path, host, root in self._marketplaces(borrowing):
            with rows.reading(path, Marketplace, PluginRoute):
                self._add_marketplace(path, host, root)
        loaded = (row.target for row in commands if row.does.endswith("_plugin") and row.source == "this")
        for folder in dict.fromkeys([*inventory.plugins, *filter(None, loaded)]):
            own = inventory.plugins[folder].manifests if folder in inventory.plugins else {}
            for host in dict.fromkeys([*own, *borrowing]):
                if path := own.get(host) or manifest_for(self._tree, host, folder):
                    with rows.reading(path, PluginRoute):
                        row = PluginRoute(path=path, host=host, key=f"{host} {path}", root=folder, manifest=path)
                        row.borrowed = host not in own
                        self._add_plugin(row, {}, is_whole_marketplace=False)
        for (kind, name, path), keys in self._parts.items():
            rows.add(part := RoutePart(path=path, kind=kind, name=name, routes=keys))
            if kind == "command" and name in inventory.by_name:
                with rows.reading(path, RoutePart):
                    part.for_users = frontmatter_at(self._tree, path).is_for_users
                    part.text_bytes = len(self._tree.text_at(path))
        rows.add(*(RoutePart(path=path, kind=kind, name=name) for kind, name, path in self._of_the_project()))

    def _marketplaces(self, borrowing: Collection[str]) -> Iterator[tuple[str, str, str]]:
        found = self._inventory.marketplaces
        yield from ((path, host, root) for path, (host, root) in found.items())
        for host in borrowing:
            for root in dict.fromkeys([".", *(root for _, root in found.values())]):
                paths = (join(root, place) for place in HOSTS[host].get("reads_marketplaces", ()))
                path = next((path for path in paths if self._tree.locate(path).kind is Kind.FILE), "")
                if path and found.get(path) != (host, root):
                    yield path, host, root

    def _add_marketplace(self, path: str, host: str, root: str) -> None:
        body, refusals, file = read_as(self._inventory, path, host, HOSTS[host]["marketplace"])
        is_own = self._inventory.marketplaces.get(path) == (host, root)
        common: Declaration = {"path": path, "host": host, "borrowed": not is_own}
        name, refusal = text_under(body, "name"), refusals.get(None, "")
        self._rows.add(Marketplace(**common, root=root, name=name, refusal=refusal, refusal_path=refusal and path))
        entries = named_entries(body)
        names = {entry["name"] for entry in entries.values()}
        for index, entry in entries.items():
            row = PluginRoute(**common, key=f"{host} {path} {index}", listed=True, name=entry["name"])
            row.line = file.line(("plugins", index, "name")) if file else None
            _refuse(row, refusal or refusals.get(index, ""), path)
            folder = source_of(self._tree, host, root, body, entry) or self._fetched_from_here(entry.get("source"))
            if folder in self._tree.folders:
                row.root, row.manifest = folder, manifest_for(self._tree, host, folder)
                self._add_plugin(row, entry, is_whole_marketplace=folder == root)
                self._check_entry(row, entry, name, names)
            else:
                if folder and self._tree.locate(folder).kind in (Kind.MISSING, Kind.FILE):
                    _refuse(row, f"the source of {row.name} is no folder", path)
                self._rows.add(row)

    def _fetched_from_here(self, source: Any) -> str | None:
        """The folder that a remote source stands for, if its address is this repository's and it pins no revision."""
        if not isinstance(source, dict) or "sha" in source:
            return None
        written, path = text_under(source, "repo") or text_under(source, "url"), text_under(source, "path") or "."
        if written in (".", "./"):
            return resolve(".", path)
        address = parse_address(written)
        meant = self._checkout.remote(address.repository, path, text_under(source, "ref")) if address else None
        return meant.target if meant and meant.paths and meant.certain else None

    def _check_entry(self, row: PluginRoute, entry: Declaration, marketplace: str, names: set[str]) -> None:
        host, manifest = HOSTS[row.host], self._manifest(row.manifest, row.host).body
        if host.get("needs_manifest") and not row.manifest and not row.borrowed:
            _refuse(row, f"{row.root} has no manifest", row.path)
        if stand_in := validated_instead(self._tree, row.host, row.root):
            _refuse(row, read_as(self._inventory, stand_in, row.host, host["plugin"]).refusals.get(None, ""), stand_in)
        if host.get("refuses_another_name") and text_under(manifest, "name") not in ("", row.name):
            _refuse(row, f"{row.manifest} gives {row.name} another name", row.path)
        if row.refusal:
            return
        if "dependencies" in host["parts"]:
            row.needs = sorted({name for each in (entry, manifest) for name in dependencies_of(each, marketplace)})
        if entry.get("strict") is False and row.manifest and any(map(entry.get, host.get("strict_keys", ()))):
            _refuse(row, f"{row.name} has `strict: false`, and {row.manifest} defines it too", row.path)
        elif absent := set(row.needs) - names:
            _refuse(row, f"{row.name} depends on {min(absent)}, which the marketplace lacks", row.path)
        row.inert = bool(row.refusal)

    def _read_manifest(self, path: str, host: str) -> Reading:
        plugin = self._inventory.plugins.get(parent(path))
        shape = PORTABLE["plugin"] if plugin and plugin.portable == path else HOSTS[host]["plugin"]
        return read_as(self._inventory, path, host, shape) if path else Reading({}, {})

    def _add_plugin(self, row: PluginRoute, entry: Declaration, *, is_whole_marketplace: bool) -> None:
        manifest, refusals, _ = self._manifest(row.manifest, row.host)
        _refuse(row, refusals.get(None, ""), row.manifest)
        row.prefix = text_under(manifest, "name") or row.name or basename(row.root)
        row.name = row.name or row.prefix
        row.names_skills = paths_in(row.root, (entry if row.listed else manifest).get("skills"))
        entry = heeded_entry(row.host, entry, has_manifest=bool(row.manifest))
        row.skills = skill_folders(
            row.host, row.root, manifest, entry, is_whole_marketplace=is_whole_marketplace, exists=self._exists
        )
        for held in (*self._pages(row, manifest, entry), *self._tables(row, manifest, entry)):
            self._parts.setdefault(held, []).append(row.key)
        self._rows.add(row)

    def _exists(self, path: str) -> bool:
        return self._tree.locate(path).exists

    def _pages(self, row: PluginRoute, manifest: Declaration, entry: Declaration) -> Iterator[Held]:
        for key, kind in SORTS.items():
            for value in page_declarations(row.host, key, manifest, entry):
                for place in paths_in(row.root, value):
                    pages = pages_at(self._tree, place, every_page=kind == "agent")
                    yield from ((kind, name, path) for path, name in pages)
                yield from ((kind, name, at or row.manifest or row.path) for name, at in named_pages(row.root, value))

    def _tables(self, row: PluginRoute, manifest: Declaration, entry: Declaration) -> Iterator[Held]:
        for key, kind in _TABLES.items():
            if (usual := HOSTS[row.host]["parts"].get(key)) is not None:
                paths = dict.fromkeys(
                    p for v in (usual, manifest.get(key), entry.get(key)) for p in paths_in(row.root, v)
                )
                files = (path for path in paths if self._tree.locate(path).kind is Kind.FILE)
                tables: list[tuple[str, Any]] = [(path, self._object(path)) for path in files]
                tables += [(row.manifest, manifest.get(key)), (row.path, entry.get(key))]
                yield from ((kind, name, path) for path, table in tables for name in _names(table, key))

    def _of_the_project(self) -> Iterator[Held]:
        project = KNOWN["project"]
        for key, kind in SORTS.items():
            yield from ((kind, name, path) for path, name in pages_at(self._tree, project["folders"][key]))
        for path in (path for path in project["files"] if self._tree.locate(path).kind is Kind.FILE):
            for key, part in _TABLES.items():
                yield from ((part, name, path) for name in _names(self._object(path).get(key), key))


def _refuse(row: PluginRoute, reason: str, path: str) -> None:
    """The host stops at the first reason."""
    if reason and not row.refusal:
        row.refusal, row.refusal_path = reason, path


def _names(table: Any, wrapper: str) -> list[str]:
    if isinstance(table, list):
        return [name for each in table for name in _names(each, wrapper)]
    inner = table.get(wrapper, table) if isinstance(table, dict) else None
    return [name for name, value in inner.items() if isinstance(value, dict | list)] if isinstance(inner, dict) else []
