"""The `hidden_text` rows."""

from collections.abc import Iterator

from auditor.collect.page import Page, each_file
from auditor.model.tables.powers import HiddenText
from auditor.parse.file_kinds import READ_BY_AGENTS
from auditor.parse.hidden import hidden_in, said_by
from auditor.parse.text import shorten


@each_file(HiddenText, lambda each: each.of_kinds(*READ_BY_AGENTS) if each.owner.kind == "skill" else each.documents)
def read_hidden_text(page: Page) -> Iterator[HiddenText]:
    for line, way, found in hidden_in(page.text):
        spelt = said_by(found) if way == "tags" else " ".join(f"U+{ord(c):04X}" for c in sorted(set(found))[:6])
        yield HiddenText(**page.on(line), kind=way, count=len(found), spelt=shorten(spelt, 1000))
