"""What reading any one surface gives."""

import re
from dataclasses import dataclass, field

from auditor.model.facts import Unread
from auditor.model.tables.surfaces import Listing
from auditor.parse.text import LineIndex

_STRING = re.compile(rb"""[^\s"',\[\]{}]+""")


@dataclass
class Register:
    # The skills that it registers.
    folders: set[str] = field(default_factory=set)
    # Folders under which it cannot be told what is registered.
    unknown: set[str] = field(default_factory=set)
    listings: list[Listing] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    # Its text, where a search of it can prove that a name is absent.
    text: bytes | None = None

    @property
    def lists_mostly_ours(self) -> bool:
        return bool(self.unknown) or len(self.folders) > len(self.listings)


def first_lines(data: bytes) -> dict[str, int]:
    """The first line of each word of a data file, for parsers that keep no positions."""
    index, lines = LineIndex(data), dict[str, int]()
    for match in _STRING.finditer(data):
        lines.setdefault(match[0].decode(), index.at(match.start()))
    return lines
