"""Finds sample documents as their authors meant them, where CommonMark ends them early."""

import re

_FENCE = re.compile(rb"\n[ \t]*```[ \t]*([\w+#-]*)[^`\n]*(?=\n(.?)|\Z)")
_DOCUMENT_LANGUAGES = (b"markdown", b"md", b"mdx")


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
