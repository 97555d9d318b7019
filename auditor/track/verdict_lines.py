"""One line of a person's answer: which findings it names, and what it decides."""

import re
from datetime import date
from typing import Literal, NamedTuple

from auditor.model.errors import closest

_FORM = "write one verdict to a line, such as `F-01 uphold`, `F-02, F-05..F-09 dismiss: why` or `C-02 dismiss: why`"

_LEAD_IN = re.compile(r"[\s>#]*(?:(?:[-*+•]|\d+[.)])\s+)?(?:\[[ xX]\]\s+)?")
_MARKS = r"[*_`\[\]]*"
_THROUGH = r"(?:\s*(?:\.{2,3}|…)\s*|\s*[-\u2013\u2014]\s*(?=\W*F-)|\s+(?:to|through)\s+)"
_RANGE = rf"F-(\d{{1,9}})(?:{_MARKS}{_THROUGH}{_MARKS}(?:F-)?(\d{{1,9}}))?(?![^\W_])"
_NAME = re.compile(rf"{_MARKS}(?:{_RANGE}|([A-Za-z](?:[\w-]*[^\W_])?)){_MARKS}(?: \([^()]*\))?", re.I)
_BETWEEN = re.compile(r"[\s,;]*(?:(?:and|&)\s+)?", re.I)
_VERDICT = re.compile(
    r"[\s:,\u2013\u2014-]*[*_`]*(uphold|upheld|dismiss)(?:ed)?(?![^\W_])[*_`]*\s*"
    r"(?:\(?until\s+([^\s:)]*)\)?)?[*_`\s]*(?:[:\uff1a](.*)|(.*))",
    re.I,
)
_LIKE_AN_ID = re.compile(r"(?<![^\W_])(?:[A-Z]{1,3}[-\u2010-\u2014]|[CFL][ _]?)\d\w*", re.I)
_VERDICT_WORDS = ("dismiss", "dismissed", "uphold", "upheld")
_OTHER_WORDS = r"(?:ignore|accept|reject|waive|skip|suppress|confirm|won'?t ?fix|false positive)(?:e?d)?"


class Answer(NamedTuple):
    # The numbers of findings, and the ids of rules in upper case.
    ranges: list[range]
    rules: list[str]
    verdict: Literal["uphold", "dismiss"]
    reason: str
    until: date | None


def read_answer(line: str, rules: set[str]) -> Answer | None:
    """None for prose. Raises ValueError for a line that was meant as a verdict and is not one."""
    text = _LEAD_IN.sub("", line, count=1).strip()
    ranges, named, end = _names(text, rules)
    parts = _VERDICT.fullmatch(text, end) if end else None
    if parts is None:
        if _looks_like_a_verdict(text, end):
            raise ValueError(_FORM)
        return None
    if not all(ranges):
        raise ValueError("a range runs from the lower number to the higher")
    if _LIKE_AN_ID.match((parts[4] or "").lstrip(",;& ").removeprefix("and ")):
        raise ValueError(_FORM)
    reason = (parts[3] or "").strip()
    if parts[1].lower() != "dismiss":
        return Answer(ranges, named, "uphold", reason, None)
    if not any(char.isalnum() for char in reason):
        raise ValueError("a dismissal needs a reason, after a colon")
    try:
        return Answer(ranges, named, "dismiss", reason, None if parts[2] is None else date.fromisoformat(parts[2]))
    except ValueError as error:
        raise ValueError(f"{parts[2]!r} is not a date such as 2027-03-01") from error


def _names(text: str, rules: set[str]) -> tuple[list[range], list[str], int]:
    """The findings and rules with which `text` starts, and where they end."""
    ranges, named, start, end = [], [], 0, 0
    while name := _NAME.match(text, start):
        first, last, word = name.groups()
        if first:
            ranges.append(range(int(first), int(last or first) + 1))
        elif word.upper() in rules or re.fullmatch(r"[A-Za-z]+-\d+", word):
            named.append(word.upper())
        else:
            break
        between = _BETWEEN.match(text, end := name.end())
        start = between.end() if between else end
    return ranges, named, end


def _looks_like_a_verdict(text: str, names_end: int) -> bool:
    """Prose may start with an id or speak of dismissing, but a verdict in another form must not pass for prose."""
    head, colon, reason = text[names_end:].lstrip(": ").replace("\uff1a", ":").partition(":")
    words = re.findall(r"[^\W\d_]+(?:[-'][^\W_]+)*", _LIKE_AN_ID.sub(" ", head).lower())
    words = [word for word in words if word not in ("and", "to", "through")]
    words = words[: words.index("until")] if "until" in words else words
    if not words:
        return False
    first, last = (bool(closest(word, _VERDICT_WORDS, 0.75)) for word in (words[0], words[-1]))
    if not names_end and not _LIKE_AN_ID.search(head):
        return len(words) <= 2 and (first or last) and bool(reason.strip())
    is_short = len(words) <= 3
    return first or (last and (is_short or bool(colon))) or bool(re.fullmatch(_OTHER_WORDS, " ".join(words)))
