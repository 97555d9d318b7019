"""Reads how a row is verified: as a file test, a search or a line count, or as something that is never re-run."""

import getopt
import re
import shlex
from typing import NamedTuple

from auditor.evaluate.checklist.expectations import FileState
from auditor.evaluate.checklist.search import Query, Syntax, Unit, to_python

SEARCH_PROGRAM = re.compile(r"(?:! )?(?:git )?(?:[ef]?grep|rg)\b")

_QUOTED = r"""'[^']*'|"(?:[^"\\]|\\.)*"|`[^`]*`"""
_STRAIGHT_QUOTES = str.maketrans("\u201c\u201d\u2018\u2019", "\"\"''")
_OPERATOR = re.compile(rf"{_QUOTED}|\\.|([|;&]+|\d?>)")
_BACKTICK_GREP = re.compile(r"grep (regex )?`([^`]*)` (?:(?:over|in) )?(.+)")
_FILE = r"(?P<file>`[^`]+`|\S+\.\w+)"
_SEARCHES_FOR_TEXT = (
    re.compile(rf"{_FILE} (?:contains|mentions|includes|has a line containing) (?P<text>{_QUOTED}|\S+)"),
    re.compile(rf"(?:search|search for|grep for) (?P<text>{_QUOTED}|\S+) in (?P<file>.+)"),
    re.compile(rf"(?:search|grep) {_FILE} for (?P<text>{_QUOTED}|\S+)"),
)
_FIND = re.compile(r"find (\S+)(?: -type f)? -name (\S+)(?: -type f)?")
_VIEWER = re.compile(r"(?:cat|head|tail)(?: -\w+(?: \d+)?)* ([^\s-]\S*)")
_LINE_COUNT = re.compile(r"wc -l (?:< ?)?(.+)")
_LOG_LINE = re.compile(r"(?:(\S+) )??(?:log )?line containing `([^`]*)`(?: in (\S+))?")
_TABLE_ROW = re.compile(r"(`[^`]+`|\S+) row for `([^`]*)`(?: (?:in|under) (.+))?")
_TEST = re.compile(r"(! )?(?:test|\[\[?) (! )?-([edfrsx]) (.+?)(?: \]\]?)?")
_LISTING = re.compile(r"(?:ls|stat)(?: -\w+)* (.+)|(?:(?:file|dir|directory|folder) )?(`[^`]+`|\S+[./]\S*) exists")
_TESTED: dict[str, FileState] = {"d": "folder", "f": "file", "s": "filled", "x": "executable"}
_FLAGS = "cEFGPiwxvqnrRlosHhIae:"
_LONG_FLAGS = {"count": "c", "extended-regexp": "E", "fixed-strings": "F", "ignore-case": "i", "word-regexp": "w"}
_LONG_FLAGS |= {"line-regexp": "x", "invert-match": "v", "quiet": "q", "line-number": "n", "recursive": "r"}


class NotUnderstoodError(Exception):
    """Why a search or a file test could not be re-run. Its row stays OPEN."""


class FileTest(NamedTuple):
    path: str
    state: FileState = "exists"
    negated: bool = False


class Search(NamedTuple):
    query: Query
    # Files, folders or globs, as they were written.
    places: list[str]
    negated: bool = False
    # With `-q`, a number in the expected result could be a count or an exit code.
    quiet: bool = False


class LineCount(NamedTuple):
    place: str


class FileCount(NamedTuple):
    folder: str
    name: str


class TableRow(NamedTuple):
    place: str
    text: str
    section: str


class LogLine(NamedTuple):
    text: str


class Command(NamedTuple):
    """A shell command that is not re-run, but starts with a search or a file that can be looked for."""

    first: "Verification"


Verification = FileTest | Search | LineCount | FileCount | TableRow | LogLine | Command | None


def read_verification(written: str) -> Verification:
    """None for prose, a bare path and any other command."""
    written = re.sub(r"^[A-Za-z]+(?= )(?! exists)", lambda word: word[0].lower(), written).removeprefix("run ")
    if whole := re.fullmatch(r"`(?:\$ )?([^`]+)`(?: \([^()]*\))?", written):
        written = whole[1]
    if not re.search(_QUOTED, written):  # a word processor has curled them
        written = written.translate(_STRAIGHT_QUOTES)
    return _in_words(written) or _in_shell_syntax(written)


def _in_words(written: str) -> Verification:
    if grep := _BACKTICK_GREP.fullmatch(written):
        return Search(Query(to_python(grep[2], "either" if grep[1] else "basic")), [grep[3]])
    for wording in _SEARCHES_FOR_TEXT:
        if found := wording.fullmatch(written):
            text = found["text"][1:-1] if re.fullmatch(_QUOTED, found["text"]) else found["text"]
            return Search(Query(re.escape(text)), [found["file"]])
    if written.startswith("search "):
        raise NotUnderstoodError('its search is not understood; write it as `grep "TEXT" FILE`')
    if table := _TABLE_ROW.fullmatch(written):
        return TableRow(table[1], table[2], table[3] or "")
    if log := _LOG_LINE.fullmatch(written):
        named = log[3] or (log[1] if "." in (log[1] or "") else None)
        return Search(Query(re.escape(log[2])), [named]) if named else LogLine(log[2])
    return None


def _in_shell_syntax(command: str) -> Verification:
    if piped := re.fullmatch(r"cat ([^|;&]+?) ?\| ?((?:[ef]?grep|wc) [^|;&]+)", command):
        command = f"{piped[2]} {piped[1]}"
    if SEARCH_PROGRAM.match(command) or command.startswith("find "):
        command = re.sub(r" 2> ?/dev/null| ?\| ?wc -l$", "", command)  # neither changes what is counted
    if operator := next((found for found in _OPERATOR.finditer(command) if found[1]), None):
        first = _in_shell_syntax(command[: operator.start()].strip())
        return first if isinstance(first, Command | None) else Command(first)
    if SEARCH_PROGRAM.match(command):
        return _search(command)
    if test := _TEST.fullmatch(command):
        return FileTest(test[4], _TESTED.get(test[3], "exists"), bool(test[1]) != bool(test[2]))
    if listing := _LISTING.fullmatch(command):
        return FileTest(listing[1] or listing[2])
    if find := _FIND.fullmatch(command):
        return FileCount(find[1], find[2].strip("'\""))
    if viewer := _VIEWER.fullmatch(command):
        return Command(FileTest(viewer[1]))
    return LineCount(lines[1]) if (lines := _LINE_COUNT.fullmatch(command)) else None


def _search(command: str) -> Search:
    lexer = shlex.shlex(command.removeprefix("! ").removeprefix("git "), posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.quotes = True, "", "'\"`"
    try:
        program, *arguments = lexer
        options, operands = getopt.gnu_getopt(arguments, _FLAGS, list(_LONG_FLAGS))
    except (ValueError, getopt.GetoptError) as error:
        raise NotUnderstoodError(f"its search is not understood: {error}") from error
    flags = {_LONG_FLAGS.get(option[2:], option[1]) for option, _ in options}
    patterns = [value for option, value in options if option == "-e"]
    if not patterns:
        patterns, operands = operands[:1], operands[1:]
    places = operands[1:] if operands[:1] in (["in"], ["over"]) else [each for each in operands if each != "<"]
    if not places and (flags & {"r", "R"} or program == "rg" or "git grep" in command):
        places = ["."]
    if not patterns or not places:
        raise NotUnderstoodError("its search names no file")
    return Search(_query(program, patterns, flags), places, command.startswith("!"), "q" in flags)


def _query(program: str, patterns: list[str], flags: set[str]) -> Query:
    syntax: Syntax = "basic"
    if "F" in flags or program == "fgrep":
        syntax = "fixed"
    elif "P" in flags or program == "rg":
        syntax = "perl"
    elif "E" in flags or program == "egrep":
        syntax = "extended"
    pattern = "|".join(to_python(each, syntax) for each in patterns)
    pattern = f"^(?:{pattern})$" if "x" in flags else rf"(?<!\w)(?:{pattern})(?!\w)" if "w" in flags else pattern
    unit: Unit = "matching file" if "l" in flags else "occurrence" if flags & {"o", "c"} == {"o"} else "matching line"
    return Query(pattern, unit, any_case="i" in flags, inverted="v" in flags)
