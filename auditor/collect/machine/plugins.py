"""The plugins that a host has, whether each is on, and the folders that it reads in each."""

import os
import re
from collections.abc import Iterator

from msgspec.structs import replace

from auditor.collect.inventory.plugins import HOSTS, MANIFESTS, PORTABLE
from auditor.collect.machine.marketplaces import Listed, Marketplaces, Table, has_other_content
from auditor.collect.machine.start import Start, is_projects
from auditor.collect.routes.part_places import heeded_entry, named_pages, page_declarations, paths_in, skill_folders
from auditor.collect.routes.refusals import refusal_of_manifest
from auditor.model.installed import FoundPlugin, Offer
from auditor.model.machine import Folder, Plugins
from auditor.parse.names import climbs, from_disk, to_disk
from auditor.parse.secrets import redact
from auditor.parse.versions import version_order

# A plugin, its folder, and its place in a marketplace.
Located = tuple[FoundPlugin, str, Listed]


class PluginSearch:
    def __init__(self, start: Start, host: str, plugins: Plugins) -> None:
        self._start, self._host, self._plugins = start, host, plugins
        self._markets = Marketplaces(start, host, plugins)
        self._enabled = {each.subject: each for each in start.settings(plugins.enabled)}

    def __iter__(self) -> Iterator[tuple[FoundPlugin, list[Folder]]]:
        for plugin, folder, listed in (*self._installed(), *self._in_folders()):
            plugin.folder = folder and from_disk(os.path.realpath(folder))
            plugin.refusal = self._refusal(folder) if folder and self._plugins.checks_manifest else ""
            yield plugin, list(self._parts(folder, listed)) if folder else []

    def _installed(self) -> Iterator[Located]:
        records = self._records()
        for id in sorted(filter(None, {*self._enabled, *records})):
            name, _, market = id.partition("@")
            if market and market == self._plugins.folders_market:
                continue
            record, listed = records.get(id, {}), self._markets.find(market, name)
            places = [listed.folder] if market in self._markets.in_place else []
            places += [self._start.absolute(record["folder"])] if record.get("folder") else []
            folder = next(filter(os.path.isdir, [*places, *self._copies(name, market)]), "")
            plugin = FoundPlugin(name=name, marketplace=market, scope=record.get("scope", "user"))
            plugin.off = self._turned_off(id) if id in self._enabled else "no setting enables it"
            if folder:
                plugin.version = _version(self._manifest(folder)) or record.get("version", "")
                plugin.offer = self._offer(folder, market, listed, record.get("commit")) if listed.entry else None
            yield plugin, folder, listed

    def _turned_off(self, id: str) -> str:
        setting = self._enabled.get(id)
        return str(setting) if setting and setting.value == "false" else ""

    def _records(self) -> dict[str, dict[str, str]]:
        records: dict[str, dict[str, str]] = {}
        if lookup := self._plugins.recorded:
            for field, key in lookup.fields.items():
                for id, value in self._start.values(replace(lookup, key=f"{lookup.key}.{key}")).items():
                    records.setdefault(id, {})[field] = value
        return records

    def _offer(self, folder: str, market: str, listed: Listed, commit: str | None) -> Offer:
        offer = Offer(version=_version(listed.entry), refreshed=self._markets.refreshed(market))
        source = listed.entry.get("source")
        if listed.folder:
            offer.folder = from_disk(os.path.realpath(listed.folder))
            offer.version = _version(self._manifest(listed.folder)) or offer.version
            offer.differs = listed.folder != folder and has_other_content(self._start.disk, folder, listed.folder)
        elif commit and isinstance(source, dict) and source.get("sha") == commit:
            offer.differs = False
        return offer

    def _copies(self, name: str, market: str) -> Iterator[str]:
        for template in self._plugins.copies:
            for path in self._start.paths(template.replace("{name}", name).replace("{market}", market)):
                if not path.endswith("*"):
                    yield path
                elif os.path.isdir(path[:-1]):
                    versions = sorted(self._start.disk.entries(path[:-1]), key=version_order, reverse=True)
                    yield from (path[:-1] + version for version in versions)

    def _in_folders(self) -> Iterator[Located]:
        start, plugins = self._start, self._plugins
        for template in plugins.folders:
            for each in (each for top in start.paths(template) for each in start.disk.entries(top).values()):
                record = start.document(f"{each.path}/{plugins.link_record}") if plugins.link_record else {}
                folder = str(record.get("source")) if record.get("type") == "link" else each.path
                if self._manifest_name(folder):
                    manifest = self._manifest(folder)
                    name, market = str(manifest.get("name") or from_disk(each.name)), plugins.folders_market
                    plugin = FoundPlugin(name=name, marketplace=market, version=_version(manifest))
                    plugin.off = self._turned_off(plugin.id) or self._turned_off_here(name)
                    plugin.needs_trust = is_projects(template) and start.awaits_trust("plugins")
                    yield plugin, folder, Listed({})

    def _turned_off_here(self, name: str) -> str:
        rules = (each for each in self._start.settings(self._plugins.off_in) if each.subject == name)
        own = [each for each in rules if covers(each.value.removeprefix("!"), self._start.here)]
        return str(own[-1]) if own and own[-1].value.startswith("!") else ""

    def _manifest_name(self, folder: str) -> str:
        names = (MANIFESTS[self._host], *HOSTS[self._host].get("also_reads", ()))
        return next((name for name in names if os.path.isfile(f"{folder}/{name}")), "")

    def _manifest(self, folder: str) -> Table:
        name = self._manifest_name(folder)
        return self._start.document(f"{folder}/{name}") if name else {}

    def _refusal(self, folder: str) -> str:
        name = self._manifest_name(folder)
        is_in_hosts_format = name and name != PORTABLE["manifest"]
        return redact(refusal_of_manifest(f"{folder}/{name}", self._host)) if is_in_hosts_format else ""

    def _parts(self, folder: str, listed: Listed) -> Iterator[Folder]:
        def on_disk(inner: str) -> str:
            return os.path.normpath(os.path.join(folder, to_disk(inner)))

        def present(paths: list[str]) -> list[str]:
            return [on_disk(path) for path in paths if not climbs(path) and os.path.lexists(on_disk(path))]

        host, plugins, name, manifest = self._host, self._plugins, self._manifest_name(folder), self._manifest(folder)
        entry = heeded_entry(host, listed.entry, has_manifest=bool(name))
        is_whole = listed.is_whole_marketplace
        skills = skill_folders(
            host, ".", manifest, entry, is_whole_marketplace=is_whole, exists=lambda path: bool(present([path]))
        )
        yield from (Folder(path=path, search=plugins.search_under.get(name, {})) for path in present(skills))
        yield from (Folder(path=path) for path in present(plugins.generated))
        if plugins.command_search is not None:
            for value in page_declarations(host, "commands", manifest, entry):
                for path in present(paths_in(".", value)):
                    yield Folder(path=path, holds="commands", search=plugins.command_search)
                for command, file in named_pages(".", value):
                    for path in present([file] if file else []):
                        yield Folder(path=path, holds="commands", name=command)


def covers(pattern: str, folder: str) -> bool:
    """Whether a pattern such as `/home/ada/*` matches a folder. On Windows it is written `/C:/Users/ada/*`."""
    written = "/" + folder.replace("\\", "/").strip("/")
    return bool(re.fullmatch(".*".join(map(re.escape, pattern.split("*"))), written.rstrip("/") + "/"))


def _version(declaration: Table) -> str:
    version = declaration.get("version")
    return version if isinstance(version, str) else ""
