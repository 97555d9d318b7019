"""One skill's files, each read at most once."""

from functools import cached_property
from typing import NamedTuple

from auditor.collect.inventory.owners import Inventory, Owner
from auditor.model.errors import UnreadableError
from auditor.parse.names import basename, join
from auditor.parse.text import normalise
from auditor.system.tree import Kind

_LFS_POINTER = b"version https://git-lfs."


class Content(NamedTuple):
    raw: bytes
    mode: int
    # UTF-8 with LF line ends.
    text: bytes
    encoding: str


class Bundle:
    def __init__(self, inventory: Inventory, skill: Owner) -> None:
        self.inventory = inventory
        self.tree = inventory.tree
        self.skill = skill
        self.files = inventory.files(skill)
        self._prefix = len(join(skill.folder, ""))
        self._contents: dict[str, Content] = {}

    def inner(self, path: str) -> str:
        """The path of one of its own files, from the skill's folder."""
        return path[self._prefix :]

    @cached_property
    def installed(self) -> list[str]:
        """The files of all that installs with it."""
        if self.inventory.holds_others(self.skill):
            return self.inventory.installed_files(self.skill)
        return list(self.files)

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        """Those files by lower-case name."""
        named: dict[str, list[str]] = {}
        for path in self.installed:
            named.setdefault(basename(path).lower(), []).append(path)
        return named

    def content(self, path: str) -> Content:
        if path not in self._contents:
            kind, real = (Kind.FILE, path) if self.files.get(path) is Kind.FILE else self.tree.locate(path)
            if kind is not Kind.FILE:
                raise UnreadableError("not a file of the repository")
            raw, mode = self.tree.read(real)
            self._contents[path] = Content(raw, mode, *normalise(raw))
        return self._contents[path]

    def is_lfs_pointer(self, path: str) -> bool:
        try:
            if path not in self._contents and self.tree.size(path) > 1024:
                return False
            return self.content(path).raw.startswith(_LFS_POINTER)
        except UnreadableError:
            return False
