"""Where a tree's bytes come from: a folder on disk here, or a git revision in `revision.py`."""

import os
from enum import Enum
from typing import Protocol

from auditor.parse.names import from_disk, to_disk, with_slashes
from auditor.parse.text import read_file


class Kind(Enum):
    FILE = "file"
    FOLDER = "folder"
    LINK = "link"
    MISSING = "missing"
    # Beyond a symbolic link that dangles or loops, or one that leaves the repository.
    DANGLING = "dangling"
    OUTSIDE = "outside"
    # In a folder that cannot be listed, or in what is not checked out.
    UNKNOWN = "unknown"


class Source(Protocol):
    """Paths run from the root, and lead through no symbolic link. Each method raises OSError or UnreadableError."""

    def entries(self, folder: str) -> dict[str, Kind]: ...

    def read(self, path: str) -> tuple[bytes, int]:
        """A file's bytes and mode."""

    def link_text(self, path: str) -> str: ...

    def size(self, path: str) -> int: ...


class Folder:
    def __init__(self, root: str) -> None:
        self._root = root

    def _located(self, path: str) -> str:
        return f"{self._root}/{to_disk(path)}"

    def entries(self, folder: str) -> dict[str, Kind]:
        with os.scandir(self._located(folder)) as found:
            return {from_disk(entry.name): _kind(entry) for entry in found}

    def read(self, path: str) -> tuple[bytes, int]:
        return read_file(self._located(path))

    def link_text(self, path: str) -> str:
        return with_slashes(os.readlink(self._located(path)))

    def size(self, path: str) -> int:
        return os.lstat(self._located(path)).st_size


def _kind(entry: "os.DirEntry[str]") -> Kind:
    if entry.is_dir(follow_symlinks=False):
        return Kind.FOLDER
    return Kind.LINK if entry.is_symlink() else Kind.FILE
