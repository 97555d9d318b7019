"""Pairs code fences as their author meant them, to find where Markdown pairs them otherwise.

Fences of one length do not nest: the fence that closes an inner block closes the outer one instead.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from auditor.parse.memo import scan
from auditor.parse.search import holds

DOCUMENT_LANGUAGES = ("markdown", "md", "mdx")

_AFTER_BACKTICKS = re.compile(rb"```(.?.?)")
_DOCUMENT_STARTS = frozenset([b"ma", b"md", b"Ma", b"MD", b" m"])
_FENCE = rb"\n([ \t]*+((?:[-*+]|\d{1,9}[.)])[ \t]++)?)(`{3,}+(?!.*`)|~{3,}+)(.*)"
_LEADS_IN = rb"\s*(?:#+ .*|.*(?::|\xef\xbc\x9a)[*_]*)?\s*"
# How many fences on a block may still end.
_REACH = 200


class Mark(NamedTuple):
    """A line that is a fence. Offsets are of its start and end."""

    start: int
    end: int
    indent: int
    fence: bytes
    language: str
    # After a list marker it can open a block, and inside one it is mere text.
    listed: bool


class Tangle(NamedTuple):
    opening: Mark
    # The first fence inside it that opens a block.
    inner: Mark | None
    # Where Markdown ends it, and where its author did.
    ending: Mark | None
    closing: Mark | None


@scan
def may_be_tangled(data: bytes) -> bool:
    """False where every second fence is bare, and a gap follows each block that shows a document."""
    start = data.find(b"`")
    after = _AFTER_BACKTICKS.findall(data, start) if start >= 0 else []
    if len(after) % 2 or any(after[1::2]) or holds(data, b"~~~"):
        return True
    parts = data.split(b"```") if not _DOCUMENT_STARTS.isdisjoint(after) else []
    pairs = zip(parts[1::2], parts[2::2], strict=True)
    return any(block[:2] in _DOCUMENT_STARTS and prose[:2] not in (b"\n\n", b"\n") for block, prose in pairs)


def tangles(data: bytes, start: int) -> Iterator[Tangle]:
    """The blocks from the offset `start` on that the next fence does not simply close."""
    marks = [_mark(match) for match in re.compile(_FENCE).finditer(b"\n" + data, start)]
    index = 0
    while index < len(marks):
        opening, first = marks[index], next(_rivals(marks, index), None)
        if first is None:
            yield Tangle(opening, None, None, None)
            return
        shows_document = opening.language in DOCUMENT_LANGUAGES and _seems_to_open(data, marks[first])
        closing = _balancing(data, marks, index) if marks[first].language or shows_document else None
        if closing is None and not marks[first].language:
            index = first + 1
            continue
        ending = next((marks[each] for each in _rivals(marks, index) if not marks[each].language), None)
        yield Tangle(opening, marks[first], ending, None if closing is None else marks[closing])
        if closing is None:
            return  # from here on, which fences open and which close is a guess
        index = closing + 1


def _mark(match: re.Match[bytes]) -> Mark:
    language = b"".join(match[4].split()[:1]).decode().lower()
    indent = len(match[1].expandtabs(4))
    return Mark(match.start(), match.end() - 1, indent, match[3], language, bool(match[2]))


def _rivals(marks: list[Mark], index: int) -> Iterator[int]:
    """The later fences that are long enough, and far enough to the left, to close the one at `index`."""
    opening, indented = marks[index], False
    for later in range(index + 1, len(marks)):
        mark = marks[later]
        if mark.listed or not mark.fence.startswith(opening.fence):
            continue
        if mark.indent < opening.indent + 4:
            yield later
        elif not (
            indented or mark.language or any(each.indent == mark.indent for each in marks[later + 1 : later + 2])
        ):
            yield later  # too deep for Markdown, but alone there, so any reader takes it for the end
        else:
            indented = True


def _balancing(data: bytes, marks: list[Mark], index: int) -> int | None:
    inner: list[Mark] = []
    for later in islice(_rivals(marks, index), _REACH):
        mark = marks[later]
        if inner and mark.language and inner[-1].language not in DOCUMENT_LANGUAGES:
            return None
        if inner and not inner[-1].language and _seems_to_open(data, mark):
            return None  # what seemed to open a block was the end of this one
        if mark.language or (not inner and _seems_to_open(data, mark)):
            inner.append(mark)
        elif inner:
            inner.pop()
        else:
            return later
    return None


def _seems_to_open(data: bytes, mark: Mark) -> bool:
    """A bare fence that comes after a gap or a lead-in, and has text right below it."""
    above = data[data.rfind(b"\n", 0, max(0, mark.start - 1)) + 1 : mark.start]
    below = data[mark.end + 1 : mark.end + 200].partition(b"\n")[0].strip()
    return bool(below) and not below.startswith(mark.fence) and bool(re.fullmatch(_LEADS_IN, above[-200:]))
