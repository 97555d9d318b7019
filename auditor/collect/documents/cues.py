"""Searches the words around a path for the cues in rules/cues/, in every language that has a file there."""

import re
from functools import cache, cached_property

from auditor.parse.knowledge import load_each
from auditor.parse.markdown import Document
from auditor.parse.mentions import Mention, line_around

_CODE_SPAN = re.compile(r"`[^`]*`")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)[.!?]\s|[\u3002\uff01\uff1f]")
_ITEM = re.compile(rb"\s*(?:[-*+] |\d+\. |\|)")
_STARTS_AFRESH = re.compile(rb"[>\s]*(?:[-*+] |\d+[.)] |[|#]|\*\*\w|[A-Z]\w*:)")
_STANDS_ALONE = re.compile(rb"[>\s]*(?:$|[|#<]|```|---)")


@cache
def _searches(name: str) -> list[tuple[str, re.Pattern[str]]]:
    places: dict[str, list[str]] = {}
    for language in load_each("cues").values():
        for place, expressions in language.get(name, {}).items():
            places.setdefault(place, []).extend(expressions)
    return [(place, re.compile("|".join(expressions), re.IGNORECASE)) for place, expressions in places.items()]


class Passage:
    """A path in its page. Each place that a cue can search is an attribute."""

    def __init__(self, document: Document, mention: Mention) -> None:
        self._document, self._mention = document, mention
        self.before, self.after = _sentence_around(document, mention)

    @cached_property
    def introduction(self) -> str:
        """For an item of a list or table, the line that leads in to it."""
        *above, own = self._document.data[max(0, self._mention.start - 2048) : self._mention.start].split(b"\n")
        others = (line for line in reversed(above) if line.strip() and not _ITEM.match(line))
        return next(others, b"").decode(errors="ignore") if _ITEM.match(own) else ""

    def cue(self, name: str) -> str:
        """The words that were found, if any."""
        found = (expression.search(getattr(self, place)) for place, expression in _searches(name))
        return next((words[0].strip(" \t*`:")[:60] for words in found if words), "")


def _sentence_around(document: Document, mention: Mention) -> tuple[str, str]:
    """The prose on either side, back across wrapped lines. A code block has none."""
    data, region = document.data, document.region_at(mention.start)
    if region and region.kind == "block":
        return "", ""
    start, end = region[:2] if region else mention[:2]
    *above, line = data[max(0, start - 256) : start].split(b"\n")
    while above and not _STARTS_AFRESH.match(line) and not _STANDS_ALONE.match(above[-1]):
        line = above.pop() + b" " + line.lstrip(b"> \t")
    before = _CODE_SPAN.sub("", line.decode(errors="ignore"))
    after = _CODE_SPAN.sub("", line_around(data, start, end)[1])
    return _SENTENCE_END.split(before)[-1], _SENTENCE_END.split(after)[0]
