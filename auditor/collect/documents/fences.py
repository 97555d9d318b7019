"""The `fences` rows."""

import re
from collections.abc import Iterator

from auditor.collect.documents.site_pages import is_from_a_site
from auditor.collect.inventory.bundle import Bundle
from auditor.collect.rows import Rows
from auditor.model.tables.markup import Fence
from auditor.parse.fences import Mark, may_be_tangled, tangles
from auditor.parse.markdown import body_start, check_marks
from auditor.parse.text import LineIndex, shorten

# After a blank line: a heading below the first level, bold text, or a sentence.
_TEXT = rb"\n[ \t]*\n(?:#{2,6} \S|\*\*\w|[A-Z][a-z]*+(?: [\w,'`-]++){2,}+[.:]\s)"


def read_fences(bundle: Bundle, rows: Rows) -> None:
    row_type = Fence.of(bundle.owner.kind)
    for path in bundle.documents:
        with rows.reading(path, row_type):
            if may_be_tangled(bundle.content(path).text):
                rows.add(*_fences(bundle, path, row_type))


def _fences(bundle: Bundle, path: str, row_type: type[Fence]) -> Iterator[Fence]:
    data = bundle.content(path).text
    check_marks(data)
    lines, found = LineIndex(data), list(tangles(data, body_start(data)))
    from_a_site = bool(found) and is_from_a_site(path, data)
    for opening, inner, ending, closing in found:
        content = data[opening.end : ending.start if ending else None]
        yield row_type(
            path=path,
            line=lines.at(opening.start),
            folder=bundle.owner.skill_folder,
            language=shorten(opening.language, 40),
            first_line=shorten(content.lstrip().partition(b"\n")[0].decode().strip(), 80),
            inner_line=inner and lines.at(inner.start),
            ends_line=ending and lines.at(ending.start),
            closed=closing is not None,
            closing_line=closing and lines.at(closing.start),
            last=inner is None,
            holds_text=bool(re.search(_TEXT, content + b"\n")) or _leads_in(data, inner),
            from_a_site=from_a_site,
            role=bundle.roles[path],
        )


def _leads_in(data: bytes, inner: Mark | None) -> bool:
    """Whether a gap or a caption comes before the block inside, as it would in prose."""
    return inner is not None and data[max(0, inner.start - 99) : inner.start - 1].rstrip(b" \t").endswith(
        (b"\n", b":", b"**")
    )
