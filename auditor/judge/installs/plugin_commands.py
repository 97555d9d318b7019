"""The commands that add a marketplace, install a plugin by its name, or load one from a folder."""

import re
from collections import defaultdict
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

from auditor.judge.hosts.profile import load_hosts
from auditor.judge.installs.install import Install
from auditor.judge.installs.outcomes import (
    UNKNOWN_SOURCE,
    fails,
    form_of,
    loads_nothing,
    respelt,
    unknown,
    with_moved_path,
    works,
)
from auditor.judge.installs.plugins import Plugins
from auditor.judge.installs.skills import Skills
from auditor.model.errors import closest
from auditor.model.tables.routes import InstallCommand, Marketplace, PluginRoute
from auditor.parse.knowledge import load_each, load_knowledge
from auditor.parse.names import basename, join, parent

_OPTION = "it has an option or a word that was not measured"


class PluginCommands:
    def __init__(self, commands: list[InstallCommand], skills: Skills, plugins: Plugins) -> None:
        self._skills, self._plugins = skills, plugins
        self._adds = [row for row in commands if row.does == "add_marketplace" and row.operands]
        self._entries: dict[tuple[str, str], dict[str, PluginRoute]] = defaultdict(dict)
        for row in plugins.rows:
            if row.listed:
                self._entries[row.host, row.path].setdefault(row.name, row)

    def add_marketplace(self, row: InstallCommand) -> Install | None:
        if row.source != "this":
            return unknown(row, UNKNOWN_SOURCE) if row.source == "unknown" else None
        form, host, word = form_of(row), load_hosts()[row.hosts[0]], row.operands[0]
        address = row.repository or next((add.repository for add in self._adds if add.source == "this"), "")
        right = f"{self._verb(row, 'add_marketplace')} {address or './' + row.operands[-1].lstrip('./~')}"
        if form.refused:
            return fails(row, "subcommand", form.refused, right)
        if not re.fullmatch(form.sources, word):
            is_there = self._marketplace(row.hosts[0], "." if row.repository else row.target)
            right = right if row.repository or len(row.operands) == 1 else respelt(row, word, "").replace("  ", " ")
            return fails(row, "format", f"{host.title} does not take {word} as a source", right if is_there else "")
        if "unknown" in row.options or row.operands[1:] or (row.repository and row.target != "."):
            return unknown(row, _OPTION)
        if not (marketplace := self._marketplace(row.hosts[0], row.target)):
            wanted = join(row.target, _own_marketplace(host.id))
            has_one = row.target != "." and self._marketplace(row.hosts[0], ".")
            instead = respelt(row, word, word.rstrip("/").removesuffix(row.target).rstrip("/")) if has_one else ""
            return fails(row, "no marketplace", f"there is no {wanted}", instead if instead != row.command else "")
        if marketplace.refusal:
            reason = f"{marketplace.path}: {marketplace.refusal}"
            return fails(row, "manifest", reason, cause=self._cause(marketplace, marketplace))
        return works(row)

    def install_plugin(self, row: InstallCommand) -> Install | None:
        form, host = form_of(row), row.hosts[0]
        if row.target or re.match(r"[.~$@]|[^@]*[/\\]|git@[\w.-]+:", row.operands[0]):
            return self.load_plugin(row) if form.takes_folders else self._by_path(row)
        name, _, market = row.operands[0].partition("@")
        market = market or "".join(row.options.get("marketplace", ()))
        marketplace = self._marketplace_called(row, market)
        entry = self._entries[host, marketplace.path].get(name) if marketplace else None
        own = entry or self._own_plugin(host, name)
        gives = self._plugins.install(own) if own else None
        if self._may_be_elsewhere(row, market, is_here=bool(marketplace)) and not (entry and market):
            if own and "/" in market:
                return fails(row, "address", "the `@` takes a marketplace's name, not its address", gives=gives)
            return unknown(row, "its marketplace lies elsewhere", gives) if own else None
        if not own and not self._is_about_this(row, name, market, marketplace):
            # Skills without a manifest may be made a plugin of by another repository's marketplace.
            return None if row.certain and self._plugins.rows else unknown(row, UNKNOWN_SOURCE)
        if form.refused:
            return fails(row, "subcommand", form.refused, self._working_command(row, own), gives)
        if "unknown" in row.options:
            return unknown(row, _OPTION, gives)
        if not market and not form.searches_marketplaces:
            return fails(
                row, "bare name", "the plugin's name needs its marketplace's", self._working_command(row, own), gives
            )
        if entry and marketplace:
            return self._of_plugin(row, entry, marketplace)
        return self._unlisted(row, name, market, marketplace, own)

    def _unlisted(
        self, row: InstallCommand, name: str, market: str, marketplace: Marketplace | None, own: PluginRoute | None
    ) -> Install:
        host, gives = row.hosts[0], self._plugins.install(own) if own else None
        at_root, add = self._marketplace(host, "."), self._last_add(row)
        added = self.add_marketplace(add) if add and add.source == "this" else None
        if added and added.route.cause and (not at_root or at_root.refusal):
            return fails(row, "", "its marketplace cannot be added", gives=gives, cause=added.route.cause)
        if at_root and at_root.refusal and not at_root.borrowed:
            return fails(row, "", f"{at_root.path}: {at_root.refusal}", gives=gives, cause=at_root.path)
        if marketplace:
            names = self._entries[host, marketplace.path]
            same = next((each for each in names.values() if own and each.root == own.root), None)
            near = same or names.get(closest(name, list(names), 0.8)) or self._of_page(row) or own
            instead = self._working_command(row, near) if near or len(names) == 1 else ""
            reason = f"the marketplace {marketplace.name} has no plugin {name}"
            return fails(row, f"unlisted {instead or name}", reason, instead, gives)
        if at_root:
            listed = own if own and own.listed else self._of_page(row) or own
            reason = f"the marketplace is called {at_root.name}, not {market}"
            return fails(row, f"marketplace {market}", reason, self._working_command(row, listed), gives)
        if row.repository:
            return fails(row, "no marketplace", f"there is no {_own_marketplace(host)}", gives=gives)
        return unknown(row, "its marketplace lies elsewhere", gives)

    def _by_path(self, row: InstallCommand) -> Install | None:
        if row.source != "this":
            return unknown(row, UNKNOWN_SOURCE) if row.source == "unknown" else None
        host, form = row.hosts[0], form_of(row)
        own = self._at(host, row.target) or self._own_plugin(host, basename(row.target))
        if "unknown" in row.options and not form.refused:
            return unknown(row, _OPTION)
        reason = (
            form.refused or f"{load_hosts()[host].title} installs a plugin by its name, not by a path or an address"
        )
        gives = self._plugins.install(own) if own else None
        return fails(row, "subcommand" if form.refused else "path", reason, self._working_command(row, own), gives)

    def load_plugin(self, row: InstallCommand) -> Install | None:
        if row.source != "this":
            return unknown(row, UNKNOWN_SOURCE) if row.source == "unknown" else None
        form, host, word = form_of(row), load_hosts()[row.hosts[0]], row.operands[0]
        own = self._at(host.id, row.target, listed=False)
        gives = self._plugins.install(own) if own else None
        if "unknown" in row.options and not form.ignores_options:
            return unknown(row, _OPTION, gives)
        if not re.fullmatch(form.sources, word) and row.repository:
            instead = respelt(row, word, f"https://github.com/{word}") if own and row.target == "." else ""
            return fails(row, "format", f"{host.title} does not take {word} as a source", instead, gives)
        if not row.exists:
            instead = with_moved_path(row)
            return fails(row, f"missing {row.target}", f"there is no {row.target}", instead)
        if own:
            install = self._of_plugin(row, own)
            install.in_place = form.in_place
            return install
        if not form.needs_manifest:
            listed = self._at(host.id, row.target)
            return unknown(row, f"{row.target} has no manifest", self._plugins.install(listed) if listed else None)
        reason = f"there is no {join(row.target, load_knowledge('knowledge/plugins')['manifests'][host.id])}"
        return fails(row, "no manifest", reason, self._working_command(row, self._at(host.id, row.target)))

    def _of_plugin(self, row: InstallCommand, plugin: PluginRoute, marketplace: Marketplace | None = None) -> Install:
        gives = self._plugins.install(plugin)
        if plugin.refusal:
            end = loads_nothing if plugin.inert else fails
            install = end(row, "manifest", gives.route.reason, gives=gives, cause=self._cause(plugin, marketplace))
            # Whatever is in doubt about the command, the plugin is not delivered.
            install.route = install.route._replace(cause=install.route.cause or plugin.refusal_path)
            return install
        needed = self._dependencies(plugin)
        try:
            TopologicalSorter({each.name: each.needs for each in (plugin, *needed)}).prepare()
        except CycleError as error:
            reason = f"the dependencies form a cycle: {' needs '.join(reversed(error.args[1]))}"
            return fails(row, reason, reason, gives=gives)
        install = works(row, gives) if plugin.root else unknown(row, gives.route.reason, gives)
        install.brings = [self._plugins.install(each) for each in needed]
        return install

    def _dependencies(self, plugin: PluginRoute) -> list[PluginRoute]:
        """The plugins of its marketplace that it needs, directly or through one another."""
        entries, found = self._entries[plugin.host, plugin.path], [plugin]
        for each in found:
            found += [entries[name] for name in each.needs if name in entries and entries[name] not in found]
        return found[1:]

    @staticmethod
    def _cause(refused: PluginRoute | Marketplace, marketplace: Marketplace | None) -> str:
        """A file is not at fault for what another host makes of it, nor if it is a marketplace below the root."""
        is_nested = marketplace and marketplace.root != "." and refused.refusal_path == marketplace.path
        return "" if refused.borrowed or is_nested else refused.refusal_path

    def _marketplace(self, host: str, root: str) -> Marketplace | None:
        found = [each for each in self._plugins.marketplaces if (each.host, each.root) == (host, root)]
        order = load_each("hosts")[host]["plugins"].get("reads_marketplaces", ())
        return next((each for place in order for each in found if each.path == join(root, place)), None)

    def _marketplace_called(self, row: InstallCommand, name: str) -> Marketplace | None:
        host, add = row.hosts[0], self._last_add(row)
        roots = [add.target if add else ".", ".", *(each.root for each in self._plugins.marketplaces if name)]
        found = (self._marketplace(host, root) for root in dict.fromkeys(roots))
        return next((each for each in found if each and name in ("", each.name)), None)

    def _last_add(self, row: InstallCommand) -> InstallCommand | None:
        adds = (add for add in reversed(self._adds) if (add.path, add.hosts) == (row.path, row.hosts))
        return next((add for add in adds if (add.line or 0) <= (row.line or 0)), None)

    def _may_be_elsewhere(self, row: InstallCommand, market: str, *, is_here: bool) -> bool:
        """A repository's name says little of its marketplace's, so any that the page adds may be the one."""
        if not is_here and re.fullmatch(load_hosts()[row.hosts[0]].install.makers_marketplaces, market):
            return True
        others = [add for add in self._adds if add.source == "other" or (add.repository and add.source != "this")]
        if not market:
            return self._last_add(row) in others
        others = [add for add in others if add.hosts == row.hosts or not is_here]
        last = self._last_add(row)
        offers_itself = any(add.source == "this" for add in self._adds)
        pages: tuple[str, ...] = (row.path,) if offers_itself else (row.path, "README.md")
        pages = () if last and last.source == "this" and market.lower() in self._addresses else pages
        return any(add.path in pages or basename(add.repository) in market.lower() for add in others)

    def _is_about_this(self, row: InstallCommand, name: str, market: str, marketplace: Marketplace | None) -> bool:
        """For a plugin that is not here. It may be one that the repository's own plugins build on."""
        add = self._last_add(row)
        if market:
            return bool(marketplace or row.repository) or market.lower() in self._addresses
        is_next = add and add.source == "this" and (row.line or 0) - (add.line or 0) <= 6
        folders = {basename(parent(row.path)), *map(basename, self._skills.folders)}
        return bool(is_next) or name.lower() in self._addresses or (name in folders and bool(marketplace))

    @cached_property
    def _addresses(self) -> set[str]:
        """What a marketplace is wrongly called after."""
        ours = [add.repository for add in self._adds if add.source == "this" and add.repository]
        return {name for each in ours for name in (each, each.replace("/", "-"), *each.split("/"))}

    def _own_plugin(self, host: str, name: str) -> PluginRoute | None:
        rows = (row for row in self._plugins.rows if row.host == host)
        named = [row for row in rows if name in (row.name, row.prefix, basename(row.root))]
        return min(named, key=lambda row: (not row.listed, row.name != name), default=None)

    def _of_page(self, row: InstallCommand) -> PluginRoute | None:
        """The listed plugin whose own page has the command."""
        plugin = self._at(row.hosts[0], parent(row.path))
        return plugin if plugin and plugin.listed else None

    def for_folder(self, row: InstallCommand, root: str) -> str:
        """The command that installs the plugin which another command copies."""
        plugin = self._at(row.hosts[0], root)
        return self._working_command(row, plugin) if plugin else ""

    def _at(self, host: str, root: str, *, listed: bool = True) -> PluginRoute | None:
        rows = [
            row for row in self._plugins.rows if (row.host, row.root) == (host, root) and (listed or not row.listed)
        ]
        return min(rows, key=lambda row: not row.listed, default=None)

    def _working_command(self, row: InstallCommand, plugin: PluginRoute | None) -> str:
        """The command that gets a plugin: from the marketplace at the root, or else from a clone."""
        host = row.hosts[0]
        marketplace = self._marketplace(host, ".")
        entries = self._entries[host, marketplace.path] if marketplace else {}
        plugin = plugin or (next(iter(entries.values())) if len(entries) == 1 else None)
        if marketplace and (plugin is None or plugin.name in entries):
            return f"{self._verb(row, 'install_plugin')} {plugin.name if plugin else 'NAME'}@{marketplace.name}"
        if not plugin or not plugin.root or plugin.refusal or not (verb := self._verb(row, "load_plugin")):
            return ""
        return f"{verb} {'.' if plugin.root == '.' else './' + plugin.root}"

    @staticmethod
    def _verb(row: InstallCommand, does: str) -> str:
        forms = load_hosts()[row.hosts[0]].install.commands.values()
        spellings = next((form.written for form in forms if form.does == does and form.written), [""])
        return spellings[-1 if row.words[0].startswith("/") else 0]


def _own_marketplace(host: str) -> str:
    places = load_knowledge("knowledge/plugins")["marketplaces"]
    return str(next(at for at in load_each("hosts")[host]["plugins"]["reads_marketplaces"] if places.get(at) == host))
