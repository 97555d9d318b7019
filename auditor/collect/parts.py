"""What the readers of some owners gave, to be added to the rest."""

from typing import NamedTuple

from auditor.collect.rows import Rows
from auditor.model.facts import Note, Unread
from auditor.model.tables import Row


class Part(NamedTuple):
    tables: dict[str, list[Row]]
    unread: list[Unread]
    unchecked: dict[str, str]
    notes: list[Note]

    def add_to(self, rows: Rows) -> None:
        for name, table in self.tables.items():
            rows.tables[name] += table
        rows.unread += self.unread
        rows.unchecked |= self.unchecked
        rows.notes += self.notes
