"""The `marketplace_entries` rows: each entry beside the manifest of its plugin."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.plugins import HOSTS, manifest_for, read_object, source_of
from auditor.collect.inventory.scope import Scope
from auditor.collect.plugins.sources import JsonFile
from auditor.collect.rows import Rows
from auditor.model.errors import MalformedError
from auditor.model.tables.manifests import MarketplaceEntry
from auditor.parse.versions import version_order
from auditor.system.tree import Tree


def read_entries(inventory: Inventory, scope: Scope, rows: Rows) -> None:
    tree = inventory.tree
    # One that is a symbolic link to another has the same entries.
    real = {tree.locate(path).path: path for path in reversed(inventory.marketplaces)}
    for path, (host, root) in inventory.marketplaces.items():
        if scope.covers(path) and path in real.values():
            with rows.reading(path, MarketplaceEntry), suppress(MalformedError):
                rows.add(*_entries(tree, JsonFile(tree, path), host, root))


def named_entries(marketplace: Any) -> dict[int, dict[str, Any]]:
    """By their places in the list."""
    entries = marketplace.get("plugins") if isinstance(marketplace, dict) else None
    numbered = enumerate(entries if isinstance(entries, list) else ())
    return {index: entry for index, entry in numbered if isinstance(entry, dict) and text_under(entry, "name")}


def _entries(tree: Tree, file: JsonFile, host: str, root: str) -> Iterator[MarketplaceEntry]:
    entries, seen = named_entries(file.body), set()
    folders = {index: source_of(tree, host, root, file.body, entry) for index, entry in entries.items()}
    sharers, names = Counter(folders.values()), {entry["name"] for entry in entries.values()}
    for index, entry in entries.items():
        row = MarketplaceEntry(
            path=file.path,
            line=file.line(("plugins", index, "name")),
            host=host,
            name=entry["name"],
            version=text_under(entry, "version"),
            version_line=file.line(("plugins", index, "version")),
            repeats=entry["name"] in seen,
            needs_manifest=HOSTS[host].get("needs_manifest", False),
            names_must_agree=HOSTS[host].get("refuses_another_name", False),
            strict=entry.get("strict") is not False,
            lists=[key for key in HOSTS[host].get("strict_keys", ()) if entry.get(key)],
        )
        seen.add(row.name)
        manifest: dict[str, Any] = {}
        if (folder := folders[index]) in tree.folders:
            row.source, row.shares_source = folder, sharers[folder] > 1
            row.manifest = manifest_for(tree, host, folder)
            manifest = read_object(tree, row.manifest) if row.manifest else {}
            row.manifest_name, row.manifest_version = text_under(manifest, "name"), text_under(manifest, "version")
            row.version_is_ahead = _is_later(row.version, row.manifest_version)
        if "dependencies" in HOSTS[host]["parts"]:
            needed = {
                name for each in (entry, manifest) for name in dependencies_of(each, text_under(file.body, "name"))
            }
            row.absent_dependencies = sorted(needed - names)
        yield row


def dependencies_of(declaration: dict[str, Any], marketplace: str) -> Iterator[str]:
    """Those that are looked for in this marketplace."""
    listed = declaration.get("dependencies")
    for each in listed if isinstance(listed, list) else ():
        spelt = f"{text_under(each, 'name')}@{text_under(each, 'marketplace')}" if isinstance(each, dict) else str(each)
        name, home, *_ = f"{spelt}@".split("@")
        if name and (home in ("", marketplace) or home.startswith("^")):
            yield name


def _is_later(version: str, other: str) -> bool:
    """By semantic versioning, in which 1.0.0 comes after 1.0.0-beta. False unless both start with a number."""
    are_numbered = all(re.match(r"v?[0-9]", each) for each in (version, other))
    return are_numbered and version_order(version) > version_order(other)


def text_under(table: dict[str, Any], key: str) -> str:
    """Empty if the key is absent, or its value is not text."""
    value = table.get(key)
    return value if isinstance(value, str) else ""
