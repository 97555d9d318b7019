"""Questions about who names whom."""

from collections.abc import Iterable

from auditor.model.facts import Facts
from auditor.model.tables.files import Mention


class Mentions:
    def __init__(self, facts: Facts) -> None:
        self._names = {row.path: row.names for row in facts.rows(Mention)}

    def reached_from(self, starts: Iterable[str]) -> set[str]:
        """These files and folders, those that they name, and so on."""
        pending, reached = list(starts), set[str]()
        while pending:
            if (path := pending.pop()) not in reached:
                reached.add(path)
                pending += self._names.get(path, ())
        return reached
