"""The text that a path stands in: its sentence, the lead-in to its list, and the sample document around it."""

import re

from auditor.collect.documents.mentions import Mention, line_around
from auditor.parse.markdown import Document

_CODE_SPAN = re.compile(r"`[^`]*`")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)[.!?]\s")
_ITEM = re.compile(rb"\s*(?:[-*+] |\d+\. |\|)")
_STARTS_AFRESH = re.compile(rb"[>\s]*(?:[-*+] |\d+[.)] |[|#]|\*\*\w|[A-Z]\w*:)")
_STANDS_ALONE = re.compile(rb"[>\s]*(?:$|[|#<]|```|---)")
_FENCE = re.compile(rb"\n[ \t]*```[ \t]*([\w+#-]*)[^`\n]*(?=\n(.?)|\Z)")
_DOCUMENT_LANGUAGES = (b"markdown", b"md", b"mdx")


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


def sample_documents(data: bytes) -> list[range]:
    """Each Markdown block, up to the fence that balances it.

    Fences of one length do not nest, but authors nest them all the same. The first inner block then closes the
    sample, and the rest of it, with its made-up paths, looks like the skill's own prose.
    """
    samples, start, inner, nested = [], None, False, False
    for fence in _FENCE.finditer(data):
        language, text_follows = fence[1].lower(), bool(fence[2])
        if start is None and not inner and language in _DOCUMENT_LANGUAGES:
            start, nested = fence.start(), False
        elif inner:
            inner = bool(language)
        elif start is None:
            inner = True
        elif language or (text_follows and nested):
            inner = nested = True
        else:
            samples.append(range(start, fence.end()))
            start = None
    return samples
