"""The commands that a page tells its reader to type, in code blocks, code spans and tables, as shell words."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from auditor.parse.markdown import Document, Region, parse_page
from auditor.parse.memo import scan
from auditor.parse.shell_words import split_commands

# The marks of a block quote, and a prompt.
_LEAD = r"^(?:[ \t]*>)*[ \t]*(?:[$%\u276f\u203a][ \t]+)?"
# A shell would take the brackets of `<name>` for redirections, so they are hidden while the line is split.
_PLACEHOLDER = r"<(?![\s<(])[^<>\n]*[^\s<>]>"
_HIDE = str.maketrans("<> |()", "\ue000\ue001\ue002\ue003\ue004\ue005")
_SHOW = {hidden: shown for shown, hidden in _HIDE.items()}
# A backslash that ends a line, unless it ends a Windows path.
_CONTINUED = r"(?:\s[^\s\\]*|/)\\$"
_LONGEST = 4000
# An instruction has few words beside its command, in bytes.
_MOST_PROSE = 160
# A command that fills a line, a table's cell or an HTML element, without being marked as code.
_UNMARKED = rb"""(?mx) (?:^|\||<(?:code|pre|td|br\ ?/?)>) \ *+
    ((?:/plugins?|npx|pnpm|bunx|claude|codex|copilot|gemini|cp|ln|git)\ (?:[^|<\n]|<(?!/|br\b))++)"""


class Typed(NamedTuple):
    line: int
    words: tuple[str, ...]
    # Where its block or span starts. Commands that share this are typed one after another.
    block: int
    # What introduces it, the nearest first: the text before it on its line or the line above its block, then the
    # headings that it stands under.
    context: tuple[str, ...]
    # Whether it stands in a paragraph, which may as well say that it does not work.
    in_paragraph: bool


@scan
def typed_commands(data: bytes, programs: str, sample_languages: tuple[str, ...]) -> list[Typed]:
    """Only lines in which the pattern `programs` is found are split."""
    document, wanted = parse_page(data), re.compile(programs)
    outline, commands = _Outline(document), []
    line, counted = 1, 0
    unmarked = (Region(*found.span(1), "span") for found in re.finditer(_UNMARKED, data))
    for region in sorted([*document.regions, *(each for each in unmarked if _is_plain(document, each))]):
        if region.kind not in ("block", "span") or region.language in sample_languages:
            continue
        text = data[region.start : region.end].decode()
        if wanted.search(text):
            line, counted = line + data.count(b"\n", counted, region.start), region.start
            context = (_lead_in(data, region), *outline.above(region.start))
            aside = region.kind == "span" and _prose_around(data, region) > _MOST_PROSE
            for offset, written in _lines(text, region):
                if len(written) < _LONGEST and wanted.search(written):
                    commands += [Typed(line + offset, words, region.start, context, aside) for words in _split(written)]
    return commands


def _is_plain(document: Document, region: Region) -> bool:
    """A sentence may start with a program's name too."""
    is_prose = re.search(rb"[`,]|\w\. *$|&\w+;", document.data[region.start : region.end])
    return not is_prose and not document.region_at(region.start)


def _lines(text: str, region: Region) -> Iterator[tuple[int, str]]:
    """Each line with those that continue it, and how far down it starts."""
    if region.kind == "span":
        yield 0, re.sub(_LEAD, "", " ".join(text.strip("`").split()))
        return
    start, pending = 0, ""
    for offset, line in enumerate([*text.split("\n"), ""]):
        start = start if pending else offset
        pending += re.sub(_LEAD, "", line).rstrip()
        if re.search(_CONTINUED, pending):
            pending = pending.rstrip("\\") + " "
        else:
            yield start, "" if pending.startswith(("```", "~~~")) else pending
            pending = ""


def _split(line: str) -> Iterator[tuple[str, ...]]:
    hidden = re.sub(_PLACEHOLDER, lambda found: found[0].translate(_HIDE), line)
    for command in split_commands(hidden):
        words = [word.text.translate(_SHOW) for word in command]
        while words and (words[0] in ("sudo", "do", "then") or re.match(r"\w+=", words[0])):
            words.pop(0)
        if words:
            yield tuple(words)


def _prose_around(data: bytes, region: Region) -> int:
    """How much there is on its line, or in its table's cell, that is no code and no link's address."""
    before = re.split(rb"[\n|]", data[max(0, region.start - 1000) : region.start])[-1]
    after = re.split(rb"[\n|]", data[region.end : region.end + 1000])[0]
    return len(re.sub(rb"`[^`]*`|\]\([^)]*\)", b"", before + after))


def _lead_in(data: bytes, region: Region) -> str:
    before = data[max(0, region.start - 300) : region.start]
    return (before.rstrip() if region.kind == "block" else before).rpartition(b"\n")[2].decode(errors="ignore")


class _Outline:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._starts = [heading.start for heading in document.headings]

    def above(self, offset: int) -> Iterator[str]:
        level = 7
        for heading in reversed(self._document.headings[: bisect_right(self._starts, offset)]):
            if heading.level < level:
                level = heading.level
                yield self._document.data[heading.start : heading.end].decode()
