"""Proves anchors against the disk, never against the facts, so that stale or invented facts are caught."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Protocol

from auditor.model.errors import InputError, UnreadableError
from auditor.parse.configuration import inside
from auditor.parse.names import basename, from_disk, join, parent, to_disk
from auditor.parse.text import counted, normalise, read_file

_ANCHOR = re.compile(r"\[(SKILL|REPO):(.+?)(?::([0-9]{1,9}))?\]|\[RULE:(.+)\]", re.DOTALL)
_CLAUSE = re.compile(r"§([0-9]+(?:\.[0-9]+)*)-(.*\S.*)", re.DOTALL)


class AnchorError(Exception):
    """Why an anchor does not resolve."""


class Disk:
    def __init__(
        self, root: str, root_prompts: Sequence[str], unsaved: Mapping[str, str] = {}, spelt: Mapping[str, str] = {}
    ) -> None:
        self._unsaved, self._spelt = unsaved, spelt
        self._root = root
        self._root_prompts = root_prompts
        self._names: dict[str, frozenset[str]] = {}
        self._lines: tuple[str, list[bytes]] = ("", [])
        self._clauses: list[tuple[str, str]] | None = None

    def place(self, path: str, line: int | None) -> str:
        """Raises unless `path` exists in that letter case and has that line. Returns the line's text."""
        saved = self._spelt.get(path, path)
        is_there = basename(saved) in self._listing(parent(saved)) or path in self._unsaved
        if not is_there or path.startswith(("/", "./")):
            self._check_plain(path)
            raise AnchorError(f"{path} does not exist")
        if line is None:
            return ""
        if self._lines[0] != path:
            text = self.text(path)
            self._lines = (path, text.removesuffix(b"\n").split(b"\n") if text else [])
        lines = self._lines[1]
        if not 0 < line <= len(lines):
            raise AnchorError(f"{path} has {counted(len(lines), 'line')}")
        return lines[line - 1].decode(errors="ignore")

    def _check_plain(self, path: str) -> None:
        if not {"", ".", ".."}.isdisjoint(path.split("/")):
            raise AnchorError("a path must run from the root, without `.` or `..`")

    def _listing(self, folder: str) -> frozenset[str]:
        unlisted, above = [], folder
        while above not in self._names:
            unlisted.append(above)
            if above == ".":
                break
            above = parent(above)
        for each in reversed(unlisted):
            self._names[each] = frozenset()
            if each == "." or basename(each) in self._names[parent(each)]:
                located = f"{self._root}/{to_disk(each)}"
                with suppress(OSError, InputError):  # then nothing in it can be shown to exist
                    if os.path.islink(located):
                        inside(self._root, to_disk(each))
                    self._names[each] = frozenset(map(from_disk, os.listdir(located)))
        return self._names[folder]

    def text(self, path: str) -> bytes:
        if path in self._unsaved:
            return normalise(self._unsaved[path].encode())[0]
        self._check_plain(path := self._spelt.get(path, path))
        located = f"{self._root}/{to_disk(path)}"
        try:
            return normalise(read_file(inside(self._root, to_disk(path)) if os.path.islink(located) else located)[0])[0]
        except (UnreadableError, InputError) as error:
            raise AnchorError(f"{path} cannot be read: {error}") from error

    def clause(self, clause: str) -> None:
        parts = _CLAUSE.fullmatch(clause)
        if not parts:
            raise AnchorError("a clause is written §<number>-<title>")
        if self._clauses is None:
            self._clauses = [found for path in self._root_prompts for found in self._clauses_of(path)]
        title = " ".join(parts[2].split())
        if not any(number == parts[1] and heading.startswith(title) for number, heading in self._clauses):
            raise AnchorError(f"no root prompt has `### {title}` under `## {parts[1]}.`; correct the rule's clause")

    def _clauses_of(self, path: str) -> list[tuple[str, str]]:
        from auditor.parse.markdown import Document

        try:
            self.place(path, None)
            document = Document(self.text(path))
        except (AnchorError, UnreadableError):
            return []
        clauses, section = [], ""
        for (level, title), (start, end, _) in zip(document.titles(), document.headings, strict=True):
            if level < 3:
                numbered = re.match(r"([0-9]+(?:\.[0-9]+)*)\.(?![0-9])", title) if level == 2 else None
                section = numbered[1] if numbered else ""
            elif level == 3:
                # With its marks too, for a clause that was copied from the source.
                clauses += [
                    (section, title),
                    (section, " ".join(document.data[start:end].decode().lstrip("# ").split())),
                ]
        return clauses

    def anchor(self, text: str, skills: Mapping[str, Sequence[str]]) -> None:
        """Checks a written anchor. `skills` gives the folders that go by each name."""
        parts = _ANCHOR.fullmatch(text.strip())
        if not parts:
            raise AnchorError(
                "not an anchor; write [REPO:path], [REPO:path:line], [SKILL:name/path] or [RULE:§N-title]"
            )
        form, path, line, clause = parts.groups()
        if clause:
            return self.clause(clause)
        if form == "SKILL":
            name, _, inner = path.partition("/")
            if len(skills.get(name, ())) != 1:
                raise AnchorError(f"not exactly one skill is called {name}; use [REPO:path]")
            path = join(skills[name][0], inner)
        self.place(path, int(line) if line else None)
        try:
            inside(self._root, to_disk(path))
        except InputError as error:
            raise AnchorError("it leads out of the repository") from error
        return None


class Files(Protocol):
    def entries_of(self, path: str) -> Mapping[str, object]: ...

    def text_at(self, path: str, *, keep: bool) -> bytes: ...


class RevisionDisk(Disk):
    """Proves anchors against git's objects."""

    def __init__(self, files: Files) -> None:
        super().__init__("", [])
        self._files = files

    def _listing(self, folder: str) -> frozenset[str]:
        return frozenset(self._files.entries_of(folder))

    def text(self, path: str) -> bytes:
        try:
            return self._files.text_at(path, keep=False)
        except UnreadableError as error:
            raise AnchorError(f"{path} cannot be read: {error}") from error


def columns_of(subject: str, line: str) -> tuple[int, int]:
    """Where a line holds the subject as a whole word, in a link's destination if it is there. Else all its text."""
    places = (rf"(?<=\]\(){re.escape(subject)}(?![\w/-]|\.\w)", rf"(?<![\w./-]){re.escape(subject)}(?![\w/-]|\.\w)")
    for pattern in places if subject and line.count(subject) > 1 else ():
        if found := re.search(pattern, line):
            return found.start() + 1, found.end() + 1
    if subject and subject in line:
        return line.index(subject) + 1, line.index(subject) + len(subject) + 1
    start = len(line) - len(line.lstrip()) if line.strip() else 0
    return start + 1, max(len(line.rstrip()), start) + 1


def write_anchor(path: str, line: int | None, folder: str | None, *, unique: bool) -> str:
    """`unique` says that no other skill's folder has the same name."""
    suffix = f":{line}]" if line else "]"
    if unique and folder and path.startswith(folder + "/"):
        return f"[SKILL:{basename(folder)}/{path[len(folder) + 1 :]}{suffix}"
    return f"[REPO:{path}{suffix}"
