"""The `powers` table in the form that is printed, stored and compared."""

from typing import get_args

import msgspec

from auditor.model.facts import Facts
from auditor.model.powers import NOT_READ, PowerKind, StoredPower
from auditor.model.tables.powers import Power

WANTED = (Power.table,)


def powers_of(facts: Facts) -> list[StoredPower] | None:
    """By owner, and what runs unasked first. None if the table was not gathered."""
    if not facts.has(Power.table):
        return None
    kinds = get_args(PowerKind)
    rows = sorted(facts.rows(Power), key=lambda row: (row.owner, kinds.index(row.kind), row.path, row.line or 0))
    return msgspec.convert(rows, list[StoredPower], from_attributes=True)


def not_read(facts: Facts) -> list[str]:
    """Each path that may hold powers which the table lacks, with the reason."""
    unread = [f"{each.path}: {each.reason}" for each in facts.unread if Power.table in each.tables]
    absent = [f"{path}: {why}" for path, why in facts.unchecked.items()]
    left_out = [f"{path}: taken for {why}; give that path to list it" for path, why in facts.left_out.items()]
    passed_over = [note.text.removeprefix(NOT_READ) for note in facts.notes if note.table == Power.table]
    return list(dict.fromkeys([*unread, *absent, *passed_over, *left_out]))
