"""Gives the rows of any table: from the facts, or joined here from the facts and what only the judge knows."""

from collections.abc import Callable, Sequence

from auditor.judge.context import Context
from auditor.judge.growth import join_growth
from auditor.model.tables import TABLES, Coverage, Row
from auditor.model.tables.prompts import Growth

Contents = tuple[Sequence[Row], Coverage]

_JOINS: dict[type[Row], Callable[[Context], Contents]] = {
    Growth: join_growth,
}


class Tables:
    def __init__(self, context: Context) -> None:
        self.context = context
        self._contents: dict[str, Contents] = {}

    def __getitem__(self, name: str) -> Contents:
        if name not in self._contents:
            facts, table = self.context.facts, TABLES[name]
            self._contents[name] = (
                _JOINS[table.row](self.context) if table.joins else (facts.rows(table.row), table.coverage(facts))
            )
        return self._contents[name]
