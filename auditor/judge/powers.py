"""The `powers` table in the form that is printed, stored and compared."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import get_args

import msgspec

from auditor.model.facts import Facts
from auditor.model.powers import NOT_READ, PowerKind, StoredPower
from auditor.model.tables.powers import Power
from auditor.parse.knowledge import load_knowledge

WANTED = (Power.table,)
_KINDS = get_args(PowerKind)


def powers_of(facts: Facts) -> list[StoredPower] | None:
    """None if the table was not gathered."""
    return widest_first(stored_powers(facts.rows(Power))) if facts.has(Power.table) else None


def stored_powers(rows: list[Power]) -> list[StoredPower]:
    return msgspec.convert(rows, list[StoredPower], from_attributes=True)


def widest_first(powers: Iterable[StoredPower]) -> list[StoredPower]:
    """The order of every list of powers. An owner's stay together, at the place of the widest of them."""
    owners = defaultdict(list)
    for power in sorted(powers, key=lambda power: (_rank(power), power.path, power.line or 0)):
        owners[power.owner, power.owner_kind].append(power)
    ordered = sorted(owners.values(), key=lambda own: (_rank(own[0]), own[0].owner))
    return [power for own in ordered for power in own]


def _rank(power: StoredPower) -> tuple[bool, int, bool, int]:
    patterns = load_knowledge("knowledge/powers")["order"]["widest"] if power.kind in ("tool", "permission") else []
    width = next((place for place, pattern in enumerate(patterns) if re.search(pattern, power.value)), len(patterns))
    return not power.reached, _KINDS.index(power.kind), not (power.approved or power.unpinned), width


def not_read(facts: Facts) -> list[str]:
    """Each path that may hold powers which the table lacks, with the reason."""
    unread = [f"{each.path}: {each.reason}" for each in facts.unread if Power.table in each.tables]
    absent = [f"{path}: {why}" for path, why in facts.unchecked.items()]
    left_out = [f"{path}: taken for {why}; give that path to list it" for path, why in facts.left_out.items()]
    passed_over = [note.text.removeprefix(NOT_READ) for note in facts.notes if note.table == Power.table]
    return list(dict.fromkeys([*unread, *absent, *passed_over, *left_out]))
