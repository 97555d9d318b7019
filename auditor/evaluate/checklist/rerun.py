"""Re-runs a row inside the artifacts folder. Nothing in a row ever reaches a shell."""

import operator
import os
import posixpath
import re
import shlex
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from auditor.evaluate.checklist.manifest import Row
from auditor.evaluate.checklist.search import Searcher, SearchError, Syntax, text_of, to_python
from auditor.evaluate.checklist.sections import lines_in_section
from auditor.model.errors import UnreadableError
from auditor.parse.names import climbs, from_disk, join, within
from auditor.parse.patterns import Patterns, glob_pattern
from auditor.parse.text import counted
from auditor.system.tree import Kind, Place, Tree

_COMPARISONS = {">=": operator.ge, "≥": operator.ge, "<=": operator.le, "≤": operator.le, ">": operator.gt}
_COMPARISONS |= {"<": operator.lt, "!=": operator.ne, "at least": operator.ge, "at most": operator.le}
_EXPECTED_COUNT = re.compile(
    r"(?:(?:match |line |hit )?count ?)?(>=|<=|==?|!=|[<>≥≤]|at least|at most|exactly)? ?(\d{1,18}|no|zero)"
    r"(?: (?:match|matches|hits?|lines?))?"
)
_PRESENT = re.compile(r"(?:one )?(?:line|row) present|present|matches")
_EXISTS = re.compile(r"(file|dir|directory|folder)? ?exists")
_GREP = re.compile(r"grep (regex )?`([^`]*)` (?:(over|in) )?(.+)")
_LINE_COUNT = re.compile(r"wc -l (?:< ?)?(.+)")
_LOG_LINE = re.compile(r"(?:(\S+) )??(?:log )?line containing `([^`]*)`(?: in (\S+))?")
_PROSE = re.compile(
    r"(?:^| )(?:after|before|between|within|under|above|below|following|in|on|at|of|for|the|is)(?: |$)| `"
)
_TABLE_ROW = re.compile(r"(`[^`]+`|\S+) row for `([^`]*)`(?: (?:in|under) (.+))?")
# Such as run.log, run.log.1, CLI_PROGRESS_LOG.md and logs/today.txt, but neither CHANGELOG.md nor log.py.
_LOG_FILE = re.compile(
    r"\.log(?:\.\d+)?$|(?:(?:^|/)logs?/(?:.*/)?|(?<![a-z])logs?(?![a-z]))[^/.]*(?:\.(?:md|txt|out|jsonl))?$",
    re.IGNORECASE,
)
# Another checklist or verdict repeats the very text that is looked for.
_CHECKLIST = re.compile("_EVAL_(?:CRITERIA|VERDICT)")


class CannotRerunError(Exception):
    """Why a row has to be taken on trust."""


class Rerun(NamedTuple):
    holds: bool
    found: str


class Artifacts:
    def __init__(self, root: str, searcher: Searcher, own_files: set[str], log: list[str]) -> None:
        """`own_files`, the manifest and its verdict, repeat every pattern and so are left out of wide searches."""
        self._tree = Tree(os.path.realpath(root), Patterns([]), every_file=True)
        self._searcher = searcher
        self._own_files = own_files
        self._log = log

    def rerun(self, row: Row) -> Rerun:
        how, expected = row.verification, " ".join(row.expected.strip("`").lower().split())
        try:
            if wanted := _EXISTS.fullmatch(expected):
                return self._exists(how, wanted[1])
            holds = _expectation(expected)
            count, noun = self._count(how)
            return Rerun(holds(count), counted(count, noun))
        except (FileNotFoundError, SearchError, UnreadableError) as error:
            return Rerun(False, str(error))

    def _locate(self, written: str) -> Place:
        path = written.strip("`'\" ").replace("\\", "/")
        home = from_disk(self._tree.root).replace(os.sep, "/")
        if within(path, home):
            path = "." + path[len(home) :]
        elif re.match(r"[A-Za-z]:/", path):
            # A path from another machine is mapped through the artifacts folder's own name.
            _, found, rest = f"{path}/".rpartition(f"/{posixpath.basename(home)}/")
            path = f"./{rest}" if found else "/"
        path = posixpath.normpath(path)
        place = Place(Kind.OUTSIDE, path) if climbs(path) or path.startswith("~") else self._tree.locate(path)
        if place.kind in (Kind.OUTSIDE, Kind.UNKNOWN):
            raise CannotRerunError("its path is outside the artifacts folder, or cannot be listed")
        return place

    def _exists(self, written: str, kind: str | None) -> Rerun:
        if not written:
            raise CannotRerunError("it names no path")
        place = self._locate(written)
        if not place.exists:
            written = re.sub(r"^(?:test -[efd]|ls) | \([^()]*\)$", "", written.strip("`"))
            place = self._locate(written)
        if not place.exists:
            matches = self._glob(place.path) if "*" in written and kind in (None, "file") else []
            return Rerun(bool(matches), f"{written} {'found' if matches else 'not found'}")
        right = kind is None or (kind == "file") == (place.kind is Kind.FILE)
        return Rerun(right, f"{written} {'found' if right else f'is a {place.kind.value}'}")

    def _count(self, how: str) -> tuple[int, str]:
        command = how[1:-1] if how.count("`") == 2 and how[0] == how[-1] == "`" else how
        if lines := _LINE_COUNT.fullmatch(command):
            return sum(text_of(path).count("\n") for path in self._files(lines[1])), "line"
        return self._matching_lines(how, command), "matching line"

    def _matching_lines(self, how: str, command: str) -> int:
        if grep := _GREP.fullmatch(how):
            return self._searcher.count(to_python(grep[2], "either" if grep[1] else "basic"), self._files(grep[4]))
        if command.startswith("grep -"):
            return self._searcher.count(*self._grep_command(command))
        if table := _TABLE_ROW.fullmatch(how):
            texts = [text_of(path) for path in self._files(table[1])]
            return sum(table[2] in line for line in lines_in_section(texts, table[3] or ""))
        if log := _LOG_LINE.fullmatch(how):
            return self._log_lines(log[2], log[3] or (log[1] if "." in (log[1] or "") else None))
        raise CannotRerunError("no program can interpret it")

    def _log_lines(self, text: str, named: str | None) -> int:
        if named:
            return self._searcher.count(re.escape(text), self._files(named))
        if not self._logs and not self._log:
            raise CannotRerunError("it names no file, and there is no log")
        return sum(text in line for line in self._log) + self._searcher.count(re.escape(text), self._logs)

    def _grep_command(self, command: str) -> tuple[str, list[str]]:
        try:
            words = shlex.split(command)[1:]
        except ValueError:
            words = []
        flags = ""
        while words and re.fullmatch(r"-[cEFiwxqnr]+", words[0]):
            flags += words.pop(0)
        if len(words) != 2 or words[0].startswith("-"):
            raise CannotRerunError("only a single grep of one file is re-run")
        syntax: Syntax = "fixed" if "F" in flags else "extended" if "E" in flags else "basic"
        pattern = to_python(words[0], syntax)
        pattern = f"^(?:{pattern})$" if "x" in flags else rf"(?<!\w)(?:{pattern})(?!\w)" if "w" in flags else pattern
        return ("(?i)" if "i" in flags else "") + pattern, self._files(words[1])

    def _files(self, written: str) -> list[str]:
        place = self._locate(written)
        if place.kind is Kind.FILE:
            return [self._tree.on_disk(place.path)]
        if not place.exists and _PROSE.search(written):
            raise CannotRerunError("it says where to look in prose")
        paths = (
            self._glob(join(place.path, "**") if place.exists else place.path) if place.exists or "*" in written else []
        )
        if not paths:
            raise FileNotFoundError(f"{written} not found")  # so a missing log never shows "0 matches"
        return paths

    def _glob(self, glob: str) -> list[str]:
        return [self._tree.on_disk(path) for path in filter(re.compile(glob_pattern(glob)).fullmatch, self._listed)]

    @cached_property
    def _listed(self) -> list[str]:
        tree = self._tree
        paths = [path for path in tree.paths() if tree.locate(path) == (Kind.FILE, path)]
        return sorted(path for path in paths if os.path.normpath(tree.on_disk(path)) not in self._own_files)

    @cached_property
    def _logs(self) -> list[str]:
        logs = [path for path in self._listed if _LOG_FILE.search(path) and not _CHECKLIST.search(path)]
        return [self._tree.on_disk(path) for path in logs]


def _expectation(expected: str) -> Callable[[int], bool]:
    if _PRESENT.fullmatch(expected):
        return lambda count: count > 0
    wanted = _EXPECTED_COUNT.fullmatch(expected)
    if not wanted:
        raise CannotRerunError("no program can interpret it")
    compare, number = _COMPARISONS.get(wanted[1], operator.eq), int(wanted[2]) if wanted[2].isdigit() else 0
    return lambda count: compare(count, number)
