"""Regular expressions with which `grep` finds just one reference of a page."""

import re
from collections import Counter

from auditor.parse.mentions import Mention
from auditor.parse.names import grep_escape


def link_pattern(data: bytes, link: Mention) -> str | None:
    for spelling in (f"]({link.written})", f'="{link.written}"'):
        text = spelling.encode()
        if text in data[link.start : link.end] and data.count(text) == 1 and link.written.isprintable():
            return grep_escape(spelling)
    return None


def mention_pattern(data: bytes, uses: list[Mention]) -> str | None:
    """Each use with the byte on either side, so that a longer, mended path no longer matches."""
    spellings: Counter[bytes] = Counter()
    for start, end, _ in uses:
        stop = end + 1 + (data[end : end + 1] == b".")
        spellings[data[max(0, start - 1) : stop]] += 1
    if len(spellings) > 3 or any(not text.isascii() or data.count(text) != uses for text, uses in spellings.items()):
        return None
    patterns = [grep_escape(text.decode()) for text in spellings]
    return "|".join(
        re.sub(r"\n+\Z", "[[:space:]]*$", pattern.replace("\n", "^", pattern[0] == "\n")) for pattern in patterns
    )
