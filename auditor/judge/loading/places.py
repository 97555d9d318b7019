"""Where a skill lies: which hosts look there."""

import os
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from auditor.judge.context import Context
from auditor.judge.hosts.candidate import Effect
from auditor.judge.hosts.profile import Host, load_hosts
from auditor.judge.hosts.reading import passed_over
from auditor.judge.installs import installs_of
from auditor.judge.installs.delivery import Delivery
from auditor.model.tables.plugins import Plugin
from auditor.model.tables.skills import Skill
from auditor.parse.knowledge import load_knowledge
from auditor.parse.names import ancestors, basename, join, parent, relative, within


class Shelf(NamedTuple):
    """A folder of skills that some hosts read as it is. From any other, an installer copies each skill by itself."""

    folder: str
    hosts: list[str]
    # Whether it is theirs alone, as `.gemini/skills` is.
    own: bool


class Places:
    def __init__(self, context: Context) -> None:
        self._hosts = load_hosts()
        self.delivery = Delivery(context)
        self.installs = installs_of(context)
        self._own_folders = self.installs.own_folders
        self._searched = {folder for plugin in self.installs.plugins for folder in plugin.searches}
        self._passed_over = {folder for plugin in self.installs.plugins for folder in plugin.passed_over}
        self._shelves: dict[str, Shelf | None] = {}
        self._installers = [host for host in self._hosts.values() if host.installer]
        self._plugins = {plugin.root: plugin.hosts for plugin in context.facts.rows(Plugin)}
        self._portable = {plugin.root: plugin.portable for plugin in context.facts.rows(Plugin)}
        self._skills = {*(skill.folder or "." for skill in context.facts.skills), *context.facts.other_skills}
        self._whole_root = context.request.root.replace(os.sep, "/")

    def shelf(self, folder: str) -> Shelf | None:
        if folder not in self._shelves:
            self._shelves[folder] = self._find_shelf(folder)
        return self._shelves[folder]

    def _find_shelf(self, folder: str) -> Shelf | None:
        if found := self._own_folders.around(folder):
            return Shelf(found[0], self._own_folders.readers(found[1]), own=True)
        for host in self._installers:
            if folder.partition("/")[0] in host.search.folders:
                return Shelf(folder.partition("/")[0], [], own=False)
        return None

    def as_plugin(self, skill: Skill) -> tuple[str, ...]:
        """The hosts that get the skill as a part of a plugin of theirs."""
        shelf = self.shelf(skill.folder or ".") if skill.plugin else None
        return () if shelf and shelf.own else tuple(self._plugins.get(skill.plugin, ()))

    def is_plain(self, skill: Skill) -> bool:
        """Whether it lies directly in a folder called `skills`, under a name that no host minds."""
        above, _, name = (skill.folder or ".").rpartition("/")
        if name.startswith(".") or name.lower() in self._reserved or skill.placement != "top" or "." in self._skills:
            return False
        shelf = self.shelf(above)
        return skill.folder not in self._passed_over and (not shelf or shelf.folder == above)

    @cached_property
    def _reserved(self) -> set[str]:
        searches = [host.search for host in self._hosts.values()]
        return {basename(name) for search in searches for name in (*search.reserved, *search.folders)} | {
            "node_modules"
        }

    def effects(self, skill: Skill, host: Host, *, as_plugin: bool) -> list[Effect]:
        folder = skill.folder or "."
        if host.search.built_in_folder and f"/{host.search.built_in_folder}/" in f"{self._whole_root}/{skill.path}":
            return []
        if lost := self._too_deep_for_a_portable_plugin(skill, host):
            return [lost]
        # It is enough that the host finds it at one of its paths.
        paths = [folder, *(skill.aliases if host.search.linked_folders else ())]
        plugins = [each for each in self.installs.plugins_with(folder) if as_plugin and host.id in each.hosts]
        if any(folder not in each.passed_over for each in plugins):
            return []
        if searches := [(path, top) for each in plugins for path in paths if (top := each.search_around(path))]:
            return min([self._search(path, top, host) for path, top in searches], key=len)
        is_named = any(each in self._searched and each != "skills" for each in (folder, parent(folder)))
        if host.installer and folder != "." and host.search.stops_at_root_skill and "." in self._skills:
            return [Effect("nesting", "dropped", "a SKILL.md at the root hides the other skills")]
        if host.installer and (is_named or self._is_last_resort(folder, host)):
            return []
        return min(
            [list(self._effects_at(path, host)) for path in paths if path == folder or self.shelf(path)], key=len
        )

    def _too_deep_for_a_portable_plugin(self, skill: Skill, host: Host) -> Effect | None:
        folder, shelf = skill.folder or ".", join(skill.plugin or ".", "skills")
        search = host.search_under(self._portable.get(skill.plugin, ""))
        if not (search and within(folder, shelf)) or self._outer(folder, shelf):
            return None
        return passed_over(search, relative(folder, shelf), f"{shelf} of an Agent Plugins package", in_skill=False)

    def _effects_at(self, folder: str, host: Host) -> Iterator[Effect]:
        shelf = self.shelf(folder)
        if shelf and (host.id in shelf.hosts or (host.installer and shelf.folder.count("/") <= 1)):
            yield from self._search(folder, shelf.folder, host)
        elif self._outer(folder, shelf.folder if shelf else ".") and not host.search.inside_skills:
            yield Effect("nesting", "dropped", "it lies inside another skill")
        elif basename(folder).lower() in host.search.reserved:
            yield Effect("place", "dropped", f"the name {basename(folder)} is reserved")

    def _search(self, folder: str, shelf: str, host: Host) -> list[Effect]:
        effect = passed_over(host.search, relative(folder, shelf), shelf, in_skill=self._outer(folder, shelf))
        return [effect] if effect else []

    def _outer(self, folder: str, shelf: str) -> bool:
        """Whether a skill below the shelf holds this one. A plugin may be a skill and have others."""
        holders = (each for each in ancestors(folder) if each in self._skills and each not in self._plugins)
        return len(next(holders, ".")) > len(shelf)

    def _is_last_resort(self, folder: str, host: Host) -> bool:
        return folder.count("/") < host.search.last_resort_depth and host.id not in self._find_something

    @cached_property
    def _find_something(self) -> set[str]:
        """The installers that find a skill where they look first."""
        shelved = [folder for folder in self._skills if "/" not in folder or self.shelf(folder)]
        return {h.id for h in self._installers if any(not any(self._effects_at(folder, h)) for folder in shelved)}


def presumed_host() -> str:
    """The one that must be taken as served where nothing shows any."""
    host: str = load_knowledge("knowledge/installed")["presumed_host"]
    return host
