"""Whether an address or a path in a README means this repository, and what in it."""

import os
import posixpath
import re
from collections.abc import Collection, Iterator, Mapping
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import chain
from typing import Literal, NamedTuple

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.plugins import read_object
from auditor.parse.addresses import parse_address
from auditor.parse.knowledge import load_knowledge
from auditor.parse.names import ancestors, basename, climbs, from_bytes, join, parent, resolve
from auditor.system import git
from auditor.system.tree import Kind

KNOWN = load_knowledge("knowledge/routes")
Source = Literal["this", "other", "unknown"]


def is_placeholder(word: str) -> bool:
    return bool(re.fullmatch(KNOWN["placeholder"], word))


def as_typed(word: str) -> str:
    """A path with `/` between its steps, `~` for the home and `.` for the working folder."""
    path = re.sub(r"\$\{\w+:-((?:[^{}]|\{\w+\})+)\}", r"\1", word).replace("\\", "/")
    path = re.sub(rf"^(?:{KNOWN['home']})(?=/|$)", "~", path.removeprefix("file://"))
    return re.sub(rf"^(?:{KNOWN['here']})(?=/|$)", ".", path)


class Meant(NamedTuple):
    """What a word stands for."""

    source: Source
    # From the root, as it is written. It may hold wildcards.
    target: str = ""
    # The files and folders that it comes to.
    paths: tuple[str, ...] = ()
    certain: bool = True


class Checkout:
    def __init__(self, inventory: Inventory) -> None:
        self._inventory, self._tree = inventory, inventory.tree
        # Addresses that only the names in the commands show to be its own, each with whether that is beyond doubt.
        self.learnt: dict[str, bool] = {}

    @cached_property
    def stated(self) -> set[str]:
        """Its `owner/name`, by `origin` and by the manifests at its root. A plugin below may be another's copy."""
        inventory, tree = self._inventory, self._tree
        paths = [*KNOWN["package_files"], *(path for path, (_, root) in inventory.marketplaces.items() if root == ".")]
        paths += inventory.plugins["."].manifests.values() if "." in inventory.plugins else ()
        values = [read_object(tree, path).get("repository") for path in paths if tree.locate(path).kind is Kind.FILE]
        written = [each.get("url") if isinstance(each, dict) else each for each in values]
        if os.path.lexists(os.path.join(tree.root, ".git")):
            written.append(from_bytes(git.ask(tree.root, "config", "--local", "remote.origin.url") or b"").strip())
        addresses = (parse_address(each) for each in written if isinstance(each, str))
        return {each.repository for each in addresses if each and each.path == "."}

    def has_name(self, name: str) -> bool:
        """Whether a skill, a plugin or a marketplace is called so, however much that looks like a placeholder."""
        return name in self._named or name in self._marketplace_names or name in self._plugin_names

    def moved(self, target: str) -> str:
        """The plugin, skill or folder of skills that a missing path probably meant."""
        groups = (folder for folder in sorted(self._inventory.parents) if basename(folder) == basename(target))
        return min([*self._named.get(basename(target), ()), *groups], key=len, default="")

    def source_of(self, repository: str) -> Source:
        if repository in self.stated or repository in self.learnt:
            return "this"
        return "other" if self.stated and not any(map(is_placeholder, repository.split("/"))) else "unknown"

    def may_be(self, repository: str) -> bool:
        """Whether it can be a former name, or the original of a fork."""
        owner, name = repository.split("/")
        return not self.stated or any(each.startswith(f"{owner}/") or basename(each) == name for each in self.stated)

    def remote(self, repository: str, path: str, branch: str) -> Meant:
        if (source := self.source_of(repository)) != "this":
            return Meant(source)
        is_sure = self.learnt.get(repository, True) and branch in ("", *KNOWN["main_branches"])
        meant = self._at(posixpath.normpath(path))
        return meant._replace(certain=meant.certain and is_sure)

    def local(self, path: str, starts: list[str], clones: Mapping[str, Source], wanted: Collection[str] = ()) -> Meant:
        """`starts` are the folders in which it may be typed. Of several readings, one that is `wanted` wins."""
        if clones.get(_clone_in(path, clones)) == "other":
            return Meant("other")
        readings = [self._at(each) for each in self._readings(posixpath.normpath(path), starts, clones)]
        there = [each for each in readings if each.paths]
        if clones.get(_clone_in(path, clones)) == "unknown":
            readings = there  # what is not here may well be in that clone
        missing = (each for each in readings if self._holds_parts(parent(each.target)) or self._is_stale(path, each))
        return next(chain((each for each in there if each.target in wanted), there, missing), Meant("unknown"))

    def _readings(self, path: str, starts: list[str], clones: Mapping[str, Source]) -> Iterator[str]:
        steps = path.split("/")
        if clone := _clone_in(path, clones):
            yield path[len(clone) + 1 :] or "."
        if not path.startswith(("/", "~", "$", "<")):
            yield from (each for start in starts if not climbs(each := resolve(start, path)))
        for at, step in enumerate(steps):
            if step.lower() in self._folder_names or (clone == "" and clones.get(step) == "this"):
                yield "/".join(steps[at + 1 :]) or "."
            if step.startswith(".") and step.strip("."):
                return  # what lies in a host's folder is a copy
        for at, step in enumerate(steps):
            if at == 0 or is_placeholder(steps[at - 1]) or steps[at - 1] in ("to", ".."):
                yield from (resolve(folder, "/".join(steps[at + 1 :])) for folder in self._named.get(step, ()))

    def _at(self, target: str) -> Meant:
        tree = self._tree
        if climbs(target):
            return Meant("unknown")
        if (place := tree.locate(target)).exists:
            return Meant("this", target, (target if tree.is_passed_over(place.path) else place.path,))
        steps = target.split("/")
        is_blank = any(map(is_placeholder, steps))
        paths = ["."]
        for step in steps:
            paths = [join(folder, name) for folder in paths for name in self._matches(folder, step)]
        is_hidden = place.kind is Kind.UNKNOWN or any(map(tree.is_passed_over, [target, *ancestors(target)][:-1]))
        return Meant("this", target, tuple(paths), not is_blank and (bool(paths) or not is_hidden))

    def _matches(self, folder: str, step: str) -> list[str]:
        names = self._tree.entries_of(folder)
        if step in names:
            return [step]
        pattern = "*" if is_placeholder(step) else step
        return sorted(name for name in names if name[0] != "." and fnmatchcase(name, pattern))

    def _is_stale(self, path: str, reading: Meant) -> bool:
        """Whether it leads through a clone of this repository, to a plugin or skill that has moved."""
        clone = basename(posixpath.normpath(path).removesuffix(reading.target).rstrip("/"))
        return clone.lower() in self._folder_names and basename(reading.target) in self._named

    def _holds_parts(self, folder: str) -> bool:
        """Whether a missing path in it was surely meant for this repository."""
        return folder != "." and (folder in self._inventory.parents or folder in self._plugin_parents)

    @cached_property
    def _plugin_parents(self) -> set[str]:
        return {parent(folder) for folder in self._inventory.plugins}

    @property
    def _folder_names(self) -> set[str]:
        """What a clone of it may be called. People also write the marketplace's name for that."""
        return {*map(basename, (*self.stated, *self.learnt)), *self._marketplace_names}

    @cached_property
    def _marketplace_names(self) -> list[str]:
        paths = (path for path, (_, root) in self._inventory.marketplaces.items() if root == ".")
        return [str(read_object(self._tree, path).get("name")).lower() for path in paths]

    @cached_property
    def _plugin_names(self) -> set[str]:
        return {str(each.get("name")) for plugin in self._inventory.plugins.values() for each in plugin.declarations}

    @cached_property
    def _named(self) -> dict[str, list[str]]:
        """Its plugins and skills, by their folders' names."""
        named: dict[str, list[str]] = {}
        for folder in (*self._inventory.plugins, *self._inventory.skills):
            named.setdefault(basename(folder), []).append(folder)
        return named


def _clone_in(path: str, clones: Collection[str]) -> str:
    whole = posixpath.normpath(path) + "/"
    return max((clone for clone in clones if whole.startswith(clone + "/")), key=len, default="")
