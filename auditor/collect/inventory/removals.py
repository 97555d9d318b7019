"""What an earlier revision had and this one lacks, and what each file has become."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property

from auditor.collect.inventory.owners import ENTRY
from auditor.model.errors import UnreadableError
from auditor.parse.names import ancestors, basename, extension, from_bytes, join, parent, relative, within
from auditor.system import git
from auditor.system.tree import Kind, Tree

_MOST_RIVALS = 200
_MOST_RENAMED = 50


class Removals(Mapping[str, str]):
    """Each file and folder with its new path, or with "" if it has none."""

    def __init__(self, tree: Tree, repository: str, commit: str) -> None:
        self._tree, self._repository = tree, repository
        self._new_name = cache(self._find_new_name)
        listing = from_bytes(git.demand(repository, "ls-tree", "-r", "-z", commit))
        self._blobs = {path: blob for blob, path in re.findall(r"\d+ \w+ (\w+)\t([^\0]*)\0", listing)}
        files = [path for path in self._blobs if tree.locate(path).kind is Kind.MISSING]
        folders = {folder for path in files for folder in ancestors(path) if tree.locate(folder).kind is Kind.MISSING}
        self._gone = folders.union(files)
        # A skill that has moved has lost, in its new folder, what did not come along.
        entries = [path for path in files if basename(path) == ENTRY]
        come = {basename(parent(path)): path for path in self._new if basename(path) == ENTRY} if entries else {}
        for entry in entries if come else ():
            moved = come.get(basename(parent(entry))) or (self[entry] if len(entries) <= _MOST_RENAMED else "")
            if basename(moved) == ENTRY:
                self._carry_over(parent(entry), parent(moved), files)

    def _carry_over(self, old: str, new: str, files: list[str]) -> None:
        for path in (path for path in files if within(path, old)):
            there = join(new, relative(path, old))
            if self._tree.locate(there).kind is Kind.MISSING:
                self._blobs[there] = self._blobs[path]
                self._gone.add(there)

    def __contains__(self, path: object) -> bool:
        return path in self._gone

    def __iter__(self) -> Iterator[str]:
        return iter(self._gone)

    def __len__(self) -> int:
        return len(self._gone)

    def __getitem__(self, path: str) -> str:
        return self._new_name(path)

    def _find_new_name(self, path: str) -> str:
        """A new file that has most of its lines. Git cannot be asked, since that file may not have been added."""
        if path not in self._blobs:
            return ""
        before = set((git.ask(self._repository, "cat-file", "blob", self._blobs[path]) or b"").splitlines())
        rivals = sorted(self._new, key=lambda new: (basename(new) != basename(path), extension(new) != extension(path)))
        likeness = {new: self._likeness(before, new) for new in rivals[:_MOST_RIVALS]}
        best = max(likeness, key=likeness.__getitem__, default="")
        return best if best and likeness[best] > 0.5 else ""

    @cached_property
    def _new(self) -> list[str]:
        come = (path for path in self._tree.paths() if path not in self._blobs)
        return sorted(path for path in come if self._tree.locate(path) == (Kind.FILE, path))

    def _likeness(self, before: set[bytes], path: str) -> float:
        with suppress(UnreadableError):
            now = set(self._tree.read(path)[0].splitlines())
            return len(before & now) / max(len(before), len(now), 1)
        return 0
