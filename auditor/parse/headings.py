"""The `#fragment`s that a Markdown file has, named as GitHub names them."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property

from auditor.parse.markdown import parse_page, plain_text
from auditor.parse.memo import scan
from auditor.parse.search import holds

_ASCII_PUNCTUATION = bytes(byte for byte in range(128) if not chr(byte).isalnum() and chr(byte) not in "-_ \n")
_HEADING = rb"\n#{1,6} +(.*)"
_NOT_PROSE = rb"(?s)\n[ \t]*+(?:(`{3,}+|~{3,}+).*?(?:\n[ \t]*+\1|\Z)|<!--.*?(?:-->|\Z))"
_BOLD_LEAD_IN = rb"\n(?:[-*] |\d+\. )?\*\*([^*\n]+)\*\*"
_ID = rb"""\b(?i:id|name)\s*=\s*["']?([^\s"'>]+)|\{:? ?#([^\s}]+)"""
# Browsers and GitHub give these to every page: its top, and its lines.
_ALWAYS = r"|top|readme|l\d+(?:c\d+)?(?:-l?\d+(?:c\d+)?)?|:~:.*"


def slug(title: str) -> str:
    """Letters, digits, `-`, `_` and combining marks stay."""
    kept = re.sub(r"[^\w -]", lambda other: other[0] * (unicodedata.category(other[0])[0] == "M"), title.lower())
    return kept.replace(" ", "-")


@scan
def plain_titles(data: bytes) -> "Titles":
    """Without parsing, most of those that a page has: the `#` lines in its prose."""
    prose = prose_of(data)
    titles = b"\n".join([title for title in re.findall(_HEADING, prose) if b"](" not in title])
    lines = titles.translate(None, _ASCII_PUNCTUATION).lower().replace(b" ", b"-").decode().split("\n")
    return Titles(_numbered([line if line.isascii() else slug(line) for line in lines]), prose)


def prose_of(data: bytes) -> bytes:
    """Without parsing: a page less its fenced blocks and comments, as far as those pair off."""
    if b"````" in data or holds(data, b"~~~") or holds(data, b"<!--"):
        return re.sub(_NOT_PROSE, b"\n", b"\n" + data)
    return b"\n" + b"`".join(data.split(b"```")[::2])


@scan
def parsed_titles(data: bytes) -> "Titles":
    """An id counts even in a sample, which a component may turn into HTML."""
    document = parse_page(data)
    titles = [plain_text(data[start:end].decode(), fold=False) for start, end, _ in document.headings]
    ids = {(html or own).decode().lower() for html, own in re.findall(_ID, data)}
    tagged = re.findall(rb"<h[1-6]\b[^<>]*>([^<>]+)</h", data)
    return Titles(_numbered(map(slug, titles)) | ids | {slug(title.decode().strip()) for title in tagged}, data)


def _numbered(slugs: Iterable[str]) -> set[str]:
    """A heading that is repeated gets -1, -2 and so on."""
    counts = Counter(slugs)
    return {*counts, *[f"{name}-{n}" for name, count in counts.items() if count > 1 for n in range(1, count)]}


def _words_of(lines: str) -> str:
    """Each line between spaces, without the punctuation, accents and numbering in which tools and authors differ."""
    letters = lines if lines.isascii() else re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", lines))
    spaced = re.sub(r"(?:[^\w\n]|_)+", " ", "\n " + letters.replace("\n", " \n ") + " ")
    return re.sub(r"\n (?:step )?\d[\d ]*+(?!\n|\Z)", "\n ", spaced)[1:]


class Titles:
    """What a reader would take for the titles of a page: its headings, and bold words that start a line."""

    def __init__(self, fragments: set[str], data: bytes) -> None:
        self.fragments, self._data = fragments, data

    def give(self, fragment: str) -> bool:
        """Both are in lower case."""
        return fragment in self.fragments or bool(re.fullmatch(_ALWAYS, fragment))

    @cached_property
    def _titles_with(self) -> dict[str, set[str]]:
        """For each word, and for each title without its spaces, the titles that have it."""
        bold = [words.decode().lower() for words in re.findall(_BOLD_LEAD_IN, self._data)]
        titles: dict[str, set[str]] = defaultdict(set)
        for title in _words_of("\n".join([*self.fragments, *bold])).split("\n"):
            for word in (*title.split(), title.replace(" ", "")):
                titles[word].add(title)
        return titles

    def have_words_of(self, fragment: str) -> bool:
        """Whether one title has them all, or the number that it is."""
        if fragment[:1].isdigit() and any(each.partition("-")[0] == fragment for each in self.fragments):
            return True
        words, titles = _words_of(fragment).split(), self._titles_with
        return bool(words and (titles["".join(words)] or set.intersection(*(titles[word] for word in words))))
