"""The `fences` rows."""

import re
from collections.abc import Iterator

from auditor.collect.documents.site_pages import is_from_a_site
from auditor.collect.page import Page, each_file
from auditor.model.tables.markup import Fence
from auditor.parse.fences import Mark, may_be_tangled, tangles
from auditor.parse.markdown import body_start, check_marks
from auditor.parse.text import shorten

# After a blank line: a heading below the first level, bold text, or a sentence.
_TEXT = rb"\n[ \t]*\n(?:#{2,6} \S|\*\*\w|[A-Z][a-z]*+(?: [\w,'`-]++){2,}+[.:]\s)"


@each_file(Fence)
def read_fences(page: Page) -> Iterator[Fence]:
    data, lines = page.text, page.lines
    if not may_be_tangled(data):
        return
    check_marks(data)
    found = list(tangles(data, body_start(data)))
    from_a_site = bool(found) and is_from_a_site(page.path, data)
    for opening, inner, ending, closing in found:
        content = data[opening.end : ending.start if ending else None]
        yield Fence(
            **page.at(opening.start),
            language=shorten(opening.language, 40),
            first_line=shorten(content.lstrip().partition(b"\n")[0].decode().strip(), 80),
            inner_line=inner and lines.at(inner.start),
            ends_line=ending and lines.at(ending.start),
            closed=closing is not None,
            closing_line=closing and lines.at(closing.start),
            last=inner is None,
            holds_text=bool(re.search(_TEXT, content + b"\n")) or _leads_in(data, inner),
            from_a_site=from_a_site,
        )


def _leads_in(data: bytes, inner: Mark | None) -> bool:
    """Whether a gap or a caption comes before the block inside, as it would in prose."""
    return inner is not None and data[max(0, inner.start - 99) : inner.start - 1].rstrip(b" \t").endswith(
        (b"\n", b":", b"**")
    )
