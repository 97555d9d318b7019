"""The folder under evaluation."""

import os
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256

from auditor.collect.inventory.inventory import Inventory
from auditor.model.errors import UnreadableError
from auditor.parse.names import from_disk, join
from auditor.parse.patterns import Patterns
from auditor.parse.text import normalise
from auditor.system.tree import Kind, Tree

# What tools leave behind, and our own evaluations: none of it is the work.
_NOT_THE_WORK = (
    *("__pycache__/", ".*_cache/", ".hypothesis/", ".coverage", ".venv/", "venv/", ".tox/", "/target/", "/.ouroboros/"),
    *(f"{kind}-????????-????-????-????-????????????.*" for kind in ("eval", "brief", "form")),
    "*-after_*-????????T??????Z.json",
)


class Artifact:
    def __init__(self, root: str, apart: list[str]) -> None:
        """`apart` are the evaluation's own inputs, which may lie in the folder."""
        self.root = root
        self._apart = {from_disk(os.path.relpath(os.path.realpath(path), root)).replace(os.sep, "/") for path in apart}
        self.tree = Tree(root, Patterns(_NOT_THE_WORK))
        self.inventory = Inventory(self.tree)
        self.files = self._files(self.tree)
        self._digests: dict[tuple[str, int, int], str] = {}

    def _files(self, tree: Tree) -> list[str]:
        paths = (
            join(folder, name) for folder, names in tree.folders.items() for name in names if names[name] is Kind.FILE
        )
        return sorted(set(paths) - self._apart)

    def has(self, path: str) -> bool:
        return self.tree.locate(path).exists

    def text(self, path: str) -> bytes:
        return normalise(self.tree.read(path)[0])[0]

    def texts(self) -> Iterator[tuple[str, bytes]]:
        for path in self.files:
            with suppress(UnreadableError):
                if b"\0" not in (text := self.text(path))[:8192]:
                    yield path, text

    def snapshot(self) -> dict[str, str]:
        """Each file's content as it is now. Only a file whose size or time has changed is read again."""
        tree, digests = Tree(self.root, Patterns(_NOT_THE_WORK)), {}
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
