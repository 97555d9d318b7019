"""Says which addresses a part leads to, and lists each address and variable once."""

from collections.abc import Container

from auditor.model.tables.powers import Power

_LISTED_ONCE = ("address", "variable")


def declaring_files(powers: list[Power]) -> set[str]:
    """The files that a host reads by itself."""
    return {power.path for power in powers if power.kind not in (*_LISTED_ONCE, "script", "binary")}


def settle_reach(powers: list[Power], reached: Container[str]) -> list[Power]:
    """Sets `reached`, and keeps one row for each address or variable of an owner.

    A row in a reached file is preferred, and then a script's to a page's.
    """
    kept: dict[tuple[str, ...], Power] = {}
    for power in powers:
        power.reached = power.kind != "address" or power.path in reached
    repeating = (power for power in powers if power.kind in _LISTED_ONCE)
    for power in sorted(repeating, key=lambda power: (not power.reached, power.path.endswith(".md"))):
        first = kept.setdefault((power.owner, power.owner_kind, power.kind, power.value), power)
        first.hosts = sorted({*first.hosts, *power.hosts})
    return [*(power for power in powers if power.kind not in _LISTED_ONCE), *kept.values()]
