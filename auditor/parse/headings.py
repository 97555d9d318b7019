"""The `#fragment`s that a Markdown file has, named as GitHub names them."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable

from auditor.parse.markdown import Document, plain_text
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


def is_always_there(fragment: str) -> bool:
    return bool(re.fullmatch(_ALWAYS, fragment))


def plain_fragments(prose: bytes) -> set[str]:
    """Without parsing, most of those that a page has: of the `#` lines in its prose."""
    titles = b"\n".join([title for title in re.findall(_HEADING, prose) if b"](" not in title])
    lines = titles.translate(None, _ASCII_PUNCTUATION).lower().replace(b" ", b"-").decode().split("\n")
    return _numbered([line if line.isascii() else slug(line) for line in lines])


def prose_of(data: bytes) -> bytes:
    """Without parsing: a page less its fenced blocks and comments, as far as those pair off."""
    if b"````" in data or holds(data, b"~~~") or holds(data, b"<!--"):
        return re.sub(_NOT_PROSE, b"\n", b"\n" + data)
    return b"\n" + b"`".join(data.split(b"```")[::2])


def fragments_of(document: Document) -> set[str]:
    """In lower case. An id counts even in a sample, which a component may turn into HTML."""
    titles = [plain_text(document.data[start:end].decode(), fold=False) for start, end, _ in document.headings]
    ids = {(html or own).decode().lower() for html, own in re.findall(_ID, document.data)}
    tagged = re.findall(rb"<h[1-6]\b[^<>]*>([^<>]+)</h", document.data)
    return _numbered(map(slug, titles)) | ids | {slug(title.decode().strip()) for title in tagged}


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
        bold = [words.decode().lower() for words in re.findall(_BOLD_LEAD_IN, data)]
        titles = _words_of("\n".join([*fragments, *bold])).split("\n")
        self._unspaced = {title.replace(" ", "") for title in titles}
        self._numbers = {fragment.partition("-")[0] for fragment in fragments if fragment[:1].isdigit()}
        self._titles_with: dict[str, set[int]] = defaultdict(set)
        for index, title in enumerate(titles):
            for word in title.split():
                self._titles_with[word].add(index)

    def have_words_of(self, fragment: str) -> bool:
        """Whether one title has them all, or the number that it is."""
        if fragment in self._numbers:
            return True
        words = _words_of(fragment).split()
        holders = [self._titles_with[word] for word in words]
        return bool(words) and ("".join(words) in self._unspaced or bool(set.intersection(*holders)))
