"""The plugins that a host has, whether each is on, and the folders that it reads in each."""

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any

from msgspec.structs import replace

from auditor.collect.inventory.owners import ENTRY
from auditor.collect.machine.disk import lies_in
from auditor.collect.machine.start import Start, is_projects
from auditor.model.installed import FoundPlugin
from auditor.model.machine import Folder, Plugins
from auditor.parse.names import from_disk, to_disk

Table = dict[str, Any]


class PluginSearch:
    def __init__(self, start: Start, plugins: Plugins) -> None:
        self._start, self._plugins = start, plugins

    def __iter__(self) -> Iterator[tuple[FoundPlugin, list[Folder]]]:
        for plugin, folder, entry in (*self._installed(), *self._in_folders()):
            plugin.folder = folder and from_disk(os.path.realpath(folder))
            yield plugin, list(self._parts(folder, entry)) if folder else []

    def _installed(self) -> Iterator[tuple[FoundPlugin, str, Table]]:
        start, plugins = self._start, self._plugins
        enabled = {each.subject: each for each in start.settings(plugins.enabled)}
        recorded, in_place, markets = (
            {each.subject: start.absolute(each.value) for each in start.settings(lookup)}
            for lookup in (plugins.recorded, plugins.in_place, plugins.marketplaces)
        )
        for id in sorted(filter(None, {*enabled, *recorded})):
            name, _, market = id.partition("@")
            entry, source = self._entry((markets | in_place).get(market), name)
            places = [source if market in in_place else "", recorded.get(id, ""), *self._copies(name, market)]
            off = "no setting enables it" if id not in enabled else str(enabled[id]) * (enabled[id].value == "false")
            yield FoundPlugin(name, "", off), next(filter(os.path.isdir, places), ""), entry

    def _entry(self, market: str | None, name: str) -> tuple[Table, str]:
        """A plugin's entry in its marketplace, and its folder if that is there too."""
        for file in self._plugins.catalogues if market else ():
            entries = self._start.document(f"{market}/{file}").get("plugins")
            for entry in entries if isinstance(entries, list) else ():
                if isinstance(entry, dict) and entry.get("name") == name:
                    source = entry.get("source")
                    return entry, os.path.normpath(f"{market}/{source}") if isinstance(source, str) else ""
        return {}, ""

    def _copies(self, name: str, market: str) -> Iterator[str]:
        for template in self._plugins.copies:
            for path in self._start.paths(template.replace("{name}", name).replace("{market}", market)):
                if not path.endswith("*"):
                    yield path
                elif os.path.isdir(path[:-1]):
                    versions = sorted(self._start.disk.entries(path[:-1]), key=_version, reverse=True)
                    yield from (path[:-1] + version for version in versions)

    def _in_folders(self) -> Iterator[tuple[FoundPlugin, str, Table]]:
        start, plugins = self._start, self._plugins
        patterns = start.settings(plugins.off_in)
        for template in plugins.folders:
            for each in (each for top in start.paths(template) for each in start.disk.entries(top).values()):
                record = start.document(f"{each.path}/{plugins.link_record}") if plugins.link_record else {}
                folder = str(record.get("source")) if record.get("type") == "link" else each.path
                if manifest := self._manifest(folder):
                    name = str(start.document(f"{folder}/{manifest}").get("name") or from_disk(each.name))
                    own = [
                        p for p in patterns if p.subject == name and fnmatchcase(f"{start.here}/", p.value.lstrip("!"))
                    ]
                    off = str(own[-1]) if own and own[-1].value.startswith("!") else ""
                    yield (
                        FoundPlugin(name, "", off, is_projects(template) and start.awaits_trust("plugins")),
                        folder,
                        {},
                    )

    def _manifest(self, folder: str) -> str:
        return next((name for name in self._plugins.manifests if os.path.isfile(f"{folder}/{name}")), "")

    def _parts(self, folder: str, entry: Table) -> Iterator[Folder]:
        plugins, manifest = self._plugins, self._manifest(folder)
        declarations = [self._start.document(f"{folder}/{manifest}") if manifest else {}]
        declarations += [entry] * plugins.entry_names_skills
        skills, usual = _named(folder, declarations, "skills"), os.path.join(folder, "skills")
        # To pick some of the usual folder's skills leaves the rest out.
        if not skills or (plugins.adds_skills and not any(lies_in(path, usual) for path in skills)):
            is_skill = plugins.may_be_a_skill and os.path.isfile(f"{folder}/{ENTRY}") and not os.path.isdir(usual)
            skills.insert(0, folder if is_skill else usual)
        yield from (Folder(path=path, search=plugins.search_under.get(manifest, {})) for path in skills)
        for part in plugins.parts:
            named = _named(folder, declarations, part.holds) if part.holds == "commands" else []
            yield from (replace(part, path=path) for path in named or [os.path.join(folder, part.path)])


def _named(folder: str, declarations: list[Table], key: str) -> list[str]:
    values = [each.get(key) for each in declarations]
    written = [path for value in values for path in (value if isinstance(value, list) else [value])]
    paths = [os.path.normpath(os.path.join(folder, to_disk(path))) for path in written if isinstance(path, str)]
    return [path for path in paths if lies_in(path, folder) and os.path.exists(path)]


def _version(name: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", name)]
