"""What some paths stand for in the facts of a whole repository."""

import json
from collections.abc import Iterator
from contextlib import suppress

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.owners import Owner
from auditor.collect.inventory.plugins import HOSTS, Plugin, source_of
from auditor.collect.inventory.scope import Scope
from auditor.collect.plugins.sources import JsonFile
from auditor.collect.rows import Rows
from auditor.model.errors import MalformedError, UnreadableError
from auditor.model.focus import EntrySpan, Focus
from auditor.model.tables.hooks import CommandPath
from auditor.parse.names import basename, join, lineage, within
from auditor.parse.secrets import redact


def owners_to_read(whole: Scope, asked: Scope, rows: Rows) -> list[Owner]:
    """Those that were asked about, and each plugin around them whose hooks or servers run one of its files."""
    commands = [row for row in rows.so_far(CommandPath) if row.in_plugin]
    around = {owner.plugin for owner in asked.owners} - {""}
    running = {folder for folder in around if any(row.target and within(row.target, folder) for row in commands)}
    chosen = set(asked.owners)
    return [owner for owner in whole.owners if owner in chosen or (owner.kind == "plugin" and owner.folder in running)]


def focus_of(inventory: Inventory, scope: Scope, paths: list[str]) -> Focus:
    plugins = [inventory.plugins[folder] for folder in sorted({owner.plugin for owner in scope.owners} - {""})]
    others = [
        owner.entry if owner.kind == "prompt" else owner.folder for owner in scope.owners if owner.kind != "skill"
    ]
    return Focus(
        paths=paths,
        skills=[skill.folder for skill in scope.skills],
        plugins=[plugin.folder for plugin in plugins],
        within=sorted({*paths, *others}),
        settings=sorted({path for plugin in plugins for path in _settings_of(plugin)}),
        marketplaces=dict(_marketplaces(inventory, scope, plugins)),
    )


def _settings_of(plugin: Plugin) -> Iterator[str]:
    yield from plugin.manifests.values()
    for host in plugin.hosts:
        for key in HOSTS[host]["files"]:
            yield from plugin.listed(key, host)
            yield from (join(plugin.folder, path) for path in HOSTS[host]["parts"][key])


def _marketplaces(inventory: Inventory, scope: Scope, plugins: list[Plugin]) -> Iterator[tuple[str, list[EntrySpan]]]:
    """Those with an entry for what is asked about, and those around it that have no entry that can be read."""
    folders = [owner.folder for owner in scope.owners if owner.kind != "prompt"]
    for path, (_, root) in inventory.marketplaces.items():
        entries = []
        with suppress(MalformedError, UnreadableError):
            entries = list(_entries(inventory, path, folders, plugins))
        if any(entry.in_focus for entry in entries) if entries else any(within(each, root) for each in folders):
            yield path, entries


def _entries(inventory: Inventory, path: str, folders: list[str], plugins: list[Plugin]) -> Iterator[EntrySpan]:
    """An entry whose source leads to no plugin is taken for the one whose name or folder it gives."""
    tree, (host, root) = inventory.tree, inventory.marketplaces[path]
    file = JsonFile(tree, path)
    names = {basename(above).lower() for folder in folders for above in lineage(folder)} - {"."}
    names.update(plugin.declared("name").lower() for plugin in plugins if plugin.declared("name"))
    listed = file.at(("plugins",))
    for index, entry in enumerate(listed if isinstance(listed, list) else ()):
        name = str(entry.get("name", "") if isinstance(entry, dict) else entry)
        source = source_of(tree, host, root, file.body, entry) or ""
        in_focus = name.lower() in names or (source not in tree.folders and basename(source).lower() in names)
        in_focus |= any(plugin.folder == source for plugin in plugins)
        text = redact(json.dumps(entry, ensure_ascii=False))
        yield EntrySpan(line=file.line(("plugins", index)), name=name, text=text, in_focus=in_focus)
