"""The `steps` rows."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from auditor.collect.page import Page, each_file
from auditor.model.tables.markup import Step
from auditor.parse.markdown import Heading

_NUMBERED = re.compile(rb"\n(#{2,6}) +(?:(Step|Phase) (\d{1,3})(?![\w-]|\.\w| ?[&+,] ?\d)|(\d{1,3})\. )")

# A numbered heading, and the one before it in its series.
_Pair = tuple[re.Match[bytes], re.Match[bytes]]


@each_file(Step, lambda bundle: [bundle.owner.entry])
def read_steps(page: Page) -> Iterator[Step]:
    """Most pages count properly, and are not parsed."""
    numbered = list(_NUMBERED.finditer(page.text))
    if all(_number(each) in (0, 1, _number(before) + 1) for each, before in _pairs(numbered)):
        return
    headings = page.document.headings
    real = {heading.start for heading in headings}
    for each, before in _pairs([each for each in numbered if each.start(1) in real]):
        if not _starts_a_series(each, before, headings):
            number, previous = _number(each), _number(before)
            yield Step(**page.at(each.start(1)), number=number, previous=previous, increase=number - previous)


def _number(heading: re.Match[bytes]) -> int:
    return int(heading[3] or heading[4])


def _pairs(numbered: list[re.Match[bytes]]) -> Iterator[_Pair]:
    last: dict[tuple[bytes, bytes | None], re.Match[bytes]] = {}
    for heading in numbered:
        series = heading[1], heading[2]
        if series in last:
            yield heading, last[series]
        last[series] = heading


def _starts_a_series(heading: re.Match[bytes], before: re.Match[bytes], headings: list[Heading]) -> bool:
    """Whether a higher heading lies between the two."""
    first, last = (bisect_left(headings, (each.start(1),)) for each in (before, heading))
    return any(each.level < len(heading[1]) for each in headings[first:last])
