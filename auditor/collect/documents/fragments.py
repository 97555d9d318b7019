"""The `fragments` rows."""

import re
from collections.abc import Iterator
from functools import cached_property

from auditor.collect.documents.resolver import Resolver
from auditor.collect.documents.site_pages import is_from_a_site
from auditor.collect.inventory.bundle import Bundle
from auditor.collect.rows import Rows
from auditor.model.tables.markup import Fragment
from auditor.parse.destinations import is_placeholder
from auditor.parse.headings import Titles, fragments_of, is_always_there, plain_fragments, prose_of
from auditor.parse.names import percent_decode
from auditor.parse.samples import Samples
from auditor.parse.text import LineIndex
from auditor.system.tree import Kind

# It starts with a literal byte, which the regular expression engine finds quickly.
_FRAGMENT = re.compile(rb"""#(?<![\n#]#)(?:(?<=\]\(#)|(?<=\.md#)|(?<=\]: #)|(?<=href=["']#)|(?<=\(<#))([^\s)>"]++)""")
_MOST_GUESSES = 50


def read_fragments(bundle: Bundle, rows: Rows) -> None:
    row_type, fragments = Fragment.of(bundle.owner.kind), _Fragments(bundle)
    for path in bundle.documents:
        with rows.reading(path, row_type):
            if fragments.are_in_doubt(path):
                rows.add(*fragments.rows(path, row_type))


def _name(fragment: str) -> str:
    return percent_decode(fragment).lower().removeprefix("user-content-")


class _Plain:
    """What can be told of a page without parsing it."""

    def __init__(self, prose: bytes) -> None:
        self._prose = prose
        self._fragments = plain_fragments(prose)

    @cached_property
    def _titles(self) -> Titles:
        return Titles(self._fragments, self._prose)

    def leads_to(self, name: str) -> bool:
        return name in self._fragments or is_always_there(name) or self._titles.have_words_of(name)


class _Fragments:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._plain: dict[str, _Plain] = {}
        self._all: dict[str, set[str]] = {}
        self._titles: dict[str, Titles] = {}

    @cached_property
    def _resolver(self) -> Resolver:
        return Resolver(self._bundle)

    def are_in_doubt(self, path: str) -> bool:
        """Most pages link to no fragment, or to plain headings, and are not parsed."""
        data = self._text(path)
        if not _FRAGMENT.search(data) or is_from_a_site(path, data):
            return False
        prose = prose_of(data)
        for match in _FRAGMENT.finditer(prose):
            before = prose[max(0, match.start() - 300) : match.start()]
            file = re.split(rb"""[\s("'<]""", before)[-1].decode(errors="ignore") if before.endswith(b"d") else ""
            if target := self._page(file, path):
                if target not in self._plain:
                    self._plain[target] = _Plain(prose if target == path else prose_of(self._text(target)))
                if not self._plain[target].leads_to(_name(match[1].decode())):
                    return True
        return False

    def _text(self, path: str) -> bytes:
        return self._bundle.content(path).text

    def rows(self, path: str, row_type: type[Fragment]) -> Iterator[Fragment]:
        bundle, guesses = self._bundle, 0
        document = bundle.document(path)
        lines, samples = LineIndex(document.data), Samples(document)
        for start, _, written in document.links:
            file, _, fragment = written.partition("#")
            target = self._page(file, path) if fragment and not is_placeholder(fragment) else ""
            if not target:
                continue
            if target not in self._all:
                self._all[target] = fragments_of(bundle.document(target))
                self._titles[target] = Titles(self._all[target], self._text(target))
            name, known = _name(fragment), self._all[target]
            exists = name in known or is_always_there(name)
            row = row_type(path=path, written=written, target=target, fragment=fragment, exists=exists)
            row.line, row.folder, row.role = lines.at(start), bundle.owner.skill_folder, bundle.roles[path]
            row.in_sample = samples.holds(start) or start > samples.form_start
            if not exists:
                row.in_a_title = self._titles[target].have_words_of(name)
                guesses += not row.in_a_title
                row.meant = "" if row.in_a_title or guesses > _MOST_GUESSES else _closest(name, known)
            yield row

    def _page(self, file: str, path: str) -> str:
        """The Markdown file that a link leads to, if it does."""
        if not file:
            return path
        target = self._resolver.link(file, path) if file.endswith(".md") else None
        place = self._bundle.tree.locate(target.path) if target and target.exists else None
        return place.path if place and place.kind is Kind.FILE else ""


def _closest(name: str, known: set[str]) -> str:
    from difflib import get_close_matches

    longer = sorted(each for each in known if each.startswith(name))
    return "".join(longer[:1] or get_close_matches(name, sorted(known), n=1, cutoff=0.85))
