"""Reads every manifest and marketplace, and the hooks and servers that they bring, by the shapes of their hosts."""

from collections.abc import Iterable
from typing import Any

from auditor.collect.inventory.bundle import Bundle
from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.plugins import HOSTS, KNOWN, PORTABLE, Plugin, listed_path, manifest_for, source_of
from auditor.collect.inventory.scope import Scope
from auditor.collect.plugins.commands import Commands, Origin
from auditor.collect.plugins.frontmatters import Found, of_agents, of_skill
from auditor.collect.plugins.hooks import Hooks
from auditor.collect.plugins.reserved import unless_reserved
from auditor.collect.plugins.shapes import Part, parts_of, settings_of, spelt
from auditor.collect.plugins.sources import listed_faults
from auditor.collect.plugins.walked import walked_file
from auditor.collect.rows import Rows
from auditor.model.errors import MalformedError
from auditor.model.tables.hooks import CommandPath, Hook, HookAnswer, StartedFile
from auditor.model.tables.manifests import Family, ManifestPath, ManifestValue
from auditor.parse.data import Located, Pointer
from auditor.parse.names import climbs, join, within
from auditor.system.tree import Kind, Tree

_FAMILIES: dict[str | int, Family] = KNOWN["families"]
# Hooks and servers may be written inside these.
_HOLDERS = ("manifest", "frontmatter")
_TABLES = (ManifestValue, ManifestPath, CommandPath, StartedFile, Hook, HookAnswer)


def read_manifests(inventory: Inventory, scope: Scope, rows: Rows) -> None:
    reader = _Reader(inventory, scope, rows)
    for path, (host, root) in inventory.marketplaces.items():
        reader.read(Origin(path, host, root), HOSTS[host]["marketplace"])
    for plugin in inventory.plugins.values():
        if plugin.portable:
            reader.read(Origin(plugin.portable, PORTABLE["hosts"][0], plugin.folder), PORTABLE["plugin"])
            servers = Origin(join(plugin.folder, PORTABLE["servers_file"]), PORTABLE["hosts"][0], plugin.folder)
            reader.read(servers, PORTABLE["servers"], "servers")
        for host, path in plugin.manifests.items():
            reader.read(Origin(path, host, plugin.folder), HOSTS[host]["plugin"])
        for host in plugin.marketplaces:
            if path := validated_instead(inventory.tree, host, plugin.folder):
                reader.add_faults(Origin(path, host, plugin.folder), HOSTS[host]["plugin"], "manifest")
        for origin, key in _part_files(plugin):
            reader.read(origin, HOSTS[origin.host]["files"][key], _FAMILIES[key])
    for path, shape in KNOWN["project"]["files"].items():
        origin = Origin(path, KNOWN["project"]["host"], ".", in_plugin=False)
        reader.read(origin, shape, "servers" if "wrapper" in settings_of(shape) else "hooks")
    for found in of_agents(inventory, scope):
        reader.read_frontmatter(found)


def read_skill_frontmatter(bundle: Bundle, rows: Rows) -> None:
    for found in of_skill(bundle):
        _Reader(bundle.inventory, Scope([bundle.owner]), rows).read_frontmatter(found)


def validated_instead(tree: Tree, host: str, folder: str) -> str:
    """The file that a host checks, and does not load, when it installs a plugin that has no manifest."""
    name = HOSTS[host].get("validates_instead")
    is_there = name and tree.locate(join(folder, name)).kind is Kind.FILE
    return join(folder, HOSTS[host]["validates_instead"]) if is_there and not manifest_for(tree, host, folder) else ""


def _part_files(plugin: Plugin) -> list[tuple[Origin, str]]:
    """Its hooks and servers files, for each host that reads them. The host whose shapes ask the most comes first."""
    hosts = [(host, key) for host in HOSTS if host in plugin.hosts for key in HOSTS[host]["files"]]
    named = [(path, host, key) for host, key in hosts for path in plugin.listed(key, host) if path.endswith(".json")]
    usual = [(join(plugin.folder, path), host, key) for host, key in hosts for path in HOSTS[host]["parts"][key]]
    strictest = KNOWN["surface_host"]
    files = sorted(named + usual, key=lambda file: (plugin.has_manifest_at_top(file[1]), file[1] != strictest))
    return [(Origin(path, host, plugin.folder), key) for path, host, key in files]


class _Reader:
    def __init__(self, inventory: Inventory, scope: Scope, rows: Rows) -> None:
        self._inventory, self._tree, self._scope, self._rows = inventory, inventory.tree, scope, rows
        self._commands = Commands(inventory, rows)
        self._listed = listed_faults(rows)
        # For each file and whether it is read as a manifest, the first host to read it.
        self._first: dict[tuple[str, bool], str] = {}

    def read(self, origin: Origin, shape: str, family: Family = "manifest") -> None:
        """A file that two hosts share, by a symbolic link too, has its rows once, and then those of further faults."""
        path, tree = origin.path, self._tree
        place = tree.locate(path)
        if place.kind is not Kind.FILE or tree.is_passed_over(path) or not self._scope.covers(path):
            return
        if first := self._first.get((place.path, family == "manifest")):
            if origin.in_plugin and origin.host != first and not self._is_portable(origin):
                self.add_faults(origin, shape, family)
            return
        self._first[place.path, family == "manifest"] = origin.host
        with self._rows.reading(path, *_TABLES):
            try:
                file = walked_file(self._inventory, path, shape)
            except MalformedError as error:
                self._add_unreadable(origin, family, error.reason, "JSON", error.line)
                return
            settings = settings_of(shape)
            if file.encoding.startswith(("utf-16", "utf-32")) and not settings.get("reads_utf16"):
                self._add_unreadable(origin, family, file.encoding[:6].upper(), "UTF-8")
            elif file.has_mark and origin.in_plugin and settings.get("refuses_mark"):
                self._add_unreadable(origin, family, "UTF-8 with a byte order mark", "UTF-8")
            is_marketplace = shape == HOSTS[origin.host].get("marketplace")
            self._add_parts(origin, file, file.parts, family, is_marketplace=is_marketplace)

    def _is_portable(self, origin: Origin) -> bool:
        """Such a plugin's files have one format for all its hosts."""
        plugin = self._inventory.plugins.get(origin.folder)
        return bool(plugin and plugin.portable and origin.host in PORTABLE["hosts"])

    def add_faults(self, origin: Origin, shape: str, family: Family) -> None:
        """Only the values that this host refuses, and that have no row as faults yet."""
        if not self._scope.covers(origin.path):
            return
        with self._rows.reading(origin.path, ManifestValue):
            try:
                file = walked_file(self._inventory, origin.path, shape)
            except MalformedError as error:
                if "" not in self._known_faults(origin.path):
                    self._add_unreadable(origin, family, error.reason, "JSON", error.line)
                return
            faults = [part for part in file.parts if part.found and not part.tolerated]
            known = self._known_faults(origin.path) if faults else set()
            for part in (part for part in faults if _label(file.body, part.pointer) not in known):
                self._add_value(origin, file, part, family)

    def _known_faults(self, path: str) -> set[str]:
        rows, real = self._rows.tables[ManifestValue.table], self._tree.locate(path).path
        unfit = (row for row in rows if isinstance(row, ManifestValue) and not row.fits)
        return {row.key for row in unfit if self._tree.locate(row.path).path == real}

    def read_frontmatter(self, found: Found) -> None:
        origin, file, shape = found
        with self._rows.reading(origin.path, *_TABLES):
            self._add_parts(origin, file, parts_of(file.body, shape), "frontmatter")

    def _add_unreadable(self, origin: Origin, family: Family, found: str, wanted: str, line: int | None = None) -> None:
        row = ManifestValue(path=origin.path, line=line, host=origin.host, family=family, key="", fits=False)
        row.found, row.wanted, row.in_listings = found, wanted, (origin.path, "") in self._listed
        self._rows.add(row)

    def _add_parts(
        self, origin: Origin, file: Located, parts: Iterable[Part], family: Family, *, is_marketplace: bool = False
    ) -> None:
        hooks = Hooks(origin, file, self._rows)
        for part in parts:
            is_of_entry = is_marketplace and len(part.pointer) > 2 and part.pointer[0] == "plugins"
            keys = part.pointer[2:] if is_of_entry else part.pointer
            if is_marketplace and part.pointer == ("name",) and not part.found:
                part = unless_reserved(part, file.body, HOSTS[origin.host])
            inline = _FAMILIES.get(keys[0], family) if family in _HOLDERS and len(keys) > 1 else family
            self._add_value(origin, file, part, inline)
            if part.found or part.shape.keys().isdisjoint(("path", "runs", "is_hook")):
                continue
            folder: str | None = origin.folder
            if is_of_entry:
                entry = file.body["plugins"][part.pointer[1]]
                folder = source_of(self._tree, origin.host, origin.folder, file.body, entry)
                if keys[0] == "source":
                    self._add_path(origin, file, part, "source", folder or "..")
                if keys[0] == "source" or not self._is_plugin(origin, folder, entry):
                    continue
            here = origin._replace(folder=folder or ".")
            if "path" in part.shape:
                key = next(step for step in reversed(keys) if isinstance(step, str))
                self._add_path(here, file, part, key, listed_path(here.folder, part.value))
                continue
            line, kind = file.line((*part.pointer, "command")), part.shape.get("runs")
            scripts = self._commands.read(here, line, kind, part.value) if kind else []
            if "is_hook" in part.shape:
                hooks.add(part, scripts)
        hooks.read_scripts()

    def _is_plugin(self, origin: Origin, folder: str | None, entry: dict[str, Any]) -> bool:
        """Paths from a source that is itself wrong would only repeat its fault."""
        return folder in self._tree.folders and (origin.path, str(entry["source"])) not in self._listed

    def _add_value(self, origin: Origin, file: Located, part: Part, family: Family) -> None:
        key = _label(file.body, part.pointer)
        row = ManifestValue(path=file.path, line=file.line(part.pointer), host=origin.host, family=family, key=key)
        row.folder, row.tolerated = origin.skill, part.tolerated
        row.measured = origin.host not in KNOWN["unmeasured"]
        if part.found:
            row.fits, row.found, row.wanted, row.meant = False, part.found, part.wanted, part.meant
            row.is_empty = part.value in ([], {}, "")
            spellings = [spelt(part.pointer), *([part.value] if "path" in part.shape else [])]
            row.in_listings = any((file.path, each) in self._listed for each in spellings)
        self._rows.add(row)

    def _add_path(self, origin: Origin, file: Located, part: Part, key: str, target: str) -> None:
        tree, written = self._tree, part.value
        if "://" in written or ("*" in written and not HOSTS[origin.host].get("literal_paths")):
            return
        row = ManifestPath(
            path=file.path, line=file.line(part.pointer), host=origin.host, key=key, written=written, exists=False
        )
        row.tolerated, row.in_listings = part.tolerated, (file.path, written) in self._listed
        row.inside = not climbs(target) and within(target, origin.folder)
        if row.inside:
            place = tree.locate(target)
            row.exists = None if place.kind is Kind.UNKNOWN else place.exists
            row.is_file, row.ignored = place.kind is Kind.FILE, place.exists and tree.is_ignored(place.path)
        if row.exists is False and HOSTS[origin.host].get("passes_over_missing"):
            usual = [join(origin.folder, path) for paths in HOSTS[origin.host]["parts"].values() for path in paths]
            row.spare = target in usual and any(tree.locate(path).exists for path in usual)
        if row.exists is False and not row.in_listings and (meant := tree.namesake(target, origin.folder)):
            row.meant = "./" + meant
        self._rows.add(row)


def _label(value: Any, pointer: Pointer) -> str:
    """An entry goes by its name and a path by none, so that reordering them changes nothing."""
    label = ""
    for step in pointer:
        value = value.get(step) if isinstance(step, str) else value[step]
        if isinstance(step, str):
            label += f".{step}"
        elif label == ".plugins" and isinstance(value, dict):
            label += f"[{value.get('name', step)}]"
        else:
            label += f"[{step}]" if isinstance(value, dict) else "[]"
    return label.removeprefix(".")
