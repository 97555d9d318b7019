"""The folder or file under evaluation."""

import os
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256

from auditor.evaluate.stages.repository import repository_around
from auditor.model.errors import UnreadableError
from auditor.parse.frontmatter import read_frontmatter
from auditor.parse.names import ancestors, basename, from_disk, join, parent, way_to
from auditor.parse.patterns import Patterns
from auditor.system.snapshot import BYPRODUCTS
from auditor.system.tree import Kind, Tree

ENTRY = "SKILL.md"


class Artifact:
    def __init__(self, path: str, apart: list[str]) -> None:
        """`apart` are the evaluation's own inputs, which may lie in the folder."""
        self.path = os.path.realpath(path)
        # Where commands run and anchors start; and the one file in it that is the work, if not all of it is.
        self.root, name = (self.path, "") if os.path.isdir(path) else os.path.split(self.path)
        self.file = from_disk(name)
        self._apart = {way_to(os.path.realpath(each), self.root) for each in apart}
        self.tree = self._list()
        self.files = self._files(self.tree)
        self.repository = repository_around(self.root)
        self.excluded = self._excluded()
        self._skills = {parent(file) for file in self.files if basename(file) == ENTRY}
        self._digests: dict[tuple[str, int, int], str] = {}

    def _list(self) -> Tree:
        return Tree(self.root, Patterns(["*"] if self.file else BYPRODUCTS))

    def _files(self, tree: Tree) -> list[str]:
        if self.file:
            return [self.file]
        return sorted({path for path in tree.paths() if tree.locate(path) == (Kind.FILE, path)} - self._apart)

    def _excluded(self) -> set[str]:
        """The files that the repository's `exclude` keeps from our checks. One that is asked for by name is not."""
        around = self.repository
        if not around or self.file:
            return set()
        return {path for path in self.files if around.tree.exclude.covers(join(around.inner, path))}

    def in_skill(self, path: str) -> bool:
        return not self._skills.isdisjoint(ancestors(path))

    def skills_by_name(self) -> dict[str, list[str]]:
        named: dict[str, list[str]] = {}
        for folder in self._skills:
            with suppress(UnreadableError):
                name = basename(folder) if folder != "." else read_frontmatter(self.tree.text_at(ENTRY)).text("name")
                named.setdefault(name or ".", []).append(folder)
        return named

    def has(self, path: str) -> bool:
        return self.tree.locate(path).exists

    def texts(self) -> Iterator[tuple[str, bytes]]:
        for path in self.files:
            with suppress(UnreadableError):
                if not (content := self.tree.content(path)).is_binary:
                    yield path, content.text

    def snapshot(self) -> dict[str, str]:
        """Each file's content as it is now. Only a file whose size or time has changed is read again."""
        tree, digests = self._list(), {}
        for path in self._files(tree):
            with suppress(OSError):
                status = os.lstat(tree.on_disk(path))
                key = (path, status.st_size, status.st_ctime_ns + status.st_mtime_ns)
                if key not in self._digests:
                    self._digests[key] = str(key)
                    with suppress(UnreadableError):
                        self._digests[key] = sha256(tree.read(path)[0]).hexdigest()
                digests[path] = self._digests[key]
        return digests
