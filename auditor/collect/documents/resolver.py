"""Answers "where does this lead?" for the links, code spans and commands of any owner, from the listing alone."""

import posixpath
import re
from functools import cached_property
from typing import NamedTuple

from auditor.collect.documents.near_misses import NearMisses
from auditor.collect.inventory.bundle import Bundle
from auditor.model.tables.documents import Base, Leads, Near, Ships
from auditor.parse.destinations import is_on_one_machine, is_placeholder, link_path
from auditor.parse.file_kinds import FOLDERS, INSTRUCTIONS, PROJECT_FILES, kind_by_name
from auditor.parse.mentions import BUNDLE_FOLDERS
from auditor.parse.names import ancestors, basename, climbs, extension, join, parent, relative, resolve, within
from auditor.system.tree import Kind, Place

# {baseDir}, ${CLAUDE_SKILL_DIR}, <skill-dir> and their like stand for the skill's folder. The group is the plugin's.
_VARIABLE = re.compile(
    r"(?:(?:\$\{?|\{\{?|<)(?i:base_?dir|(?:claude_|this[-_])?skill[-_]?(?:base[-_]?)?(?:dir|directory|root|path|folder|home)"
    r"|path[-_]to[-_](?:this[-_])?skill|this[-_]skill)(?<!\$BASE_DIR)(?<!\$\{BASE_DIR)(?:>|\}\}?)?"
    r"|(\$\{?CLAUDE_PLUGIN_ROOT\}?))(?:/|$)"
)
FILE_EXTENSION = re.compile(r"[a-z][a-z0-9]{0,9}")
_USUAL_FILES = ("LICENSE", "NOTICE", "README", "CHANGELOG", "Makefile", "Dockerfile")
_INSTALLED = re.compile(r"(?:~|\$\{?[A-Z_]*HOME\}?|\.[a-z]+|/[^/]+)/(?:[^{}<>$*]*/)?skills/(?:[^/]+/)*?")
# GitHub serves these two levels above a repository's files.
_FORGE_PAGES = re.compile(r"(?:\.\./)+(?:issues|pulls?|wiki|releases|discussions|actions|security|tree|blob)(?:/|$)")


class Target(NamedTuple):
    leads: Leads
    path: str
    base: Base = "relative"
    exists: bool = True
    near: Near = "none"
    near_path: str = ""
    alternative: str = ""
    ships: Ships = "yes"
    old_name: bool = False
    removed: bool = False

    @property
    def is_portable(self) -> bool:
        """A file of the owner, named in a way that works wherever that is installed."""
        return self.leads == "own" and self.ships == "yes" and self.base not in ("root", "home")


def first_folder(written: str) -> str:
    """The folder that a path starts with, after any variable; empty for a bare name."""
    *folders, _ = written.split("/")
    return next(iter(folders[written.startswith(("./", "$", "{", "<")) :]), "")


class Resolver:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._inventory = bundle.inventory
        self._tree = bundle.tree
        self._owner = bundle.owner
        self._near_misses = NearMisses(bundle)

    def link(self, destination: str, document: str) -> Target | None:
        """None for what is not a path of this repository: an address, a placeholder, a page of some web site."""
        if is_on_one_machine(destination):
            return Target("outside", destination, "home", False, alternative=destination)
        path = link_path(destination)
        if path is None or (_FORGE_PAGES.match(path) and not self._tree.locate(resolve(parent(document), path)).exists):
            return None
        if path.startswith(("/", "~")):
            target = self._by_full_path(path)
            return target if target and self._tree.locate(target.path).kind is Kind.FILE else None
        target = self._resolve(path, document)
        unexplained = target and not (target.exists or target.removed) and target.near == "none"
        return None if target and unexplained and self._is_elsewhere(path, target, document) else target

    @cached_property
    def path_signs(self) -> frozenset[str]:
        """What makes a word a path here, beyond what does so anywhere: the owner's folders, and removed files."""
        folders = self._own_folders.difference(BUNDLE_FOLDERS)
        removed = (basename(path) for path in self._tree.removed if extension(path) and self._owner.installs(path))
        return frozenset([*(f"{folder}/" for folder in folders), *removed])

    @cached_property
    def removed_by_other_names(self) -> dict[str, Target]:
        """The owner's removed files under names that are no path-like word: with a space, or as a module."""
        names = {}
        for path in (path for path in self._tree.removed if extension(path) and within(path, self._owner.folder)):
            inner, target = self._bundle.inner(path), self._missing([path], "relative", "", self._owner.folder)
            if " " in inner:
                names[inner] = target
            elif "/" in inner and inner.endswith(".py") and not self._has_module(inner[:-3]):
                names[inner[:-3].replace("/", ".")] = target
        return dict(sorted(names.items()))

    def _has_module(self, name: str) -> bool:
        """It keeps its name as a package, and under another root such as `src`."""
        return any(f"/{name}/" in f"/{path.removesuffix('.py')}/" for path in self._bundle.files)

    def named_file(self, written: str, document: str) -> Target | None:
        """None unless a word names something of this repository, or a file that the owner should hold."""
        if gone := self._tree.removed and self._removed_within(written):
            return self._missing([gone], "relative", "", self._owner.folder)
        name = written.removeprefix("./")
        is_bare = "/" not in name
        if not name.strip("./") or (is_bare and not self._may_be_own(name, document)):
            return None
        target = self.mention(written, document)
        if target is None or target.exists:
            return target if target and target.path != document else None
        if is_bare:
            # A bare name may be anybody's file, and some usually are the project's.
            is_named = (target.near == "case" or target.removed) and not PROJECT_FILES.fullmatch(name.lower())
            return target if is_named else None
        if re.search(r"\.(?:md|py|sh)[/-]", name):
            return None  # two paths, or a path and a dash, run together
        first = first_folder(written)
        is_own = target.base != "relative" or first in BUNDLE_FOLDERS or first in self._own_folders
        is_own = is_own or (first == ".." and self._is_in_a_skills_place(target.path))
        is_file = target.near != "none" or FILE_EXTENSION.fullmatch(extension(written))
        return target if target.removed or target.near == "case" or (is_own and is_file) else None

    def _removed_within(self, written: str) -> str:
        """A removed file that is named with backslashes, or in a script that sets no spaces between words."""
        name = re.sub(r"^[^\x00-\x7f]+", "", written).replace("\\", "/")
        path = resolve(self._owner.folder, name)
        return path if name != written and "/" in name and path in self._tree.removed else ""

    def _may_be_own(self, name: str, document: str) -> bool:
        """A quick test that passes over most bare names before they are resolved."""
        if name.lower() in self._bundle.by_name:
            return True
        tree, places = self._tree, (join(parent(document), name), join(self._owner.folder, name))
        return any(place in tree.ignored or place in tree.removed for place in places)

    def _is_in_a_skills_place(self, target: str) -> bool:
        """That skill may itself be gone."""
        holders = (folder for folder in ancestors(parent(target)) if folder != ".")
        return extension(target) in INSTRUCTIONS and any(folder in self._inventory.parents for folder in holders)

    @cached_property
    def _own_folders(self) -> set[str]:
        folders = {inner.partition("/")[0] for inner in map(self._bundle.inner, self._bundle.files) if "/" in inner}
        if self._tree.ignored:  # a folder may hold nothing but ignored files
            entries = self._tree.entries(self._owner.folder) or {}
            folders.update(name for name in entries if entries[name] is Kind.FOLDER and name[0] != ".")
        return folders

    def mention(self, written: str, document: str) -> Target | None:
        if written.startswith(("/", "~", "$")) and not _VARIABLE.match(written):
            return self._by_full_path(written)
        target = self._resolve(written, document)
        if target is None or target.exists or target.removed:
            return target
        if target.near == "folder" and written == "./" + basename(written):
            return Target("own", resolve(parent(document), target.near_path))  # after a `cd`
        if target.base == "relative" and "/" in written and not written.startswith("../"):
            found = self._in_between(written, document) or self._by_full_path(written)
            found = found if found and found.exists else self._in_plugin(written) or found
            # A path that no install brings is one in the user's project, even if the checkout had such a file too.
            elsewhere = list(
                filter(self._is_at_hand, (resolve(start, written) for start in (*self._plugin_roots, ".")))
            )
            if not found and extension(written) and any(path in self._tree.removed for path in elsewhere):
                return self._missing(elsewhere, "root", "", ".")
            return found or target
        if target.base == "skill" and target.near == "none" and self._in_plugin(inner := written.partition("/")[2]):
            return target._replace(near="folder", near_path=f"${{CLAUDE_PLUGIN_ROOT}}/{inner}")
        return target

    def is_installed(self, target: Target) -> bool:
        """Whether an install brings it, to where the path then leads."""
        if target.base == "home" or target.leads == "outside":
            return False
        return (
            self._owner.install == "."
            if target.base == "root"
            else target.leads == "own" or self._owner.installs(target.path)
        )

    def meant(self, written: str, document: str, missing: Target) -> tuple[str, str]:
        """The way to write the file that was probably meant or, if that is not installed too, where it lies."""
        path, start, misses = link_path(written), parent(document), self._near_misses
        variable = _VARIABLE.match(written)
        if missing.removed:
            file = self._tree.removed[missing.path]
        elif variable and not missing.near_path:
            file = misses.in_the_plugin(missing.path)
        elif not path or path.startswith(("/", "~")) or is_placeholder(path) or missing.near in ("case", "extension"):
            return missing.near_path, ""
        else:
            # A whole path that matches is better evidence than a file's name alone.
            file = misses.at_another_level(path, start)
            if missing.near_path and not file:
                return missing.near_path, ""
            file = file or misses.in_a_sibling(path) or misses.in_the_plugin(missing.path)
        if not file or not self._is_at_hand(file):
            return "", file
        if variable:
            return variable[0] + relative(file, self._plugin_roots[0] if variable[1] else self._owner.folder), ""
        return relative(file, start), ""

    def _is_at_hand(self, file: str) -> bool:
        return self._owner.hidden or self._owner.installs(file)

    def _is_elsewhere(self, path: str, target: Target, document: str) -> bool:
        """`[text](url)` shows where a link would go, and `[text](../api/client)` is a page of some web site."""
        if target.base != "relative":
            return False
        if path.startswith(".github/") and self._owner.kind != "prompt":
            return True  # the project in which the skill is used
        if FILE_EXTENSION.fullmatch(extension(path)) or path.endswith("/") or basename(path) in _USUAL_FILES:
            return False
        if "/" not in path or path.count("/") > 3:
            return True
        if parent(target.path) in self._inventory.parents:
            return False  # where a skill would be
        first = path.removeprefix("./").partition("/")[0]
        here = first != ".." and self._tree.locate(resolve(parent(document), first)).exists
        return not (here or first in BUNDLE_FOLDERS or (first in FOLDERS["project"] and path.count("/") == 1))

    def _in_between(self, path: str, document: str) -> Target | None:
        """A part of a large skill may be laid out as a skill itself, and name its files from its own top."""
        folder = parent(document)
        while (folder := parent(folder)) != "." and within(folder, self._owner.unit):
            if self._tree.locate(target := resolve(folder, path)).exists:
                return Target("own", target)
        return None

    def _in_plugin(self, path: str) -> Target | None:
        """The skills of a plugin name its shared files, and each other's, from the plugin's root."""
        for target in (resolve(root, path) for root in self._plugin_roots):
            if (place := self._tree.locate(target)).exists:
                return Target(self._whose(target, place.path), target, "plugin", alternative=target)
        return None

    def _resolve(self, path: str, document: str) -> Target | None:
        base: Base = "relative"
        starts, prefix = [parent(document), self._owner.folder], ""
        if variable := _VARIABLE.match(path):
            base, prefix, path = "plugin" if variable[1] else "skill", variable[0], path[variable.end() :]
            starts = self._plugin_roots if variable[1] else [self._owner.folder]
        elif self._bundle.files.get(document) is Kind.LINK:
            starts.insert(1, parent(self._tree.locate(document).path))
        targets = [resolve(start, path) for start in dict.fromkeys(starts)]
        for target in targets:
            place = self._tree.locate(target)
            if place.exists:
                leads = self._whose(target, place.path)
                return Target(leads, target, base, alternative=targets[-1], ships=self._ships(target, place))
            if place.kind is not Kind.MISSING and not climbs(target):
                return None  # a broken symbolic link is a fact of its own
        return None if is_placeholder(path) else self._missing(targets, base, prefix, starts[0])

    def _missing(self, targets: list[str], base: Base, prefix: str, start: str) -> Target:
        # To a command or an agent, a folder such as `./prompts/` is in the user's project.
        is_users = self._owner.kind == "plugin" and base == "relative" and not extension(targets[0])
        if gone := next((target for target in targets if target in self._tree.removed and not is_users), ""):
            return Target("nowhere", gone, base, False, alternative=gone, removed=True)
        if climbs(targets[0]):
            return Target("outside", targets[0], base, False, alternative=targets[0])
        near, file = self._near_misses.of_its_own(targets)
        spelt = prefix + relative(file, start) if file else ""
        skill = self._inventory.skill_of(targets[0])
        foreign = skill and skill.folder != "." and self._whose(targets[0], targets[0]) == "other_skill"
        alternative = targets[0] if climbs(targets[-1]) else targets[-1]
        return Target("other_skill" if foreign else "nowhere", targets[0], base, False, near, spelt, alternative)

    def _ships(self, target: str, place: Place) -> Ships:
        if not self._owner.installs(target) and not self._owner.installs(place.path):
            return "yes"  # that it is not installed at all is the fault
        if self._tree.is_ignored(target) or self._tree.is_ignored(place.path):
            return "ignored"
        return "lfs_pointer" if place.kind is Kind.FILE and self._bundle.is_lfs_pointer(place.path) else "yes"

    def _whose(self, target: str, real: str) -> Leads:
        if within(target, self._owner.unit) or within(real, self._owner.unit):
            return "own"
        return "other_skill" if self._inventory.skill_of(real) else "repository"

    def _by_full_path(self, path: str) -> Target | None:
        """A file named from the repository's root, or from the folder that skills are installed in."""
        if is_placeholder(path.partition("/")[2]):
            return None
        target = posixpath.normpath(path.lstrip("/"))
        if (place := self._tree.locate(target)).exists and target != ".":
            return self._absolute(target, place.path, "root")
        installed = _INSTALLED.match(path)
        base: Base = "home" if installed else "root"
        names = path[installed.end() :].split("/") if installed else path.removeprefix("./").split("/")
        # Plugins and install folders put a prefix of their own before the skill's name.
        starts = range(min(len(names) - 1, 8)) if installed else range(1 + (names[0] == "skills"))
        targets = [target for index in starts for target in self._named(names[index], "/".join(names[index + 1 :]))]
        for target in targets:
            if (place := self._tree.locate(target)).exists:
                return self._absolute(target, place.path, base)
        if targets and (installed or names[0] == "skills") and self._tree.locate(targets[0]).kind is Kind.MISSING:
            return self._missing(targets[:1], base, "", self._owner.folder)
        return None if targets or not (installed or names[0] == "skills") else self._under_old_name(path, base)

    def _under_old_name(self, path: str, base: Base) -> Target | None:
        """One of the skill's own scripts, in the folder of a skill that is not there."""
        name, _, inner = f"/{path}".rpartition("/skills/")[2].partition("/")
        own, stale = join(self._owner.folder, inner), join(parent(self._owner.unit), f"{name}/{inner}")
        if name in self._inventory.by_name or kind_by_name(inner) != "source" or own not in self._bundle.files:
            return None
        return Target("nowhere", stale, base, False, "folder", inner, stale, old_name=True)

    def _named(self, name: str, inner: str) -> list[str]:
        if not inner.strip("/"):
            return []
        folders = [join(parent(self._owner.unit), name)] if name in self._inventory.by_name else []
        if name == self._inventory.name(self._owner):
            folders.insert(0, self._owner.folder)
        return [resolve(folder, inner) for folder in folders if folder in self._inventory.skills]

    def _absolute(self, target: str, real: str, base: Base) -> Target | None:
        skill, own = self._inventory.skill_of(real), self._owner.folder
        if skill and real == skill.folder:
            return None  # where a skill lies, as install steps say; not a file that it needs
        leads = self._whose(target, real)
        if leads == "other_skill" and skill:
            if skill.folder == ".":
                leads = "repository"
            elif basename(skill.folder) == basename(own):
                leads, real = "own", resolve(own, relative(real, skill.folder))  # by way of a mirror
        return Target(leads, target, base, near_path=relative(real, own), alternative=target)

    @cached_property
    def _plugin_roots(self) -> list[str]:
        """Its plugin, and the folder that holds `skills/`, for a plugin needs no manifest."""
        owner = self._owner
        below = (folder for folder in ancestors(owner.folder) if within(folder, owner.plugin or "."))
        holder = next((parent(folder) for folder in below if basename(folder) == "skills"), "")
        return list(dict.fromkeys(filter(None, [owner.plugin, holder]))) or [owner.unit]
