"""The ways by which a skill reaches its users: a plugin, a folder that installers search, a link, or the README."""

import re
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import Any

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.owners import Owner
from auditor.parse.knowledge import load_each
from auditor.parse.names import ancestors, basename, join, lineage, parent, resolve, within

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
        return any(each in self._inventory.links_by_target or each in self._addressed for each in groups)

    @cached_property
    def _addressed(self) -> set[str]:
        """The ends of the README's addresses and paths from elsewhere. A link is for readers, and installs nothing."""
        paths = re.findall(r"(?:(?<![(\"])https?://|~/)([\w./-]+)", self._inventory.readme.decode())
        return {end for path in paths for end in _ends(path) if "/" in end}

    @cached_property
    def _in_readme(self) -> set[str]:
        """Each word and path of the README, also as the end of a longer one."""
        return {end for path in re.findall(r"[\w./-]+", self._inventory.readme.decode()) for end in _ends(path)}

    def _is_spare(self, skill: Owner) -> bool:
        folder, names = skill.folder, skill.folder.split("/")
        in_own_folder = any(f"/{own}/" in f"/{folder}" for own in OWN_FOLDERS)
        is_searched = len(names) == 1 or names[0] == "skills" or (skill.hidden and "skills" in names) or in_own_folder
        if is_searched or self.listed_under(skill) or parent(folder) in self._groups_in_plugins:
            return False
        if any(path in self._inventory.links_by_target for path in lineage(skill.entry) if path != "."):
            return False
        if self._is_group_offered(folder) or {folder, parent(folder)} & self._in_readme:
            return False
        if any(map(self.listed_under, self._inventory.by_name[names[-1]])):
            return True
        if "skills" in names or skill.plugin not in ("", ".") or names[-1] in self._in_readme:
            return False
        return skill.hidden or bool(self._groups_in_plugins)

    @cached_property
    def _groups_in_plugins(self) -> set[str]:
        """The folders from which plugins load skills."""
        return {parent(folder) for folder, skill in self._inventory.skills.items() if self.listed_under(skill)}


@lru_cache(maxsize=2)  # both sides of a comparison
def routes_of(inventory: Inventory) -> Routes:
    return Routes(inventory)


@lru_cache(maxsize=1024)
def _from_the_root(plugin: str, paths: tuple[str, ...]) -> frozenset[str]:
    return frozenset(resolve(plugin, path) for path in paths)


def _ends(path: str) -> list[str]:
    names = path.rstrip("/.").split("/")
    return ["/".join(names[start:]) for start in range(len(names))]
