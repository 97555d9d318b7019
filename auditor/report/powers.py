"""Powers in words: the whole inventory, and what a change gained. They come in the order in which they are shown."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import get_args

from auditor.model.powers import EVERY_TOOL, POWERS_VERSION, UNASKED, PowerKind, StoredPower
from auditor.parse.data import pretty_json
from auditor.parse.hidden import escaped_json, spelt_out
from auditor.parse.text import counted, shorten
from auditor.report.console import Line, Piece, line

_MOST_OWNERS, _MOST_ITEMS, _LONGEST = 20, 6, 200
_LIMIT = "This lists what is written, and no more. It does not say what a script does, or that anything is safe."


class Wording:
    """How powers are named. `removed` is for the gains of a change, and tells a changed power from a new one."""

    def __init__(self, removed: Sequence[StoredPower] | None = None) -> None:
        self._is_gain = removed is not None
        self._earlier = {(each.owner, each.kind, each.hashed_value): each for each in removed or ()}

    def kind(self, kind: PowerKind) -> str:
        return "lifted limit" if kind == "limit" and self._is_gain else kind.replace("_", " ")

    def value(self, power: StoredPower) -> str:
        if power.is_hashed:
            return "one of which the baseline has only a digest"
        return "every tool" if power.kind == "tool" and power.value == EVERY_TOOL else power.value

    def marks(self, power: StoredPower) -> list[str]:
        earlier = self._earlier.get((power.owner, power.kind, power.hashed_value), power) if self._earlier else power
        marks = {
            "unpinned": power.unpinned,
            "approved by its own tools": power.approved and power.kind == "load_command",
            "an agent's": power.kind == "tool" and not power.approved,
            "its script changed": earlier.digest != power.digest,
            "a hidden part changed": earlier.declaration not in ("", power.declaration),
            "in a file that nothing reaches": not power.reached,
        }
        return [mark for mark, holds in marks.items() if holds]


def powers_json(powers: Sequence[StoredPower], not_read: Sequence[str]) -> bytes:
    limits = [power for power in powers if power.kind == "limit"]
    listed = {"powers": [power for power in powers if power.kind != "limit"], "limits": limits, "not_read": not_read}
    return escaped_json(pretty_json({"schema_version": POWERS_VERSION, **listed}))


def render_powers(powers: Sequence[StoredPower], not_read: Sequence[str], *, verbose: bool) -> list[Line]:
    owners, wording = by_owner(powers), Wording()
    # Whoever runs something unasked is never folded away.
    most = len(owners) if verbose else max(_MOST_OWNERS, sum(own[0].kind in UNASKED for own in owners))
    lines = [each for own in owners[:most] for each in (*_owner(own, wording, verbose=verbose), line())]
    lines += _more(len(owners) - most, "with no hook, server or load command; -v lists them")
    count, totals = power_totals(powers)
    lines.append(line(Piece(count, "bold"), totals))
    lines += _unreached(powers)
    shown = not_read if verbose else not_read[:_MOST_OWNERS]
    lines += [line(Piece("Not read: ", "yellow"), spelt_out(each)) for each in shown]
    return [*lines, *_more(len(not_read) - len(shown), "not read; -v lists them"), line(Piece(_LIMIT, "dim"))]


def render_gained(
    added: Sequence[StoredPower], removed: Sequence[StoredPower] = (), *, verbose: bool = False
) -> list[Line]:
    """Nothing if nothing was gained."""
    owners, wording = by_owner(added), Wording(removed)
    shown = owners if verbose else owners[:_MOST_ITEMS]
    lines = [each._replace(indent=each.indent + 2) for own in shown for each in _owner(own, wording, verbose=verbose)]
    heading = [line(Piece(f"Powers gained: {sum(map(len, owners))}", "bold"))] if owners else []
    more = _more(len(owners) - len(shown), "with new powers; -v lists them", indent=2)
    return [*heading, *lines, *more, *_unreached(added, "new ")]


def power_totals(powers: Sequence[StoredPower]) -> tuple[str, str]:
    """Such as `3 powers` and `: hook 1, tool 2`. A limit is no power, and nor is an address that nothing reaches."""
    counts = Counter(power.kind for power in powers if power.reached and power.kind != "limit")
    totals = ", ".join(f"{Wording().kind(kind)} {counts[kind]}" for kind in get_args(PowerKind) if counts[kind])
    return counted(counts.total(), "power"), totals and f": {totals}"


def by_owner(powers: Sequence[StoredPower]) -> list[list[StoredPower]]:
    reached = (power for power in powers if power.reached)
    return [list(own) for _, own in groupby(reached, lambda power: (power.owner, power.owner_kind))]


def unreached_addresses(powers: Sequence[StoredPower], adjective: str = "") -> str:
    count = sum(not power.reached for power in powers)
    addresses = f"{count} {adjective}address{'es' * (count > 1)}"
    return f"{addresses} in files that nothing reaches; --json lists them" if count else ""


def _unreached(powers: Sequence[StoredPower], adjective: str = "") -> list[Line]:
    return [line(Piece(text, "dim"))] if (text := unreached_addresses(powers, adjective)) else []


def _owner(powers: list[StoredPower], wording: Wording, *, verbose: bool) -> Iterator[Line]:
    yield line(Piece(spelt_out(powers[0].owner), "bold"), Piece(f"  {powers[0].owner_kind}", "dim"), overflow="keep")
    for kind, of_kind in groupby(powers, lambda power: power.kind):
        groups: dict[object, list[StoredPower]] = defaultdict(list)
        for power in of_kind:
            groups[id(power) if verbose else _line_of(power, wording)].append(power)
        shown = list(groups.values())[: None if verbose or kind in ("hook", "server") else _MOST_ITEMS]
        yield from (_group(group, wording, verbose=verbose) for group in shown)
        yield from _more(len(groups) - len(shown), "such lines; -v lists them", indent=16)


def _line_of(power: StoredPower, wording: Wording) -> object:
    """A command has a line of its own. The tools of a file share one, as do the values of a setting."""
    if power.kind in UNASKED:
        return id(power)
    if power.kind in ("tool", "permission", "limit") and power.value != EVERY_TOOL:
        return power.path, _setting(power), *wording.marks(power)
    return power.approved


def _group(powers: list[StoredPower], wording: Wording, *, verbose: bool) -> Line:
    first = powers[0]
    values = list(dict.fromkeys(wording.value(power).removeprefix(_setting(first)) for power in powers))
    most = _MOST_ITEMS * (2 if first.kind in ("tool", "permission") else 1)
    text = ", ".join(value if verbose else shorten(re.sub(" +", " ", value), _LONGEST) for value in values[:most])
    text = _setting(first) + text
    text += f" and {len(values) - most} more" if len(values) > most else ""
    paths = {power.path for power in powers}
    place = f"  {spelt_out(first.path)}" + (f":{first.line}" if first.line else "")
    if len(paths) > 1 or first.kind in ("script", "binary"):
        place = f"  {len(paths)} files" if first.kind == "tool" else ""
    label = Piece(f"{wording.kind(first.kind):<14}", "yellow" if first.kind in UNASKED else "")
    marks = (Piece(f" [{mark}]", "bold") for mark in wording.marks(first))
    return line(label, text, *marks, Piece(place, "dim"), indent=2)


def _setting(power: StoredPower) -> str:
    key, colon, _ = power.value.partition(": ")
    return key + colon if colon and power.kind in ("permission", "limit") else ""


def _more(count: int, what: str, indent: int = 0) -> list[Line]:
    return [line(Piece(f"and {count} more {what}", "dim"), indent=indent)] if count > 0 else []
