"""One owner's files, each read and parsed at most once."""

import re
from contextlib import suppress
from functools import cached_property

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.owners import Owner
from auditor.model.errors import UnreadableError
from auditor.model.tables.files import FileKind, Role
from auditor.parse.commands import INTERPRETER
from auditor.parse.file_kinds import FOLDERS, kind_by_name, role_of
from auditor.parse.names import basename, join, within
from auditor.parse.text import Content, looks_binary
from auditor.system.tree import Kind

_LFS_POINTER = b"version https://git-lfs."
_LARGEST_SCRIPT_WITHOUT_EXTENSION = 1024 * 1024
_RUN = (INTERPRETER + r"(?:[^ ]*/)?").encode()


class Bundle:
    def __init__(self, inventory: Inventory, owner: Owner) -> None:
        self.inventory = inventory
        self.tree = inventory.tree
        self.owner = owner
        self.files = inventory.files(owner)
        self._prefix = len(join(owner.folder, ""))
        self._contents: dict[str, Content] = {}

    def inner(self, path: str) -> str:
        """The path of one of its own files, from the owner's folder."""
        return path[self._prefix :]

    @cached_property
    def roles(self) -> dict[str, Role]:
        """Its files in order, with their roles. A symbolic link is among them only if it is the entry."""
        entry = self.owner.entry
        return {path: self._role(path) for path, kind in self.files.items() if kind is Kind.FILE or path == entry}

    @cached_property
    def documents(self) -> list[str]:
        """The Markdown that an agent may be given: a skill's pages, a plugin's agents and commands, or a prompt."""
        owner = self.owner
        if owner.kind == "prompt":
            return [owner.entry]
        pages = self.of_kinds("markdown")
        if owner.kind == "skill":
            return pages
        plugin = self.inventory.plugins[owner.folder]
        places = [path for key in ("agents", "commands") for path in (join(owner.folder, key), *plugin.listed(key))]
        return [path for path in pages if any(within(path, place) for place in places if place != owner.folder)]

    def of_kinds(self, *kinds: FileKind) -> list[str]:
        """Its files that are of one of these kinds, going by their names."""
        return [path for path in self.roles if kind_by_name(self.inner(path)) in kinds]

    def ending(self, *endings: str) -> list[str]:
        return [path for path in self.roles if path.endswith(endings)]

    @cached_property
    def unit_files(self) -> list[str]:
        """Its files, with those of the skills that are nested with it."""
        return self.inventory.unit_files(self.owner) if self.inventory.holds_others(self.owner) else list(self.files)

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        """Those files by lower-case name."""
        named: dict[str, list[str]] = {}
        for path in self.unit_files:
            named.setdefault(basename(path).lower(), []).append(path)
        return named

    def content(self, path: str) -> Content:
        """Of any file in the repository."""
        if path not in self._contents:
            self._contents[path] = self.tree.content(path)
        return self._contents[path]

    def text_or_nothing(self, path: str) -> bytes:
        with suppress(UnreadableError):
            return self.content(path).text
        return b""

    def kind(self, path: str) -> FileKind:
        """Of one of its own files, by its name and first bytes."""
        kind = kind_by_name(self.inner(path))
        if kind in ("data", "binary") or (kind is None and self.tree.size(path) > _LARGEST_SCRIPT_WITHOUT_EXTENSION):
            return kind or "binary"
        raw, _, text, _ = self.content(path)
        if looks_binary(text) and path != self.owner.entry:
            return "binary"
        if (kind is None and not text.startswith(b"#!")) or (len(raw) < 1024 and raw.startswith(_LFS_POINTER)):
            return "data"
        return kind or "source"

    def is_lfs_pointer(self, path: str) -> bool:
        try:
            if path not in self._contents and self.tree.size(path) > 1024:
                return False
            return self.content(path).raw.startswith(_LFS_POINTER)
        except UnreadableError:
            return False

    def _role(self, path: str) -> Role:
        """By its folders and name, unless the entry file says otherwise."""
        if self.owner.scaffold:
            return "template"
        if path == self.owner.entry:
            return "working"
        inner = self.inner(path)
        role = role_of(inner)
        if role == "about" or (role == "working" and self._is_for_maintainers(inner)):
            return "working" if basename(inner).lower().encode() in self._entry_text else "about"
        if role != "working" and kind_by_name(inner) == "source" and inner.lower().encode() in self._entry_text:
            return "working" if re.search(_RUN + re.escape(inner.lower().encode()), self._entry_text) else role
        return role

    def _is_for_maintainers(self, inner: str) -> bool:
        """What is in a hidden folder, notes in capitals, and the pages of a repository that is itself a skill."""
        first, slash, _ = inner.partition("/")
        if slash and (inner[0] == "." or "/." in inner.rpartition("/")[0]):
            return True
        if not inner.endswith(".md") or self.owner.kind != "skill":
            return False
        return (not slash and inner[:-3].isupper()) or (self.owner.folder == "." and first not in FOLDERS["bundle"])

    @cached_property
    def _entry_text(self) -> bytes:
        return self.text_or_nothing(self.owner.entry).lower()
