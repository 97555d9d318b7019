"""The `#fragment`s that a Markdown file has, named as GitHub names them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from auditor.parse.markdown import Document, plain_text

_ASCII_PUNCTUATION = bytes(byte for byte in range(128) if not chr(byte).isalnum() and chr(byte) not in "-_ \n")
_HEADING = rb"\n#{1,6} +(.*)"
_BOLD_LEAD_IN = rb"\n(?:[-*] |\d+\. )?\*\*([^*\n]+)\*\*"
_ID = rb"""\b(?i:id|name)\s*=\s*["']?([^\s"'>]+)|\{:? ?#([^\s}]+)"""
# Browsers and GitHub give these to every page: its top, and its lines.
_ALWAYS = r"|top|readme|l\d+(?:c\d+)?(?:-l?\d+(?:c\d+)?)?|:~:.*"


def slug(title: str) -> str:
    kept = (each for each in title.lower() if each in "-_ " or each.isalnum() or unicodedata.category(each)[0] == "M")
    return "".join(kept).replace(" ", "-")


def is_always_there(fragment: str) -> bool:
    return bool(re.fullmatch(_ALWAYS, fragment))


def plain_fragments(data: bytes) -> set[str]:
    """Without parsing, most of those that it has: of the `#` lines that no fence encloses."""
    if b"````" in data or b"~~~" in data or b"<!--" in data:
        return set()
    prose = b"\n" + b"`".join(data.split(b"```")[::2])
    titles = b"\n".join([title for title in re.findall(_HEADING, prose) if b"](" not in title])
    lines = titles.translate(None, _ASCII_PUNCTUATION).lower().replace(b" ", b"-").decode().split("\n")
    return _numbered(line if line.isascii() else slug(line) for line in lines)


def fragments_of(document: Document) -> set[str]:
    """In lower case. An id counts even in a sample, which a component may turn into HTML."""
    titles = [plain_text(document.data[start:end].decode(), fold=False) for start, end, _ in document.headings]
    ids = {(html or own).decode().lower() for html, own in re.findall(_ID, document.data)}
    tagged = re.findall(rb"<h[1-6]\b[^<>]*>([^<>]+)</h", document.data)
    return _numbered(map(slug, titles)) | ids | {slug(title.decode().strip()) for title in tagged}


def _numbered(slugs: Iterable[str]) -> set[str]:
    """A heading that is repeated gets -1, -2 and so on."""
    counts = Counter(slugs)
    return {*counts, *(f"{name}-{number}" for name, count in counts.items() for number in range(1, count))}


def words_of(fragment: str) -> str:
    """What is left without punctuation, accents and numbering, in which tools and authors differ."""
    words = " ".join(re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", fragment))))
    return re.sub(r"^(?:step )?[\d ]+", "", words) or words


class Titles:
    """What a reader would take for the titles of a page: its headings, and bold words that start a line."""

    def __init__(self, fragments: set[str], data: bytes) -> None:
        bold = [words.decode().lower() for words in re.findall(_BOLD_LEAD_IN, data)]
        titles = [words_of(title) for title in [*fragments, *bold]]
        self._spaced = "\n".join(f" {title} " for title in titles)
        self._unspaced = {title.replace(" ", "") for title in titles}

    def have_words_of(self, fragment: str) -> bool:
        words = words_of(fragment)
        return f" {words} " in self._spaced or words.replace(" ", "") in self._unspaced
