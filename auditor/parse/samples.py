"""The text that a path stands in: its sentence, the lead-in to its list, and the sample document around it."""

import re
from bisect import bisect_right
from functools import cached_property

from auditor.parse.fences import may_be_tangled, tangles
from auditor.parse.markdown import Document
from auditor.parse.mentions import SHELLS, UNLABELLED, Mention, line_around

_CODE_SPAN = re.compile(r"`[^`]*`")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)[.!?]\s|[\u3002\uff01\uff1f]")
_ITEM = re.compile(rb"\s*(?:[-*+] |\d+\. |\|)")
_STARTS_AFRESH = re.compile(rb"[>\s]*(?:[-*+] |\d+[.)] |[|#]|\*\*\w|[A-Z]\w*:)")
_STANDS_ALONE = re.compile(rb"[>\s]*(?:$|[|#<]|```|---)")
_CAPTION_END = re.compile(rb"[`*:)]*[ \t]*\n\s*```+ *(\w*).*\n?(#!)?")
_TAGGED_SAMPLE = re.compile(rb"(?m)^[ \t]*<(example|template)\b[^<>\n]*>(?:[^<]++|<(?!/?\1\b))*+</\1>")
_BLANK = re.compile(rb"\[[A-Za-z][\w /-]*\](?![(\[])|\{\{?\w+\}")
_SAMPLE_SKILL = re.compile(rb"\n[ \t]*---\n[ \t]*name:.*\n[ \t]*description:")
_AUTHORING = (b"SKILL.md", b"plugin.json", b"hooks.json")


def sentence_around(document: Document, mention: Mention) -> tuple[str, str]:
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


def introduction(document: Document, mention: Mention) -> bytes:
    """For an item of a list or table: the line that leads in to it, then a table's header."""
    *above, own = document.data[max(0, mention.start - 2048) : mention.start].split(b"\n")
    if not _ITEM.match(own):
        return b""
    first = b""
    for line in filter(bytes.strip, reversed(above)):
        if not _ITEM.match(line):
            return line + b"\n" + (first if first.startswith(b"|") else b"")
        first = line
    return b""


def lead_in(data: bytes, block_start: int) -> str:
    return data[max(0, block_start - 256) : block_start].rstrip().rpartition(b"\n")[2].decode(errors="ignore")


def paragraph(document: Document, mention: Mention) -> str:
    """Up to the path. A code block goes with the paragraph above it."""
    region = document.region_at(mention.start)
    start = region.start if region and region.kind == "block" else mention.start
    above = document.data[max(0, start - 1024) : start].rstrip().rpartition(b"\n\n")[2]
    return (above + document.data[max(start, mention.start - 2048) : mention.start]).decode(errors="ignore")


def is_caption(data: bytes, mention: Mention) -> bool:
    """Whether a code block follows at once."""
    return bool(_CAPTION_END.match(data, mention.end))


def shows_content(data: bytes, mention: Mention) -> bool:
    """Whether the block that follows at once is the file, rather than commands that use it."""
    block = _CAPTION_END.match(data, mention.end)
    return block is not None and bool(block[2] or block[1].decode().lower() not in SHELLS | UNLABELLED)


class Samples:
    """The parts of a document that show what some other document would say."""

    def __init__(self, document: Document) -> None:
        self._document = document

    @cached_property
    def teach_authoring(self) -> bool:
        """A guide to writing skills or plugins is full of the paths of imaginary ones."""
        data, start = self._document.data, self._document.body_start
        named = sum(data.count(name, start) for name in _AUTHORING) - data.count(b"/SKILL.md", start)
        return named >= 5 or bool(_SAMPLE_SKILL.search(data, start))

    @cached_property
    def form_start(self) -> int:
        """Where an unfenced form for the skill's output starts: at a second title, with a blank to fill in."""
        data = self._document.data
        titles = [heading for heading in self._document.headings if heading.level == 1][1:]
        return next((start for start, end, _ in titles if _BLANK.search(data, start, end)), len(data))

    @cached_property
    def _blocks(self) -> tuple[list[range], list[range]]:
        """A block of a sample's own closes the sample early, and the rest looks like the skill's prose."""
        data, start = self._document.data, self._document.body_start
        tangled = tangles(data, start) if may_be_tangled(data) else ()
        fenced = [range(each.opening.start, each.closing.end) for each in tangled if each.closing]
        return fenced, [range(*each.span()) for each in _TAGGED_SAMPLE.finditer(data, start)]

    def holds(self, offset: int) -> bool:
        for blocks in self._blocks:
            index = bisect_right(blocks, offset, key=lambda block: block.start)
            if index and offset in blocks[index - 1]:
                return True
        return False
