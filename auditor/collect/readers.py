"""Runs the readers of the tables that are wanted."""

from collections.abc import Callable, Iterable
from functools import cache
from pkgutil import resolve_name

from auditor.collect.inventory.bundle import Bundle
from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.owners import Owner
from auditor.collect.inventory.scope import Scope
from auditor.collect.rows import Rows
from auditor.model.tables import TABLES


def tables_of(kind: str) -> list[str]:
    return [name for name, table in TABLES.items() if table.reader and table.of == kind and not table.joins]


@cache
def readers_of(kind: str, wanted: frozenset[str]) -> list[Callable[..., None]]:
    names = [TABLES[name].reader for name in tables_of(kind) if name in wanted]
    names += [table.of_skills for name, table in TABLES.items() if kind == "skill" and name in wanted]
    return [resolve_name(f"auditor.collect.{name}") for name in dict.fromkeys(names) if name]


def read_owners(inventory: Inventory, owners: Iterable[Owner], rows: Rows) -> None:
    for owner in owners:
        if readers := readers_of(owner.kind, rows.wanted):
            bundle, own = Bundle(inventory, owner), rows.of(owner.kind)
            for read in readers:
                read(bundle, own)


def read_repository(inventory: Inventory, scope: Scope, rows: Rows) -> None:
    """Rows about no skill are kept only where the scope covers their file, so a reader need not look at the scope."""
    for read in readers_of("repository", rows.wanted):
        read(inventory, scope, rows)
