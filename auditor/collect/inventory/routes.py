"""Where a skill's plugin lists it, and the symbolic links that lead to it."""

from functools import cached_property, lru_cache
from typing import Any

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.owners import Owner
from auditor.parse.knowledge import load_each
from auditor.parse.names import ancestors, join, resolve, within

# The folders of a project in which hosts look for skills.
OWN_FOLDERS = {path for host in load_each("hosts").values() for path in host["search"]["folders"] if path[0] == "."}


class Routes:
    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory

    def fields_of(self, skill: Owner) -> dict[str, Any]:
        """Those of its `skills` row."""
        return {
            "aliases": self._inventory.links_by_target.get(skill.folder, []),
            "listed_under": self.listed_under(skill),
            "listed_by": self._listed_by(skill) if skill.plugin else [],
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


@lru_cache(maxsize=1)
def routes_of(inventory: Inventory) -> Routes:
    return Routes(inventory)


@lru_cache(maxsize=1024)
def _from_the_root(plugin: str, paths: tuple[str, ...]) -> frozenset[str]:
    return frozenset(resolve(plugin, path) for path in paths)
