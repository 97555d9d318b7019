"""One owner's powers as they are found, with the programs that it bundles or that its commands name."""

import json
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from hashlib import sha256
from typing import Any, NamedTuple

from auditor.collect.powers.scans import POWERS, fit_to_show, is_unpinned, reached_by
from auditor.collect.rows import Rows
from auditor.model.errors import MalformedError, UnreadableError
from auditor.model.facts import Note
from auditor.model.powers import NOT_READ, Holder, PowerKind
from auditor.model.tables.powers import Power
from auditor.parse.file_kinds import READ_BY_AGENTS, is_shell, kind_by_name
from auditor.parse.hidden import spelt_out
from auditor.parse.names import extension, parent, relative, resolve
from auditor.parse.text import LineIndex, normalise
from auditor.system.tree import Kind

_PROGRAMS = POWERS["programs"]
_MAGIC = tuple(map(bytes.fromhex, _PROGRAMS["magic"]))
# Their values are shown whole. The others may lose a secret, and so are compared by a digest.
_PLAIN = ("script", "binary", "address", "variable")


class Where(NamedTuple):
    path: str
    hosts: list[str]
    line: int | None = None


class Holdings:
    def __init__(self, rows: Rows, holder: Holder, folder: str, plugin: str = "") -> None:
        self.rows, self.tree, self.holder, self.folder = rows, rows.tree, holder, folder
        self._starts = [folder, plugin or "."]
        # The files whose declarations were read, and the programs.
        self.read: set[str] = set()
        self._found: dict[tuple[object, ...], Power] = {}
        # The bytes of each file that was looked at, or None if it is no program.
        self._programs: dict[str, bytes | None] = {}

    def add(
        self, kind: PowerKind, value: str, where: Where, *, approved: bool = False, declaration: Any = None
    ) -> Power:
        """What two hosts read is one row. `declaration` is what else decides the power, and is not shown."""
        raw = "" if kind in _PLAIN else json.dumps([value, declaration], sort_keys=True, default=str)
        key = (
            (kind, value, where.path) if kind in ("address", "variable") else (kind, value, where.path, where.line, raw)
        )
        if key not in self._found:
            shown = spelt_out(value) if kind in _PLAIN else fit_to_show(value)
            row = Power(path=where.path, owner=self.folder, owner_kind=self.holder, kind=kind, value=shown, hosts=[])
            row.line, row.folder, row.approved = where.line, self.folder if self.holder == "skill" else None, approved
            row.declaration = _digest(raw.encode())
            self._found[key] = row
            self.rows.add(row)
        row = self._found[key]
        row.hosts = sorted({*row.hosts, *where.hosts})
        return row

    def add_command(self, kind: PowerKind, value: str, command: str, where: Where, declaration: Any = None) -> Power:
        row = self.add(kind, value, where, declaration=declaration)
        self.add_reach(command, where)
        programs = [content for path in self._named_by(command) if (content := self.add_file(path, where.hosts))]
        row.unpinned, row.digest = is_unpinned(command), _digest(b"\0".join(programs))
        return row

    def add_reach(self, command: str, where: Where, only: PowerKind | None = None) -> None:
        for kind, name, _ in reached_by(command.encode(errors="replace"), is_shell=True):
            if only in (None, kind):
                self.add(kind, name, where)

    def _named_by(self, command: str) -> list[str]:
        """The files that its words stand for, from the owner's folder or from any place that an earlier word names."""
        starts, files = dict.fromkeys(self._starts), []
        for word in re.findall(r"[\w./@+-]+", re.sub(r"\$\{?\w+", " ", command).replace("\\", "/")):
            places = (self.tree.locate(resolve(start, word)) for start in starts)
            if place := next((each for each in places if each.exists), None):
                files += [place.path] if place.kind is Kind.FILE else []
                starts[parent(place.path) if place.kind is Kind.FILE else place.path] = None
        return files

    def add_file(self, path: str, hosts: list[str]) -> bytes | None:
        """Lists the file if it is a program, and then gives its content."""
        if path not in self._programs:
            self._programs[path] = None
            with self.guarded(path):
                self._programs[path] = self._program(Where(path, hosts), extension(path))
            if self._programs[path] is not None:
                self.read.add(path)
        return self._programs[path]

    def programs(self) -> list[tuple[str, list[str]]]:
        """The scripts that are listed so far, each with its hosts."""
        return [(row.path, row.hosts) for row in self._found.values() if row.kind == "script"]

    def _program(self, where: Where, ending: str) -> bytes | None:
        is_named_so = ending in (*_PROGRAMS["scripts"], *_PROGRAMS["binaries"]) or "/bin/" in f"/{where.path}"
        if not is_named_so and not self._starts_like_a_program(where.path):
            return None
        raw, name = self._bytes_of(where.path), relative(where.path, self.folder)
        if ending in _PROGRAMS["binaries"] or raw.startswith(_MAGIC):
            self._add_program("binary", name, where, raw)
            return raw
        text = normalise(raw)[0]
        shebang = text[:200].partition(b"\n")[0] if text.startswith(b"#!") else b""
        if not shebang and ending not in _PROGRAMS["scripts"] and parent(name) != "bin":
            return None
        self._add_program("script", name, where, text)
        lines = LineIndex(text)
        for kind, value, offset in reached_by(text, is_shell=is_shell(where.path, shebang)):
            self.add(kind, value, where._replace(line=lines.at(offset)))
        return text

    def _add_program(self, kind: PowerKind, name: str, where: Where, content: bytes) -> None:
        """In `bin` a program's name is a command, so there another name is another power."""
        self.add(kind, name, where).content = "" if parent(name) == "bin" else _digest(content)

    def _starts_like_a_program(self, path: str) -> bool:
        try:
            start = self._bytes_of(path)[:16]
        except UnreadableError as error:
            self.not_read(path, str(error))
            return False
        return start.startswith(_MAGIC) or normalise(start)[0].startswith(b"#!")

    def _bytes_of(self, path: str) -> bytes:
        """They are kept if the owner's own readers will want them too."""
        return self.tree.read(self.tree.locate(path).path, keep=kind_by_name(path) in READ_BY_AGENTS)[0]

    def reading(self, path: str) -> AbstractContextManager[None]:
        """Around the reading of a file's declarations."""
        self.read.add(path)
        return self.guarded(path)

    @contextmanager
    def guarded(self, path: str) -> Iterator[None]:
        with self.rows.reading(path, Power):
            try:
                yield
            except MalformedError as error:
                raise UnreadableError(str(error)) from error

    def not_read(self, path: str, what: str) -> None:
        """For what is left unread by design. Unlike a file that cannot be read, it leaves no rule incomplete."""
        self.rows.notes.append(Note(Power.table, f"{NOT_READ}{path}: {what}"))


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:16] if content else ""
