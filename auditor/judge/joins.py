"""Gives the rows of any table: from the facts, or joined here from the facts and what only the judge knows."""

from collections.abc import Callable, Sequence
from pkgutil import resolve_name

from auditor.judge import coverage
from auditor.judge.context import Context
from auditor.model.tables import TABLES, Coverage, Row

Contents = tuple[Sequence[Row], Coverage]


def joiner(table: str) -> Callable[[Context], Contents]:
    join: Callable[[Context], Contents] = resolve_name(f"auditor.judge.{TABLES[table].reader}")
    return join


class Tables:
    def __init__(self, context: Context) -> None:
        self.context = context
        self._contents: dict[str, Contents] = {}

    def __getitem__(self, name: str) -> Contents:
        if name not in self._contents:
            facts, table = self.context.facts, TABLES[name]
            if table.joins:
                self._contents[name] = joiner(name)(self.context)
            else:
                self._contents[name] = facts.tables.get(name, []), getattr(coverage, f"of_{table.coverage}")(facts)
        return self._contents[name]
