"""Finds the folders that are skills."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile

from auditor.collect.inventory.owners import ENTRY, Owner
from auditor.model.errors import UnreadableError
from auditor.parse.file_kinds import FOLDERS
from auditor.parse.names import basename, join, parent, relative
from auditor.system.tree import Kind, Tree

_SAMPLE_FOLDERS = frozenset(FOLDERS["samples"])
# What editors and case-blind file systems make of the name.
_MISNAMED = ("skill.md", "skill.md.txt", "skill.md.md", "skill.txt", "skill.markdown", "skills.md")


class SkillFinder:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._with_entry = {
            parent(folder) for folder, names in tree.folders.items() if ENTRY in names and folder != "."
        }
        # Links in the place of a SKILL.md that lead to no file of the repository.
        self.broken_entries: list[str] = []

    def skills(self) -> Iterator[Owner]:
        """Each as if it were in no plugin, outer ones first."""
        around: dict[str, Owner | None] = {}
        for folder in sorted(self._tree.folders, key=lambda folder: folder != "." and len(folder)):
            outer = around[folder] = None if folder == "." else around[parent(folder)]
            entry = self._entry(folder, outer)
            if entry and not (outer and (_is_sample(relative(folder, outer.folder)) or self._is_a_page(entry, outer))):
                unit = outer.unit if outer and outer.folder != "." else folder
                skill = around[folder] = Owner(folder, entry, unit, unit)
                yield skill

    def _entry(self, folder: str, outer: Owner | None) -> str | None:
        names = self._tree.folders[folder]
        name = ENTRY if ENTRY in names else min([n for n in names if n.lower() in _MISNAMED], default="")
        path = join(folder, name)
        if not name or (names[name] is Kind.LINK and not self._is_entry_link(path)):
            return None
        if name == ENTRY or (basename(parent(folder)) == "skills" and name.lower() != "skills.md"):
            return path
        # Elsewhere a skill.md may well be a page about skills.
        grouped = "skills" in folder.split("/")[:-1] and not outer
        beside_skills = folder != "." and parent(folder) in self._with_entry
        is_an_index = name.lower() == "skills.md" and folder in self._with_entry
        return path if (grouped or beside_skills) and not is_an_index and self._has_fence(path) else None

    def _is_entry_link(self, path: str) -> bool:
        """A link to another SKILL.md is audited at its real path."""
        place = self._tree.locate(path)
        if place.kind is not Kind.FILE:
            self.broken_entries.append(path)
            return False
        return basename(place.path) != ENTRY or ENTRY not in self._tree.folders.get(parent(place.path), ())

    def _is_a_page(self, entry: str, outer: Owner) -> bool:
        """A SKILL.md without frontmatter, which the skill around it sends the agent to by its path."""
        inner = relative(entry, outer.folder)
        if outer.folder == "." or "skills" in inner.split("/") or self._has_fence(entry):
            return False
        return inner.encode() in self._tree.text_or_nothing(outer.entry)

    def _has_fence(self, path: str) -> bool:
        """What cannot be read may have one."""
        with suppress(UnreadableError):
            return self._tree.text_at(path).startswith(b"---")
        return True


def _is_sample(inner: str) -> bool:
    """Below a `skills` folder, any name is a skill's or a group's."""
    return not _SAMPLE_FOLDERS.isdisjoint(takewhile("skills".__ne__, inner.split("/")))
