"""Where readers put their rows, and what they could not read."""

import os
from collections import defaultdict
from collections.abc import Collection
from copy import copy
from types import TracebackType
from typing import TypeVar, cast

from auditor.model.errors import InputError, UnreadableError
from auditor.model.facts import Note, Unread
from auditor.model.tables import TABLES, Row
from auditor.model.tables.declaration import VIEWS
from auditor.model.tables.files import Mention, Reachable, UnaddedTarget
from auditor.model.tables.skills import Key, Skill
from auditor.system.tree import Tree

R = TypeVar("R", bound=Row)

# The tables from which `unadded_targets` is drawn.
_NAMING_TARGETS = (
    *(f"{owner}{name}" for owner in ("", "plugin_") for name in ("references", "imports", "script_loads")),
    *("prompt_links", "command_paths", "listings"),
)


def gathered(wanted: Collection[str]) -> frozenset[str]:
    """The tables and on-demand fields that are gathered for a request."""
    wanted = [*wanted, *(_NAMING_TARGETS if UnaddedTarget.table in wanted else ())]
    needs_reach = any(issubclass(TABLES[name].row, Reachable) for name in wanted if name in TABLES)
    always = (name for name, table in TABLES.items() if table.always)
    return frozenset([*wanted, *always, Skill.table, Key.table, *([Mention.table] if needs_reach else [])])


class Rows:
    def __init__(self, tree: Tree, wanted: frozenset[str]) -> None:
        self.tree = tree
        self.wanted = wanted
        self.tables: dict[str, list[Row]] = defaultdict(list)
        self.unread: list[Unread] = []
        self.unchecked: dict[str, str] = {}
        self.notes: list[Note] = []
        self._kind = "skill"

    def of(self, kind: str) -> "Rows":
        """The same rows, for the readers of a kind of owner: what they add goes into that owner's views."""
        rows = copy(self)
        rows._kind = kind
        return rows

    def only(self, *tables: type[Row]) -> "Rows":
        """The same rows, for readers that are to fill only these tables."""
        rows, names = copy(self), [row.table for row in tables]
        rows.wanted = frozenset(part for part in self.wanted if part.partition(".")[0] in names)
        return rows

    def _table(self, row: Row | type[Row]) -> str:
        return VIEWS.get((self._kind, row.table), row.table)

    def wants(self, row: type[Row], field: str = "") -> bool:
        return (f"{self._table(row)}.{field}" if field else self._table(row)) in self.wanted

    def add(self, *rows: Row) -> None:
        for row in rows:
            self.tables[self._table(row)].append(row)

    def so_far(self, row: type[R]) -> list[R]:
        """The rows that have been added to the class's own table, and not to an owner's view of it."""
        return cast(list[R], self.tables[row.table])

    def lacks(self, path: str, reason: str, *tables: type[Row]) -> None:
        """Notes that the tables lack the rows of `path`, which leaves their rules incomplete."""
        self.unread.append(Unread(path, reason, list(map(self._table, tables))))

    def reading(self, path: str, *tables: type[Row]) -> "_Reading":
        """Around the reading of one file: whatever goes wrong is that file's fault alone, and only for those tables."""
        return _Reading(self, path, tables)


class _Reading:
    __slots__ = ("_lookups_not_checked_out", "_path", "_rows", "_tables")

    def __init__(self, rows: Rows, path: str, tables: tuple[type[Row], ...]) -> None:
        self._rows, self._path, self._tables = rows, path, tables

    def __enter__(self) -> None:
        self._lookups_not_checked_out = self._rows.tree.lookups_not_checked_out

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> bool:
        rows = self._rows
        if rows.tree.lookups_not_checked_out != self._lookups_not_checked_out:
            rows.unchecked[self._path] = "refers to what is not checked out"
        if isinstance(error, UnreadableError):
            rows.lacks(self._path, str(error), *self._tables)
        elif isinstance(error, Exception) and not isinstance(error, InputError) and not os.environ.get("AUDITOR_DEBUG"):
            rows.lacks(self._path, f"internal error: {error!r}; please report it", *self._tables)
        else:
            return False
        return True
