"""Gives the rows of any table: from the facts, or joined here from the facts and what only the judge knows."""

from collections.abc import Callable, Sequence

from auditor.judge.context import Context
from auditor.judge.growth import join_growth
from auditor.judge.hosts.links import join_lost_links
from auditor.judge.hosts.listings import join_listings
from auditor.judge.hosts.loading import join_loading
from auditor.judge.hosts.prompts import join_read_prompts
from auditor.model.tables import TABLES, Coverage, Row
from auditor.model.tables.hosts import Listing, Loading, LostLink, ReadPrompt
from auditor.model.tables.prompts import Growth

Contents = tuple[Sequence[Row], Coverage]

_JOINS: dict[type[Row], Callable[[Context], Contents]] = {
    Growth: join_growth,
    Listing: join_listings,
    Loading: join_loading,
    LostLink: join_lost_links,
    ReadPrompt: join_read_prompts,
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
