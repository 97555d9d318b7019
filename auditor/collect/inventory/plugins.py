"""Finds the folders that are plugins: by a manifest of their own, or as the source of a marketplace's entry."""

import posixpath
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from auditor.collect.inventory.owners import Owner
from auditor.model.errors import MalformedError, UnreadableError
from auditor.parse.data import parse_json
from auditor.parse.knowledge import load_each, load_knowledge
from auditor.parse.names import basename, join, parent, resolve
from auditor.system.tree import Kind, Tree

KNOWN = load_knowledge("knowledge/plugins")
MANIFESTS: dict[str, str] = KNOWN["manifests"]
MARKETPLACES: dict[str, str] = KNOWN["marketplaces"]
_MEASURED = load_each("hosts")
HOSTS: dict[str, dict[str, Any]] = {
    id: KNOWN["unmeasured"].get(id) or {"title": _MEASURED[id]["title"], **_MEASURED[id]["plugins"]} for id in MANIFESTS
}
PORTABLE: dict[str, Any] = KNOWN["portable"]
_HOMES = {basename(parent(path)) for path in MANIFESTS.values() if "/" in path}


@dataclass
class Plugin:
    folder: str
    # By host.
    manifests: dict[str, str] = field(default_factory=dict)
    marketplaces: dict[str, str] = field(default_factory=dict)
    # Its manifests and then its marketplace entries, as far as they can be read.
    declarations: list[dict[str, Any]] = field(default_factory=list)
    # The same, by host.
    declared_to: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    # Its manifest of the Agent Plugins format, or empty.
    portable: str = ""

    @property
    def owner(self) -> Owner:
        entry = next(iter([*self.manifests.values(), *self.marketplaces.values()]))
        return Owner(self.folder, entry, self.folder, self.folder, self.folder, "plugin")

    @property
    def hosts(self) -> list[str]:
        return sorted({*self.manifests, *self.marketplaces})

    def has_manifest_at_top(self, host: str) -> bool:
        """Whether the host's manifest lies in the plugin's folder itself, as gemini-extension.json does."""
        return host in self.manifests and parent(self.manifests[host]) == self.folder

    def declared(self, key: str) -> str:
        return next((each[key] for each in self.declarations if isinstance(each.get(key), str)), "")

    def listed(self, key: str, host: str = "") -> list[str]:
        """The paths, from the root, that a key such as `skills` or `agents` names: to one host, or to any."""
        values = [each.get(key) for each in (self.declared_to.get(host, []) if host else self.declarations)]
        paths = [path for value in values for path in (value if isinstance(value, list) else [value])]
        return [resolve(self.folder, path) for path in paths if isinstance(path, str)]


def read_object(tree: Tree, path: str) -> dict[str, Any]:
    """Empty unless the file holds a JSON object. What is wrong with it is for the reader of manifests to say."""
    try:
        body = parse_json(tree.text_at(path).decode())
    except (MalformedError, UnreadableError):
        return {}
    return body if isinstance(body, dict) else {}


def listed_path(folder: str, written: str) -> str:
    """Where a manifest's path leads. An absolute one leads out of the repository."""
    return posixpath.normpath(posixpath.join(folder, written))


def source_of(tree: Tree, host: str, root: str, marketplace: dict[str, Any], entry: Any) -> str | None:
    """The path, from the root, of an entry's local source, which need not exist."""
    source = entry.get("source") if isinstance(entry, dict) else None
    if isinstance(source, dict) and source.get("source") == "local":
        source = source.get("path")
    if not isinstance(source, str):
        return None
    metadata = marketplace.get("metadata")
    plugin_root = metadata.get("pluginRoot") if isinstance(metadata, dict) else None
    starts = [root, join(root, plugin_root)] if isinstance(plugin_root, str) else [root]
    starts = starts if source.startswith(".") else starts[::-1]
    starts = starts[:1] if HOSTS[host].get("tries_one_start") else starts
    places = [tree.locate(listed_path(start, source)) for start in starts]
    return next((place.path for place in places if place.exists), places[0].path)


def manifest_for(tree: Tree, host: str, folder: str) -> str:
    """The manifest that a host reads in a folder that its marketplace lists, or empty."""
    paths = (join(folder, place) for place in (MANIFESTS[host], *HOSTS[host].get("also_reads", ())))
    return next((path for path in paths if tree.locate(path).kind is Kind.FILE), "")


class PluginFinder:
    def __init__(self, tree: Tree, ships: Callable[[str], bool]) -> None:
        """`ships` says whether a manifest in a folder is one that a host will meet."""
        self._tree = tree
        self.plugins: dict[str, Plugin] = {}
        # The host of each marketplace file, and the folder that its sources start from.
        self.marketplaces: dict[str, tuple[str, str]] = {}
        names = {basename(path) for path in (*MANIFESTS.values(), *MARKETPLACES)}
        folders = tree.folders.items()
        self._candidates = sorted(join(folder, name) for folder, held in folders for name in names if name in held)
        entries = []
        for place, host in MARKETPLACES.items():
            for root in filter(ships, self._roots(place)):
                body = read_object(tree, join(root, place))
                if root != "." and body and "plugins" not in body:
                    continue  # some other tool's list
                self.marketplaces[join(root, place)] = host, root
                entries += [(host, join(root, place), *each) for each in self._entries(host, body, root)]
        sources = {folder for _, _, folder, _ in entries}
        # The folder of a plugin's hooks or agents is no plugin, even if a manifest has strayed into it.
        parts = {join(folder, name) for folder in sources for name in KNOWN["part_folders"]}
        for host, place in MANIFESTS.items():
            for root in self._roots(place):
                if root in sources or (ships(root) and root not in parts):
                    self._plugin(root, host, read_object(tree, join(root, place))).manifests[host] = join(root, place)
        for root in self._roots(PORTABLE["manifest"]):
            if (root in sources or ships(root)) and basename(root) not in _HOMES:
                self._add_portable(root, {host for host, _, folder, _ in entries if folder == root})
        for host, path, folder, entry in entries:
            self._plugin(folder, host, entry).marketplaces.setdefault(host, path)
        self.plugins = dict(sorted(self.plugins.items()))

    def _add_portable(self, root: str, listed_by: set[str]) -> None:
        """Many programs have a plugin.json. It is a plugin's by its schema, or if a marketplace sends a host there."""
        path = join(root, PORTABLE["manifest"])
        is_portable = PORTABLE["sign"].encode() in self._tree.text_or_nothing(path)
        for host in PORTABLE["hosts"]:
            if is_portable or (host in listed_by and manifest_for(self._tree, host, root) == path):
                plugin = self._plugin(root, host, read_object(self._tree, path))
                plugin.manifests.setdefault(host, path)
                plugin.portable = path if is_portable or HOSTS[host].get("needs_schema") else plugin.portable

    def _plugin(self, folder: str, host: str, declaration: dict[str, Any]) -> Plugin:
        plugin = self.plugins.setdefault(folder, Plugin(folder))
        plugin.declarations.append(declaration)
        plugin.declared_to.setdefault(host, []).append(declaration)
        return plugin

    def _roots(self, place: str) -> Iterator[str]:
        for path in self._candidates:
            if f"/{path}".endswith("/" + place):
                yield path.removesuffix(place).rstrip("/") or "."

    def _entries(self, host: str, body: dict[str, Any], root: str) -> Iterator[tuple[str, dict[str, Any]]]:
        for entry in body["plugins"] if isinstance(body.get("plugins"), list) else ():
            if (folder := source_of(self._tree, host, root, body, entry)) in self._tree.folders:
                yield folder, entry
