"""Finds the skills in a tree, and which of them owns each path."""

import os
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from auditor.model.errors import InputError, UnreadableError, suggest
from auditor.parse.names import basename, from_disk, join, parent, relative
from auditor.parse.text import normalise
from auditor.system.tree import Kind, Tree

ENTRY = "SKILL.md"

_BUNDLE_FOLDERS = frozenset(["tests", "fixtures", "evals", "assets", "templates", "examples", "references"])


class Owner(NamedTuple):
    folder: str
    entry: str
    # The folder that is installed: the outermost skill around this one, or its own.
    unit: str

    @property
    def nested(self) -> bool:
        return self.unit != self.folder

    @property
    def scaffold(self) -> bool:
        """A skill to copy and fill in, rather than to load."""
        names = self.folder.split("/")
        return names[0] in ("template", "templates") or names[-1] == "template"

    @property
    def hidden(self) -> bool:
        """Under a top-level hidden folder: for working on the repository, not for installing."""
        return self.folder.startswith(".") and self.folder != "."


class Inventory:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.skills: dict[str, Owner] = {}
        # Links in the place of a SKILL.md that lead to no file of the repository.
        self.broken_entries: list[str] = []
        self._owners: dict[str, Owner | None] = {}
        self._folders: dict[str, list[str]] = defaultdict(list)
        with_entry = {parent(folder) for folder, names in tree.folders.items() if ENTRY in names and folder != "."}
        for folder in sorted(tree.folders, key=lambda folder: folder != "." and len(folder)):
            around = None if folder == "." else self._owners[parent(folder)]
            entry = self._entry(folder, with_entry)
            if entry and (around is None or _BUNDLE_FOLDERS.isdisjoint(relative(folder, around.folder).split("/"))):
                unit = around.unit if around and around.folder != "." else folder
                around = self.skills[folder] = Owner(folder, entry, unit)
            self._owners[folder] = around
            if around:
                self._folders[around.folder].append(folder)
        self.skills = dict(sorted(self.skills.items()))

    def _entry(self, folder: str, with_entry: set[str]) -> str | None:
        names = self.tree.folders[folder]
        name = ENTRY if ENTRY in names else min([n for n in names if n.lower() == "skill.md"], default="")
        if not name:
            return None
        path = join(folder, name)
        if names[name] is Kind.LINK:
            place = self.tree.locate(path)
            if place.kind is not Kind.FILE:
                self.broken_entries.append(path)
                return None
            if basename(place.path) == ENTRY and ENTRY in self.tree.folders.get(parent(place.path), ()):
                return None  # audited at its real path
        if name == ENTRY or basename(parent(folder)) == "skills":
            return path
        # Elsewhere a skill.md may well be a page about skills.
        grouped = "skills" in folder.split("/")[:-1] and not self._owners[parent(folder)]
        return path if (grouped or (folder != "." and parent(folder) in with_entry)) and self._has_fence(path) else None

    def _has_fence(self, path: str) -> bool:
        try:
            return normalise(self.tree.read(self.tree.locate(path).path, keep=True)[0])[0].startswith(b"---")
        except UnreadableError:
            return True

    def owner(self, path: str) -> Owner | None:
        """The innermost skill at or above `path`, which need not exist."""
        while path not in self._owners:
            path = parent(path)
        return self._owners[path]

    def files(self, skill: Owner) -> dict[str, Kind]:
        """A skill's own files and links, in order."""
        folders = self.tree.folders
        own = [(join(f, name), kind) for f in self._folders[skill.folder] for name, kind in folders[f].items()]
        return dict(sorted(own))

    def count_files(self, skill: Owner, ending: str) -> int:
        return sum(
            name.endswith(ending) for folder in self._folders[skill.folder] for name in self.tree.folders[folder]
        )

    def installed_files(self, skill: Owner) -> list[str]:
        """The files and links of all that installs together with a skill."""
        return [path for member in self._units[skill.unit] for path in self.files(member)]

    def holds_others(self, skill: Owner) -> bool:
        return len(self.skills if skill.folder == "." else self._units[skill.unit]) > 1

    @cached_property
    def _units(self) -> dict[str, list[Owner]]:
        units = defaultdict(list)
        for skill in self.skills.values():
            units[skill.unit].append(skill)
        return units

    @cached_property
    def by_name(self) -> dict[str, list[Owner]]:
        named: dict[str, list[Owner]] = {}
        for skill in self.skills.values():
            named.setdefault(self.name(skill), []).append(skill)
        return named

    @cached_property
    def parents(self) -> set[str]:
        """The folders that hold skills."""
        return {parent(folder) for folder, skill in self.skills.items() if folder != "." and not skill.nested}

    def name(self, skill: Owner) -> str:
        return self._root_name if skill.folder == "." else basename(skill.folder)

    @cached_property
    def _root_name(self) -> str:
        # Never the checkout's name, which differs from one machine to the next.
        return self.declared_name(self.skills["."]) or "."

    def declared_name(self, skill: Owner) -> str:
        from auditor.parse.frontmatter import read_frontmatter

        try:
            data = self.tree.read(self.tree.locate(skill.entry).path, keep=True)[0]
            return read_frontmatter(*normalise(data)).text("name")
        except UnreadableError:
            return ""

    def at(self, path: str) -> Owner | None:
        """The skill whose folder or entry file is at `path`, directly or through links."""
        if path in self.skills:
            return self.skills[path]
        if basename(path).lower() == "skill.md":
            return self.at(parent(path))
        place = self.tree.locate(path)
        if place.kind is not Kind.FOLDER:
            return None
        if place.path in self.skills:
            return self.skills[place.path]
        entry = self.tree.locate(join(place.path, ENTRY))
        return self.skills.get(parent(entry.path)) if entry.kind is Kind.FILE else None

    def choose(self, wanted: list[str]) -> list[Owner]:
        """The skills that `--skills` names, by folder name or path."""
        chosen: set[Owner] = set()
        for word in wanted:
            path = from_disk(os.path.relpath(word, self.tree.root) if os.path.isabs(word) else word)
            path = os.path.normpath(path.replace("\\", "/")).replace(os.sep, "/")
            named: list[Owner | None] = [*self.by_name.get(path, ())] or [self.at(path)]
            if not any(named):
                named = [self.at(join(folder, path)) for folder in self.parents]
            if not any(named):
                hint = suggest(path, [*self.by_name, *self.skills]) or "; give a skill's folder name or path"
                raise InputError(f"--skills: no skill is called {word!r}{hint}")
            chosen.update(skill for skill in named if skill)
        return sorted(chosen)
