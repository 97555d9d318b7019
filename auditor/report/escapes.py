"""Keeps an audited repository's text from becoming Markdown."""

import re

from auditor.parse.text import visible

# An underscore inside a word is inert, and escaping it would spoil every file name.
_MARKS = re.compile(r"[\\`*\[\]<>&|#~$@]|(?<![^\W_])_|_(?![^\W_])|(?<=:)/(?=/)|(?<=www)\.|\A[-+=]|(?<=\A\d)[.)]")


def prose(text: str) -> str:
    return _MARKS.sub(r"\\\g<0>", visible(text))


def code(text: str) -> str:
    text = visible(text)
    ticks = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{ticks} {text} {ticks}" if len(ticks) > 1 else f"`{text or ' '}`"


def with_spans(text: str) -> str:
    return "".join(code(part) if index % 2 else prose(part) for index, part in enumerate(re.split("`([^`]+)`", text)))


def quoted_block(text: str) -> list[str]:
    """An indented code block. No line of it can close it, or start at the margin."""
    return [f"    {visible(line.expandtabs())}".rstrip() for line in text.split("\n")]
