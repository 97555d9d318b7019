"""Answers "where does this lead?" for links, code spans, commands, variables and imports, from the listing alone."""

import posixpath
import re
from functools import cached_property
from typing import NamedTuple

from auditor.collect.documents.mentions import BUNDLE_FOLDERS
from auditor.collect.inventory.bundle import Bundle
from auditor.collect.scripts.modules import ModuleResolver, Modules
from auditor.model.tables import Base, Leads, Near, Ships
from auditor.parse.destinations import is_placeholder, link_path
from auditor.parse.names import basename, climbs, extension, join, parent, relative, within
from auditor.system.tree import Kind, Place

_VARIABLE = re.compile(r"(?:\{baseDir\}|\$\{?(?:CLAUDE_)?SKILL_DIR\}?|(\$\{?CLAUDE_PLUGIN_ROOT\}?))(?:/|$)")
_USUAL_FOLDERS = ("bin", "docs", "lib", "src", "tests", "tools")
_USUAL_FILES = ("LICENSE", "NOTICE", "README", "CHANGELOG", "Makefile", "Dockerfile")
_INSTALLED = re.compile(r"(?:~|\$\{?[A-Z_]*HOME\}?|\.[a-z]+|/[^/]+)/(?:[^{}<>$*]*/)?skills/(?:[^/]+/)*?")
# GitHub serves these two levels above a repository's files.
_FORGE_PAGES = re.compile(r"(?:\.\./)+(?:issues|pulls?|wiki|releases|discussions|actions|security|tree|blob)(?:/|$)")


class Target(NamedTuple):
    leads: Leads
    target: str
    base: Base = "relative"
    exists: bool = True
    near: Near = "none"
    near_path: str = ""
    alternative: str = ""
    ships: Ships = "yes"

    @property
    def is_portable(self) -> bool:
        """A file of the skill, named in a way that works wherever the skill is installed."""
        return self.leads == "own" and self.ships == "yes" and self.base not in ("root", "home")


def _from(folder: str, path: str) -> str:
    return posixpath.normpath(f"{folder}/{path}")


class Resolver:
    def __init__(self, bundle: Bundle, modules: Modules) -> None:
        self._bundle = bundle
        self._inventory = bundle.inventory
        self._tree = bundle.tree
        self._skill = bundle.skill
        self.modules = ModuleResolver(bundle, modules)

    def link(self, destination: str, document: str) -> Target | None:
        path = link_path(destination)
        if path is None or (_FORGE_PAGES.match(path) and not self._tree.locate(_from(parent(document), path)).exists):
            return None
        if path.startswith(("/", "~")):
            # Unless it is a file here, it is a page of some web site.
            lead = self._by_full_path(path)
            return lead if lead and self._tree.locate(lead.target).kind is Kind.FILE else None
        lead = self._resolve(path, document)
        unexplained = lead and not lead.exists and lead.near == "none" and lead.base == "relative"
        return None if lead and unexplained and self._is_elsewhere(path, lead, document) else lead

    def _is_elsewhere(self, path: str, lead: Target, document: str) -> bool:
        """`[text](url)` shows where a link would go, and `[text](../api/client)` is a page of some web site."""
        if path.startswith(".github/"):
            return True  # the project in which the skill is used
        if extension(path) or path.endswith("/") or basename(path) in _USUAL_FILES:
            return False
        if "/" not in path or path.count("/") > 3:
            return True
        if parent(lead.target) in self._inventory.parents:
            return False  # where a skill would be
        first = path.removeprefix("./").partition("/")[0]
        here = first != ".." and self._tree.locate(_from(parent(document), first)).exists
        return not (here or first in BUNDLE_FOLDERS or (first in _USUAL_FOLDERS and path.count("/") == 1))

    def mention(self, written: str, document: str) -> Target | None:
        if written.startswith(("/", "~", "$")) and not _VARIABLE.match(written):
            return self._by_full_path(written)
        lead = self._resolve(written, document)
        if lead and lead.near == "folder" and written == "./" + basename(written):
            return Target("own", _from(parent(document), lead.near_path))  # after a `cd`
        if lead and not lead.exists and lead.base == "relative" and "/" in written and not written.startswith("../"):
            return (
                self._in_between(written, document) or self._by_full_path(written) or self._in_plugin(written) or lead
            )
        if lead and lead.base == "skill" and not lead.exists and lead.near == "none":
            inner = written.partition("/")[2]
            if self._in_plugin(inner):
                return lead._replace(near="folder", near_path=f"${{CLAUDE_PLUGIN_ROOT}}/{inner}")
        return lead

    def _in_between(self, path: str, document: str) -> Target | None:
        """A part of a large skill may be laid out as a skill itself, and name its files from its own top."""
        folder = parent(document)
        while (folder := parent(folder)) != "." and within(folder, self._skill.unit):
            if self._tree.locate(target := _from(folder, path)).exists:
                return Target("own", target)
        return None

    def _in_plugin(self, path: str) -> Target | None:
        """The skills of a plugin name its shared files, and each other's, from the plugin's root."""
        for target in (_from(root, path) for root in self._plugin_roots):
            if (place := self._tree.locate(target)).exists:
                return Target(self._whose(target, place.path), target, "plugin", alternative=target)
        return None

    def _resolve(self, path: str, document: str) -> Target | None:
        base: Base = "relative"
        starts = [parent(document), self._skill.folder]
        if variable := _VARIABLE.match(path):
            base, path = "plugin" if variable[1] else "skill", path[variable.end() :]
            starts = self._plugin_roots if variable[1] else [self._skill.folder]
        targets = [_from(start, path) for start in dict.fromkeys(starts)]
        for target in targets:
            place = self._tree.locate(target)
            if place.exists:
                leads = self._whose(target, place.path)
                ships = self._ships(target, place) if leads == "own" else "yes"
                return Target(leads, target, base, alternative=targets[-1], ships=ships)
            if place.kind is not Kind.MISSING and not climbs(target):
                return None  # a broken symbolic link is a fact of its own
        if is_placeholder(path):
            return None
        if climbs(targets[0]):
            return Target("outside", targets[0], base, False, alternative=targets[0])
        near, file = self._near(targets)
        spelt = (variable[0] + relative(file, starts[0]) if variable else relative(file, starts[0])) if file else ""
        owner = self._inventory.owner(targets[0])
        foreign = owner and owner.folder != "." and self._whose(targets[0], targets[0]) == "other_skill"
        alternative = targets[0] if climbs(targets[-1]) else targets[-1]
        return Target("other_skill" if foreign else "nowhere", targets[0], base, False, near, spelt, alternative)

    def _ships(self, target: str, place: Place) -> Ships:
        if self._tree.is_ignored(target) or self._tree.is_ignored(place.path):
            return "ignored"
        return "lfs_pointer" if place.kind is Kind.FILE and self._bundle.is_lfs_pointer(place.path) else "yes"

    def _whose(self, target: str, real: str) -> Leads:
        if within(target, self._skill.unit) or within(real, self._skill.unit):
            return "own"
        return "other_skill" if self._inventory.owner(real) else "repository"

    def _by_full_path(self, path: str) -> Target | None:
        """An existing file named from the repository's root, or from the folder that skills are installed in."""
        if is_placeholder(path.partition("/")[2]):
            return None
        target = posixpath.normpath(path.lstrip("/"))
        if (place := self._tree.locate(target)).exists and target != ".":
            return self._absolute(target, place.path, "root")
        installed = _INSTALLED.match(path)
        names = path[installed.end() :].split("/") if installed else path.removeprefix("./").split("/")
        # Plugins and install folders put a prefix of their own before the skill's name.
        for index in range(min(len(names) - 1, 8)) if installed else range(1 + (names[0] == "skills")):
            for target in self._named(names[index], "/".join(names[index + 1 :])):
                if (place := self._tree.locate(target)).exists:
                    return self._absolute(target, place.path, "home" if installed else "root")
        return None

    def _named(self, name: str, inner: str) -> list[str]:
        if not inner.strip("/"):
            return []
        folders = [join(parent(self._skill.unit), name)] if name in self._inventory.by_name else []
        if name == self._inventory.name(self._skill):
            folders.insert(0, self._skill.folder)
        return [_from(folder, inner) for folder in folders if folder in self._inventory.skills]

    def _absolute(self, target: str, real: str, base: Base) -> Target | None:
        owner = self._inventory.owner(real)
        if owner and real == owner.folder:
            return None  # where a skill lies, as install steps say; not a file that it needs
        leads = self._whose(target, real)
        if leads == "other_skill" and owner:
            if owner.folder == ".":
                leads = "repository"
            elif basename(owner.folder) == basename(self._skill.folder):
                leads, real = "own", _from(self._skill.folder, relative(real, owner.folder))  # by way of a mirror
        return Target(leads, target, base, near_path=relative(real, self._skill.folder), alternative=target)

    def _near(self, targets: list[str]) -> tuple[Near, str]:
        for target in targets:
            if not climbs(target) and (file := self._in_any_case(target)):
                return "case", file
        for target in targets:
            if not climbs(target) and (file := self._with_any_extension(target)):
                return "extension", file
        name = basename(targets[0].replace("\\", "/")).lower()
        namesakes = self._bundle.by_name.get(name, [])
        # Every skill has a SKILL.md, so another one proves nothing.
        if len(namesakes) != 1 or name in ("skill.md", "readme.md", "__init__.py"):
            return "none", ""
        # Nor does a namesake, when the path was aimed at some other folder's file.
        aimed_here = any(within(target, self._skill.unit) for target in targets)
        if aimed_here or basename(parent(targets[0])) == basename(parent(namesakes[0])):
            return "folder", namesakes[0]
        return "none", ""

    def _in_any_case(self, target: str) -> str:
        here, names = (
            (self._skill.folder, self._bundle.inner(target)) if within(target, self._skill.folder) else (".", target)
        )
        for name in names.split("/"):
            place = self._tree.locate(here)
            spelling = self._tree.spellings(place.path).get(name.lower()) if place.kind is Kind.FOLDER else None
            if spelling is None:
                return ""
            here = join(here, spelling)
        return here if self._tree.locate(here).exists else ""

    def _with_any_extension(self, target: str) -> str:
        stem = target[: -len(extension(target)) - 1] if extension(target) else target
        return self._by_stem.get(target) or self._by_stem.get(stem, "")

    @cached_property
    def _by_stem(self) -> dict[str, str]:
        return {path.rpartition(".")[0] if extension(path) else path: path for path in reversed(self._bundle.installed)}

    @cached_property
    def _plugin_roots(self) -> list[str]:
        """The nearest folder with a manifest, and the one that holds `skills/`, for a plugin needs no manifest."""
        folder, holder = self._skill.folder, list[str]()
        while not self._tree.locate(join(folder, ".claude-plugin/plugin.json")).exists:
            if folder == ".":
                return holder or [self._skill.unit]
            if not holder and basename(folder) == "skills":
                holder = [parent(folder)]
            folder = parent(folder)
        return list(dict.fromkeys([folder, *holder]))
