"""Searches the text around a path for the cues in rules/cues/, in every language that has a file there."""

import re
from functools import cache, cached_property
from typing import NamedTuple

from auditor.parse import samples as surroundings
from auditor.parse.knowledge import load_each
from auditor.parse.markdown import Document
from auditor.parse.mentions import Mention, line_around


class Cue(NamedTuple):
    name: str
    # Empty for a test of structure rather than of words.
    words: str = ""


@cache
def _searches(name: str) -> list[tuple[str, re.Pattern[str]]]:
    places: dict[str, list[str]] = {}
    for language in load_each("cues").values():
        for place, expressions in language.get(name, {}).items():
            places.setdefault(place, []).extend(expressions)
    return [(place, re.compile("|".join(expressions), re.IGNORECASE)) for place, expressions in places.items()]


class Passage:
    """A path in its document. Each place that a cue can search is an attribute, read when first needed."""

    def __init__(self, source: Document, file_name: str, mention: Mention) -> None:
        self.source = source
        self.mention = mention
        self.region = source.region_at(mention.start)
        self.in_block = self.region is not None and self.region.kind == "block"
        self.path = mention.written
        self.document = file_name
        self.before, self.after = surroundings.sentence_around(source, mention)

    @cached_property
    def line(self) -> str:
        return line_around(self.source.data, self.mention.start, self.mention.end)[0]

    @cached_property
    def lead_in(self) -> str:
        return surroundings.lead_in(self.source.data, self.region.start) if self.region and self.in_block else ""

    @cached_property
    def introduction(self) -> str:
        return "" if self.in_block else surroundings.introduction(self.source, self.mention).decode(errors="ignore")

    @cached_property
    def paragraph(self) -> str:
        return surroundings.paragraph(self.source, self.mention)

    def cue(self, *names: str) -> Cue | None:
        """The first of these cues that holds."""
        for name in names:
            for place, expression in _searches(name):
                if found := expression.search(getattr(self, place)):
                    return Cue(name, found[0].strip(" \t*`:")[:60])
        return None
