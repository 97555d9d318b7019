"""The `fragments` rows."""

import re
from collections.abc import Iterator

from auditor.collect.documents.resolver import Resolver
from auditor.collect.documents.site_pages import is_from_a_site
from auditor.collect.page import Page, each_file
from auditor.model.errors import closest
from auditor.model.tables.markup import Fragment
from auditor.parse.destinations import is_placeholder
from auditor.parse.headings import parsed_titles, plain_titles, prose_of
from auditor.parse.names import percent_decode
from auditor.system.tree import Kind

# It starts with a literal byte, which the regular expression engine finds quickly.
_FRAGMENT = re.compile(rb"""#(?<![\n#]#)(?:(?<=\]\(#)|(?<=\.md#)|(?<=\]: #)|(?<=href=["']#)|(?<=\(<#))([^\s)>"]++)""")
_MOST_GUESSES = 50


@each_file(Fragment)
def read_fragments(page: Page) -> Iterator[Fragment]:
    guesses = 0
    for start, _, written in page.document.links if _is_in_doubt(page) else ():
        file, _, fragment = written.partition("#")
        if not fragment or is_placeholder(fragment) or not (target := _page_at(file, page)):
            continue
        name, titles = _name(fragment), parsed_titles(page.bundle.content(target).text)
        row = Fragment(**page.at(start), written=written, target=target, fragment=fragment, exists=titles.give(name))
        row.in_sample = page.samples.holds(start) or start > page.samples.form_start
        if not row.exists:
            row.in_a_title = titles.have_words_of(name)
            guesses += not row.in_a_title
            row.meant = "" if row.in_a_title or guesses > _MOST_GUESSES else _meant(name, titles.fragments)
        yield row


def _name(fragment: str) -> str:
    return percent_decode(fragment).lower().removeprefix("user-content-")


def _is_in_doubt(page: Page) -> bool:
    """Most pages link to no fragment, or to plain headings, and are not parsed."""
    if not _FRAGMENT.search(page.text) or is_from_a_site(page.path, page.text):
        return False
    prose = prose_of(page.text)
    for match in _FRAGMENT.finditer(prose):
        before = prose[max(0, match.start() - 300) : match.start()]
        file = re.split(rb"""[\s("'<]""", before)[-1].decode(errors="ignore") if before.endswith(b"d") else ""
        if target := _page_at(file, page):
            name, titles = _name(match[1].decode()), plain_titles(page.bundle.content(target).text)
            if not (titles.give(name) or titles.have_words_of(name)):
                return True
    return False


def _page_at(file: str, page: Page) -> str:
    """The Markdown file that a link leads to, if it does."""
    if not file:
        return page.path
    target = Resolver(page.bundle).link(file, page.path) if file.endswith(".md") else None
    place = page.bundle.tree.locate(target.path) if target and target.exists else None
    return place.path if place and place.kind is Kind.FILE else ""


def _meant(name: str, known: set[str]) -> str:
    return min((each for each in known if each.startswith(name)), default="") or closest(name, known, 0.85)
