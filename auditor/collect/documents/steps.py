"""The `steps` rows."""

import re
from collections.abc import Iterator

from auditor.collect.page import Page, each_file
from auditor.model.tables.markup import Step

_NUMBERED = re.compile(rb"\n(#{2,6}) +(?:(Step|Phase) (\d{1,3})(?![\w-]|\.\w| ?[&+,] ?\d)|(\d{1,3})\. )")


@each_file(Step, lambda bundle: [bundle.owner.entry])
def read_steps(page: Page) -> Iterator[Step]:
    """Most pages count properly, and are not parsed."""
    headings = list(_NUMBERED.finditer(page.text))
    if any(step.number > 1 and step.increase != 1 for step in _steps(page, headings)):
        real = {heading.start for heading in page.document.headings}
        yield from _steps(page, [each for each in headings if each.start(1) in real])


def _steps(page: Page, headings: list[re.Match[bytes]]) -> Iterator[Step]:
    last: dict[tuple[bytes, bytes | None], re.Match[bytes]] = {}
    for heading in headings:
        marks, _ = series = heading[1], heading[2]
        before, last[series] = last.get(series), heading
        # A higher heading starts a new series.
        if before and not re.search(rb"\n#{1,%d} " % (len(marks) - 1), page.text[before.end() : heading.start()]):
            number, previous = (int(each[3] or each[4]) for each in (heading, before))
            yield Step(**page.at(heading.start(1)), number=number, previous=previous, increase=number - previous)
