"""Reads a row's expected result: what a count, a file or an exit code has to be."""

import operator
import re
from collections.abc import Callable
from typing import Literal

FileState = Literal["exists", "file", "folder", "absent", "filled", "empty", "executable"]

_NUMBERS = {
    word: value
    for value, word in enumerate(
        ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
    )
}
_NUMBERS |= {"no": 0, "none": 0, "a single": 1, "once": 1, "twice": 2}
_COMPARISONS = {
    **dict.fromkeys(["", "=", "==", "exactly"], operator.eq),
    **dict.fromkeys([">=", "≥", "at least", "+"], operator.ge),
    **dict.fromkeys(["<=", "≤", "at most", "no more than"], operator.le),
    **dict.fromkeys([">", "more than"], operator.gt),
    **dict.fromkeys(["<", "fewer than", "less than"], operator.lt),
    "!=": operator.ne,
}
_COUNTED = r"(?:(?:matching |such )?(?:match|matches|hits?|lines?|rows?|files?|results?|occurrences?|times?))"
_COUNT = re.compile(
    rf"(?:(?:{_COUNTED} )?count |{_COUNTED} )?({'|'.join(map(re.escape, _COMPARISONS))}) ?"
    rf"(\d{{1,18}}|{'|'.join(_NUMBERS)})(\+)?(?: {_COUNTED})?(?: found)?"
)
_SOME = re.compile(rf"(?:(?:an? |one )?{_COUNTED} )?(?:is )?(?:present|found|exists)|(?:a )?match(?:es)?|non-?empty")
_NONE = re.compile(rf"(?:{_COUNTED} )?(?:is )?(?:absent|not present|not found)|empty|no output")
_EXIT = re.compile(r"(?:exits?|returns?)(?: with)?(?: code| status)?(?: ==?)? (0|1|non-?zero)")
_FILE = re.compile(r"(?:the )?(?:(file|dir|directory|folder|path) )?(?:is )?(.+)")
_FILE_STATES: dict[str, FileState] = {
    **dict.fromkeys(["exists", "exist", "present", "found"], "exists"),
    **dict.fromkeys(["does not exist", "absent", "not present", "not found", "no such file", "missing"], "absent"),
    **dict.fromkeys(["non-empty", "nonempty", "not empty"], "filled"),
    "empty": "empty",
    "executable": "executable",
}
_CONTAINS = re.compile(r"(?:file )?(contains|matches) ([`'\"])(.+)\2", re.IGNORECASE)


def expected_count(expected: str) -> Callable[[int], bool] | None:
    """A test of a number of matches or lines, for words such as `at least 1 match`."""
    words = _plain(expected)
    if _SOME.fullmatch(words):
        return lambda count: count > 0
    if _NONE.fullmatch(words):
        return lambda count: count == 0
    if not (wanted := _COUNT.fullmatch(re.sub(r"(?<=count)(?=[<>=!≥≤])", " ", words))):
        return None
    number = _NUMBERS[wanted[2]] if wanted[2] in _NUMBERS else int(wanted[2])
    return lambda count: _COMPARISONS[wanted[3] or wanted[1]](count, number)


def expected_success(expected: str) -> bool | None:
    """Whether `grep` or `test` has to succeed, for words such as `exit 0`."""
    words = _plain(expected)
    if code := _EXIT.fullmatch(words):
        return code[1] == "0"
    return {"true": True, "succeeds": True, "success": True, "false": False, "fails": False}.get(words)


def expected_state(expected: str) -> FileState | None:
    """What a path has to be, for words such as `file exists`."""
    if not (words := _FILE.fullmatch(_plain(expected))):
        return None
    state = _FILE_STATES.get(words[2])
    if state == "exists" and words[1] not in (None, "path"):
        return "file" if words[1] == "file" else "folder"
    return state


def expected_text(expected: str) -> tuple[str, bool] | None:
    """The text that a file has to hold, and whether it is a pattern, for words such as `contains "1.2.0"`."""
    found = _CONTAINS.fullmatch(expected)
    return (found[3], found[1].lower() == "matches") if found else None


def _plain(expected: str) -> str:
    return " ".join(expected.replace("`", "").lower().split()).removesuffix(".")
