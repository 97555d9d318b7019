"""The shell commands that Claude Code runs as it loads a page, and the tool lists that approve them."""

import re
from collections.abc import Iterator

from auditor.parse.search import holds
from auditor.parse.shell_words import split_commands

_SPAN = rb"`[^`\n]+`"
_INLINE = rb"!(?<!\S!)`([^`]+)`"
_FENCED = rb"(?s)```!(.*?)```"


def inline_commands(data: bytes, start: int) -> Iterator[re.Match[bytes]]:
    """The command is group 1. The host passes over a code span in single backticks, and knows nothing of blocks."""
    if holds(data, b"!`") and re.search(_INLINE, data):
        yield from re.compile(_INLINE).finditer(re.sub(_SPAN, _blanked, data), start)


def fenced_commands(data: bytes, start: int) -> Iterator[re.Match[bytes]]:
    if holds(data, b"!"):
        yield from re.compile(_FENCED).finditer(data, start)


def _blanked(span: re.Match[bytes]) -> bytes:
    is_kept = span.string[span.start() - 1 : span.start()] in (b"!", b"`")
    return span[0] if is_kept else b"`%s`" % (b" " * (len(span[0]) - 2))


def split_tools(text: str) -> list[str]:
    """Commas and spaces part tools, except within brackets."""
    return re.findall(r"(?:[^\s,(]|\((?:[^()]|\([^()]*\))*+\)?)+", text)


def approves(tools: list[str], shell_tool: str, command: str) -> bool:
    """Whether each simple command matches a pattern of the shell's tool. Only `*` approves a substitution."""
    patterns = [tool[len(shell_tool) + 1 : -1] for tool in tools if tool.startswith(shell_tool + "(")]
    if shell_tool in tools or "*" in patterns:
        return True
    lines = [" ".join(word.text for word in words) for words in split_commands(command)]
    return "$(" not in command and all(any(_matches(line, each) for each in patterns) for line in lines)


def _matches(line: str, pattern: str) -> bool:
    from fnmatch import fnmatchcase

    glob = re.sub(r"[\[?]", r"[\g<0>]", re.sub(r"""["']""", "", re.sub(r":\*$", " *", pattern)))
    return fnmatchcase(line, glob) or fnmatchcase(line, glob.removesuffix(" *"))
