"""Lays git revisions out in a scratch folder, straight from their objects: no checkout, hook or filter."""

import os
import re
from contextlib import suppress

from auditor.model import limits
from auditor.model.errors import InputError
from auditor.parse.names import from_bytes, lineage, parent, to_disk
from auditor.system import git

_RECORD = re.compile(r"(\d+) \w+ (\w+)\t([^\0]*)\0")
_REFUSED_BY_WINDOWS = r'(?i)[<>:"|?*\\\x01-\x1f]|[. ](?:/|$)|(?:^|/)(?:con|prn|aux|nul|com\d|lpt\d) *(?:[./]|$)'
_LINK, _SUBMODULE = "120000", "160000"


class Export:
    def __init__(self, root: str, folder: str) -> None:
        self._root = root
        self.folder = os.path.realpath(folder)
        # The mode and object of each path that is laid out.
        self.entries: dict[str, tuple[str, str]] = {}
        # Those of them whose content the clone lacks.
        self.absent: set[str] = set()

    def move_to(self, commit: str) -> None:
        """Only what differs from the last revision is rewritten."""
        listing = git.ask(self._root, "ls-tree", "-r", "-z", commit)
        if listing is None:
            raise InputError(f"git cannot list {commit[:12]}{git.shallow_hint(self._root)}")
        records = _RECORD.findall(from_bytes(listing))
        entries = {
            path: (mode, name)
            for mode, name, path in records
            if {"", ".", "..", ".git"}.isdisjoint(re.split(r"[/\\]", path.lower()))
        }
        folders = {folder for home in set(map(parent, entries)) for folder in lineage(home)}
        for path, entry in self.entries.items():
            if entries.get(path) != entry:
                self._remove(path, folders)
        changed = [path for path, entry in entries.items() if self.entries.get(path) != entry]
        self.entries = entries
        with git.start(self._root, "cat-file", "--batch") as objects:
            assert objects.stdin and objects.stdout
            for path in changed:
                mode, name = entries[path]
                content = None
                if mode != _SUBMODULE:
                    objects.stdin.write(name.encode() + b"\n")
                    objects.stdin.flush()
                    header = objects.stdout.readline().split()
                    if not header:
                        raise InputError(f"git cannot read {path} of {commit[:12]}; is the clone partial?")
                    if header[-1].isdigit():
                        size = int(header[-1])
                        content = objects.stdout.read(min(size, limits.FILE_BYTES + 1))  # enough to be past the limit
                        unread = size + 1 - len(content)
                        while unread > 0:
                            unread -= len(objects.stdout.read(min(unread, 1 << 20))) or unread
                self._write(path, mode, content)

    def _remove(self, path: str, staying: set[str]) -> None:
        """Also removes the folders that this leaves empty, unless they are `staying`."""
        self.absent.discard(path)
        if not self._is_real_folder(parent(path)):
            return
        with suppress(OSError):
            (os.rmdir if self.entries[path][0] == _SUBMODULE else os.unlink)(self._on_disk(path))
            while (path := parent(path)) != "." and path not in staying:
                os.rmdir(self._on_disk(path))

    def _write(self, path: str, mode: str, content: bytes | None) -> None:
        located = self._on_disk(path)
        if not self._is_real_folder(parent(path)):
            return  # only a forged tree has a link and a folder of one name
        if os.name == "nt" and re.search(_REFUSED_BY_WINDOWS, path):
            return  # no checkout there has it either
        os.makedirs(located if mode == _SUBMODULE else os.path.dirname(located), exist_ok=True)
        if mode == _SUBMODULE or os.path.lexists(located):
            return
        if mode == _LINK and content:
            with suppress(OSError, ValueError):  # where links cannot be made, git writes text too
                os.symlink(os.fsdecode(content), located)
                return
        if content is None:
            self.absent.add(path)
        with open(located, "xb") as file:
            file.write(content or b"")
        if mode == "100755":
            os.chmod(located, 0o755)

    def _is_real_folder(self, folder: str) -> bool:
        while folder != ".":
            if os.path.islink(self._on_disk(folder)):
                return False
            folder = parent(folder)
        return True

    def _on_disk(self, path: str) -> str:
        return os.path.join(self.folder, to_disk(path))
