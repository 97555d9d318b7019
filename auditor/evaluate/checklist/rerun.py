"""Re-runs a row inside the artifacts folder. Nothing in a row ever reaches a shell."""

import re
from collections.abc import Callable
from typing import NamedTuple

from auditor.evaluate.checklist.artifacts import Artifacts, without_remark
from auditor.evaluate.checklist.expectations import (
    FileState,
    expected_count,
    expected_state,
    expected_success,
    expected_text,
)
from auditor.evaluate.checklist.manifest import Row
from auditor.evaluate.checklist.search import Query, Searcher, SearchError, text_of, to_python
from auditor.evaluate.checklist.sections import lines_in_section
from auditor.evaluate.checklist.verifications import (
    Command,
    FileCount,
    FileTest,
    LineCount,
    LogLine,
    NotUnderstoodError,
    Search,
    TableRow,
    Verification,
    read_verification,
)
from auditor.model.errors import UnreadableError
from auditor.parse.text import counted

# One word that ends in an extension or a slash, and is no web address.
_BARE_PATH = re.compile(r"`?(?!\w+://)[^\s`]*(?:\w\.[A-Za-z]\w*|/)`?")


class Rerun(NamedTuple):
    holds: bool
    found: str


class Rerunner(NamedTuple):
    artifacts: Artifacts
    searcher: Searcher
    # The lines of the manifest's own closing log.
    log: list[str]

    def rerun(self, row: Row) -> Rerun | None:
        """None for a command or prose, which is taken on trust. Raises NotUnderstoodError for a row that stays open."""
        try:
            match read_verification(row.verification):
                case None:
                    return self._bare_path(row.verification, row.expected)
                case Command(first):
                    self._demand_target(first)
                    return None
                case FileTest() as test:
                    return self._file_test(test, row.expected)
                case counting:
                    count, unit = self._count(counting)  # first, so that a missing target fails whatever is expected
                    return Rerun(_test_of_count(counting, row.expected)(count), counted(count, unit))
        except (FileNotFoundError, SearchError, UnreadableError) as error:
            return Rerun(False, str(error))

    def _bare_path(self, written: str, expected: str) -> Rerun | None:
        """The expected result tells a path from prose, and from a script that was run."""
        state, is_path = expected_state(expected), bool(_BARE_PATH.fullmatch(without_remark(written)))
        if written and (state in ("file", "folder") or (state == "exists" and "exist" in expected.lower())):
            return self._file_test(FileTest(written), expected)
        is_path = is_path or bool(state and re.fullmatch(r"[^\s:]+/\S+", written))
        if not is_path and not self.artifacts.has(written):
            return None
        is_script = written.strip("`").startswith("./") or expected_success(expected) is not None
        if not state and not expected_text(expected) and (is_script or self.artifacts.is_executable(written)):
            self.artifacts.files([written])
            return None
        return self._file_test(FileTest(written), expected)

    def _file_test(self, test: FileTest, expected: str) -> Rerun:
        if text := expected_text(expected):
            query = Query(to_python(text[0], "either" if text[1] else "fixed"))
            count = self.searcher.count(query, self.artifacts.files([test.path]))
            return Rerun(count > 0, counted(count, query.unit))
        states, found = self.artifacts.states(test.path)
        wanted: FileState | None = expected_state(expected)
        if wanted:
            # `test -d x | exists` asks for both, while `test -d x | does not exist` only denies.
            return Rerun(wanted in states and (wanted == "absent" or test.negated or test.state in states), found)
        if (succeeds := expected_success(expected)) is not None:
            return Rerun(((test.state in states) != test.negated) == succeeds, found)
        if "absent" in states and not test.negated:
            return Rerun(False, found)
        raise _not_understood(expected, "`file exists` or `exit 0`")

    def _demand_target(self, check: Verification) -> None:
        """Raises FileNotFoundError if the first part of a longer command has nothing to work on."""
        if isinstance(check, Search | LineCount):
            self.artifacts.files(check.places if isinstance(check, Search) else [check.place])
        elif isinstance(check, FileTest) and not check.negated and not self.artifacts.has(check.path):
            raise FileNotFoundError(self.artifacts.states(check.path)[1])

    def _count(self, check: Search | LineCount | FileCount | TableRow | LogLine) -> tuple[int, str]:
        match check:
            case Search(query, places):
                return self.searcher.count(query, self.artifacts.files(places)), query.unit
            case LineCount(place):
                return sum(text_of(path).count("\n") for path in self.artifacts.files([place])), "line"
            case FileCount(folder, name):
                return self.artifacts.count_named(folder, name), "file"
            case TableRow(place, text, section):
                lines = lines_in_section([text_of(path) for path in self.artifacts.files([place])], section)
                return sum(text in line for line in lines), "matching line"
            case LogLine(text):
                if not (logs := self.artifacts.logs()) and not self.log:
                    raise FileNotFoundError("there is no log")
                in_files = self.searcher.count(Query(re.escape(text)), logs)
                return in_files + sum(text in line for line in self.log), "matching line"


def _test_of_count(check: Verification, expected: str) -> Callable[[int], bool]:
    if isinstance(check, Search):
        if (succeeds := expected_success(expected)) is not None:
            return lambda count: ((count > 0) != check.negated) == succeeds
        if check.quiet and expected.strip("` ").isdecimal():
            raise NotUnderstoodError(f"`grep -q` prints no count; write `exit {expected.strip('` ')}` or drop -q")
    if test := expected_count(expected):
        return test
    raise _not_understood(expected, "`at least 1 match` or `0 matches`")


def _not_understood(expected: str, examples: str) -> NotUnderstoodError:
    return NotUnderstoodError(f"the expected result '{expected}' is not understood; write one such as {examples}")
