"""Finds the section of a Markdown file that a row names."""

import re

from auditor.evaluate.checklist.search import SearchError
from auditor.parse.markdown import Document

_AROUND_A_NAME = re.compile(r"^(?:the\b ?)?(?:(?:section|table|heading)\b ?)?| (?:section|table|heading)$")
_NUMBERING = re.compile(r"^\d+(?:\.\d+)*[.):]? ")


def lines_in_section(texts: list[str], section: str) -> list[str]:
    """With its subsections. A `section` that is no name, such as "the table", stands for the whole of each text."""
    if name := _name(section):
        texts = [body for text in texts for body in _bodies(Document(text.encode()), name)]
        if not texts:
            raise SearchError(f"there is no heading {section}")
    return [line for text in texts for line in text.split("\n")]


def _name(words: str) -> str:
    return _AROUND_A_NAME.sub("", " ".join(re.sub(r"[`'\"“”*#§]", "", words).casefold().split()))


def _bodies(document: Document, name: str) -> list[str]:
    headings, titles = document.headings, [_name(title) for _, title in document.titles()]
    spellings = [(title, _NUMBERING.sub("", title)) for title in titles]
    found = [index for index, each in enumerate(spellings) if name in each]
    if not found:
        # "Phase 1" is enough for "Phase 1: Setup", unless another heading starts that way too.
        opening = re.compile(re.escape(name) + r"(?!\w|\.\d)")
        found = [index for index, each in enumerate(spellings) if any(map(opening.match, each))]
        if len(found) > 1:
            raise SearchError(f"{len(found)} headings start with {name}; name one in full")
    bodies = []
    for index in found:
        end = next((later.start for later in headings[index + 1 :] if later.level <= headings[index].level), None)
        bodies.append(document.data[headings[index].end : end].decode())
    return bodies
