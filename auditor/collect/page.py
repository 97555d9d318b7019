"""One file of an owner as its readers see it, and the one loop that takes a reader through such files."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TypedDict

from auditor.collect.inventory.bundle import Bundle
from auditor.collect.rows import Rows
from auditor.model.tables import Row
from auditor.model.tables.files import Role
from auditor.parse.markdown import Document, parse_page
from auditor.parse.samples import Samples
from auditor.parse.text import LineIndex


class Spot(TypedDict):
    path: str
    line: int | None
    folder: str | None
    role: Role


class Page:
    def __init__(self, bundle: Bundle, path: str) -> None:
        self.bundle, self.path = bundle, path
        self.text = bundle.content(path).text

    @cached_property
    def document(self) -> Document:
        """It costs far more than a search of the text, so most files should never need it."""
        return parse_page(self.text)

    @cached_property
    def samples(self) -> Samples:
        return Samples(self.document)

    @cached_property
    def lines(self) -> LineIndex:
        return LineIndex(self.text)

    def at(self, offset: int) -> Spot:
        """The fields with which a row about that place starts."""
        return self.on(self.lines.at(offset))

    def on(self, line: int | None) -> Spot:
        return Spot(path=self.path, line=line, folder=self.bundle.owner.skill_folder, role=self.bundle.roles[self.path])


Scan = Callable[[Page], Iterable[Row]]
Reader = Callable[[Bundle, Rows], None]


def each_file(table: type[Row], files: Callable[[Bundle], Iterable[str]] | None = None) -> Callable[[Scan], Reader]:
    """Makes the reader of a table out of one that reads a single file. `files` are the owner's pages, unless given."""

    def reader(scan: Scan) -> Reader:
        def read(bundle: Bundle, rows: Rows) -> None:
            for path in files(bundle) if files else bundle.documents:
                with rows.reading(path, table):
                    rows.add(*scan(Page(bundle, path)))

        return read

    return reader
