"""The ways by which a skill reaches its users: a plugin, a folder that installers search, a link, or the README."""

import re
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import Any

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.owners import Owner
from auditor.parse.names import ancestors, basename, join, parent, resolve, within


class Routes:
    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory

    def fields_of(self, skill: Owner) -> dict[str, Any]:
        """Those of its `skills` row."""
        return {
            "aliases": self._inventory.links_by_target.get(skill.folder, []),
            "listed_under": self.listed_under(skill),
            "listed_by": self._listed_by(skill) if skill.plugin else [],
            "group_offered": self._is_group_offered(skill.folder),
            "spare": self._is_spare(self._inventory.skills[skill.unit]),
            "asked_for": self._inventory.is_named(skill.folder),
        }

    def listed_under(self, skill: Owner) -> str:
        places = self._places.get(skill.plugin, ())
        return next((folder for folder in (skill.folder, *ancestors(skill.folder)) if folder in places), "")

    @cached_property
    def _places(self) -> dict[str, set[str]]:
        """Where each plugin tells hosts to find skills."""
        places = {}
        for folder, plugin in self._inventory.plugins.items():
            listed, usual = set(plugin.listed("skills")), join(folder, "skills")
            # If one manifest picks skills and another names their folder, the rest were left out on purpose.
            named = listed.difference(*map(ancestors, listed))
            # To name groups in the usual folder, or a folder around it, adds to it. To pick skills leaves the rest out.
            has_groups = all(within(path, usual) and path not in self._inventory.skills for path in named)
            adds = not named or not named.isdisjoint(ancestors(usual)) or (has_groups and plugin.manifests)
            places[folder] = {*named, usual} if adds else named
        return places

    def _listed_by(self, skill: Owner) -> list[str]:
        declarations = self._inventory.plugins[skill.plugin].declarations
        picks = [(str(each.get("name")), each["skills"]) for each in declarations if "skills" in each]
        if len({name for name, _ in picks}) < 2:
            return []
        around = [skill.folder, *ancestors(skill.folder)]
        lists = ((name, tuple(map(str, paths if isinstance(paths, list) else [paths]))) for name, paths in picks)
        return sorted({name for name, paths in lists if not _from_the_root(skill.plugin, paths).isdisjoint(around)})

    def _is_group_offered(self, folder: str) -> bool:
        groups = takewhile(lambda above: basename(above) not in ("skills", "."), ancestors(folder))
        return any(
            each in self._inventory.links_by_target or ("/" in each and each in self._in_readme) for each in groups
        )

    @cached_property
    def _in_readme(self) -> set[str]:
        """Each path that the README gives, also as the end of a longer one such as an address."""
        paths = (word.rstrip("/.").split("/") for word in re.findall(r"[\w./-]+", self._inventory.readme.decode()))
        return {"/".join(names[start:]) for names in paths for start in range(len(names))}

    def _is_spare(self, skill: Owner) -> bool:
        names = skill.folder.split("/")
        is_searched = len(names) == 1 or names[0] == "skills" or (skill.hidden and "skills" in names)
        if is_searched or self.listed_under(skill) or parent(skill.folder) in self._groups_in_plugins:
            return False
        if skill.folder in self._inventory.links_by_target or self._is_group_offered(skill.folder):
            return False
        if any(map(self.listed_under, self._inventory.by_name[basename(skill.folder)])):
            return True
        if "skills" in names or skill.plugin not in ("", ".") or {skill.folder, parent(skill.folder)} & self._in_readme:
            return False
        return skill.hidden or bool(self._groups_in_plugins)

    @cached_property
    def _groups_in_plugins(self) -> set[str]:
        """The folders from which plugins load skills."""
        return {parent(folder) for folder, skill in self._inventory.skills.items() if self.listed_under(skill)}


@lru_cache(maxsize=1)
def routes_of(inventory: Inventory) -> Routes:
    return Routes(inventory)


@lru_cache(maxsize=1024)
def _from_the_root(plugin: str, paths: tuple[str, ...]) -> frozenset[str]:
    return frozenset(resolve(plugin, path) for path in paths)
