"""The parts of a page that show a file or some other document, and are not its own words."""

import re
from bisect import bisect_right
from functools import cached_property

from auditor.parse.commands import SHELLS, UNLABELLED
from auditor.parse.fences import may_be_tangled, tangles
from auditor.parse.markdown import Document
from auditor.parse.mentions import Mention

_CAPTION_END = re.compile(rb"[`*:)]*[ \t]*\n\s*```+ *(\w*).*\n?(#!)?")
_TAGGED_SAMPLE = re.compile(
    rb"(?m)^[ \t]*<([\w-]*(?:example|template|format)[\w-]*)\b[^<>\n]*>(?:[^<]++|<(?!/?\1\b))*+</\1>"
)
_BLANK = re.compile(rb"\[[A-Za-z][\w /-]*\](?![(\[])|\{\{?\w+\}")
_SAMPLE_SKILL = re.compile(rb"\n[ \t]*---\n[ \t]*name:.*\n[ \t]*description:")
_BLANK_NAME = re.compile(rb"""(?m)^name:[ \t]*["']?[<{[]""")
_AUTHORING = (b"SKILL.md", b"plugin.json", b"hooks.json")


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
    def is_a_template(self) -> bool:
        """A page whose frontmatter has a blank for its name is there to be copied and filled in."""
        return bool(_BLANK_NAME.search(self._document.data, 0, self._document.body_start))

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
