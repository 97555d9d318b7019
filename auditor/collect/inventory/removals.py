"""What an earlier revision had and this one lacks, and what each file has become."""

import re
from collections.abc import Iterator, Mapping
from functools import cache, cached_property

from auditor.collect.inventory.owners import ENTRY
from auditor.parse.names import ancestors, basename, extension, join, parent, relative, within
from auditor.system.tree import Kind, Tree

_MOST_RIVALS = 200
_MOST_RENAMED = 50


class Removals(Mapping[str, str]):
    """Each file and folder with its new path, or with "" if it has none."""

    def __init__(self, tree: Tree, earlier: Tree) -> None:
        self._tree, self._earlier = tree, earlier
        self._new_name = cache(self._find_new_name)
        # Where the earlier tree had each file.
        self._was_at = {path: path for path in (*earlier.paths(), *earlier.not_checked_out)}
        files = [path for path in self._was_at if tree.locate(path).kind is Kind.MISSING]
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
                self._was_at[there] = path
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
        """A new file with its path in another spelling, or else with most of its lines.

        Git cannot be asked, since that file may not have been added.
        """
        if path not in self._was_at:
            return ""
        if respelt := self._by_spelling.get(_in_any_spelling(path)):
            return respelt
        before = _lines(self._earlier, self._was_at[path])
        rivals = sorted(self._new, key=lambda new: (basename(new) != basename(path), extension(new) != extension(path)))
        likeness = {new: self._likeness(before, new) for new in rivals[:_MOST_RIVALS]}
        best = max(likeness, key=likeness.__getitem__, default="")
        return best if best and likeness[best] > 0.5 else ""

    @cached_property
    def _new(self) -> list[str]:
        come = (path for path in self._tree.paths() if path not in self._was_at)
        return sorted(path for path in come if self._tree.locate(path) == (Kind.FILE, path))

    @cached_property
    def _by_spelling(self) -> dict[str, str]:
        return {_in_any_spelling(path): path for path in self._new}

    def _likeness(self, before: set[bytes], path: str) -> float:
        now = _lines(self._tree, path)
        return len(before & now) / max(len(before), len(now), 1)


def _in_any_spelling(path: str) -> str:
    """Without what is easily got wrong in a name that a host looks for: letter case, a leading dot and a plural."""
    return re.sub(r"(?<![^/])\.|s(?=[./])", "", path.lower())


def _lines(tree: Tree, path: str) -> set[bytes]:
    return set(tree.text_or_nothing(path, keep=False).splitlines())
