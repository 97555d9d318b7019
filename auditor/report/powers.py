"""Powers on the terminal: the whole inventory, and what a change gained."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import get_args

from auditor.model.powers import POWERS_VERSION, PowerKind, StoredPower
from auditor.parse.data import pretty_json
from auditor.parse.hidden import escaped_json, spelt_out
from auditor.parse.text import counted, shorten
from auditor.report.console import Line, Piece, line

_KINDS: tuple[PowerKind, ...] = get_args(PowerKind)
_UNASKED = ("hook", "server", "load_command")
_MOST_OWNERS, _MOST_ITEMS, _LONGEST = 20, 6, 200
_LIMIT = "This lists what is written, and no more. It does not say what a script does, or that anything is safe."


def powers_json(powers: Sequence[StoredPower], not_read: Sequence[str]) -> bytes:
    return escaped_json(pretty_json({"schema_version": POWERS_VERSION, "powers": powers, "not_read": not_read}))


def render_powers(powers: Sequence[StoredPower], not_read: Sequence[str], *, verbose: bool) -> list[Line]:
    owners = _by_owner(powers)
    # Whoever runs something unasked is never folded away.
    most = len(owners) if verbose else max(_MOST_OWNERS, sum(own[0].kind in _UNASKED for own in owners))
    lines = [each for own in owners[:most] for each in (*_owner(own, (), verbose=verbose), line())]
    lines += _more(len(owners) - most, "with no hook, server or load command; -v lists them")
    counts = Counter(power.kind for power in powers)
    totals = ", ".join(f"{_label(kind)} {counts[kind]}" for kind in _KINDS if counts[kind])
    lines.append(line(Piece(counted(len(powers), "power"), "bold"), f": {totals}" if powers else ""))
    shown = not_read if verbose else not_read[:_MOST_ITEMS]
    lines += [line(Piece("Not read: ", "yellow"), spelt_out(each)) for each in shown]
    return [*lines, *_more(len(not_read) - len(shown), "not read; -v lists them"), line(Piece(_LIMIT, "dim"))]


def render_gained(
    added: Sequence[StoredPower], removed: Sequence[StoredPower] = (), *, verbose: bool = False
) -> list[Line]:
    """Nothing if nothing was gained. `removed` tells a command whose script changed from a new one."""
    owners = _by_owner(added)
    shown = owners if verbose else owners[:_MOST_ITEMS]
    lines = [each._replace(indent=each.indent + 2) for own in shown for each in _owner(own, removed, verbose=verbose)]
    heading = [line(Piece(f"Powers gained: {len(added)}", "bold"))] if added else []
    return [*heading, *lines, *_more(len(owners) - len(shown), "with new powers; -v lists them", indent=2)]


def _by_owner(powers: Sequence[StoredPower]) -> list[list[StoredPower]]:
    owners = defaultdict(list)
    for power in sorted(powers, key=lambda power: (_KINDS.index(power.kind), not power.approved)):
        owners[power.owner, power.owner_kind].append(power)
    return list(owners.values())


def _owner(powers: list[StoredPower], removed: Sequence[StoredPower], *, verbose: bool) -> Iterator[Line]:
    yield line(Piece(spelt_out(powers[0].owner), "bold"), Piece(f"  {powers[0].owner_kind}", "dim"), overflow="keep")
    for kind in _KINDS:
        # A command has a line of its own. The tools of a file share one, as do the values of a setting.
        groups: dict[object, list[StoredPower]] = defaultdict(list)
        for power in (power for power in powers if power.kind == kind):
            shared = (power.path, _setting(power)) if kind in ("tool", "permission") else ""
            groups[id(power) if verbose or kind in _UNASKED else shared].append(power)
        shown = list(groups.values())[: None if verbose or kind in ("hook", "server") else _MOST_ITEMS]
        yield from (_group(group, removed, verbose=verbose) for group in shown)
        yield from _more(len(groups) - len(shown), "such lines; -v lists them", indent=16)


def _group(powers: list[StoredPower], removed: Sequence[StoredPower], *, verbose: bool) -> Line:
    first = powers[0]
    # A tool without a pattern is the widest, so it is shown first.
    values = sorted((power.value.removeprefix(_setting(first)) for power in powers), key=lambda v: "(" in v[:-3])
    most = _MOST_ITEMS * (2 if first.kind in ("tool", "permission") else 1)
    text = ", ".join(value if verbose else shorten(re.sub(" +", " ", value), _LONGEST) for value in values[:most])
    text = _setting(first) + text
    text += f" and {len(values) - most} more" if len(values) > most else ""
    marks = {
        "unpinned": first.unpinned,
        "approved by its own tools": first.approved and first.kind == "load_command",
        "an agent's": first.kind == "tool" and not first.approved,
        "its script changed": any(_is_earlier(each, first) for each in removed),
    }
    is_placed = first.kind not in ("script", "binary") and all(power.path == first.path for power in powers)
    place = f"  {spelt_out(first.path)}" + (f":{first.line}" if first.line else "") if is_placed else ""
    label = Piece(f"{_label(first.kind):<14}", "yellow" if first.kind in _UNASKED else "")
    return line(label, text, *(Piece(f" [{m}]", "bold") for m in marks if marks[m]), Piece(place, "dim"), indent=2)


def _setting(power: StoredPower) -> str:
    return "".join(power.value.partition(": ")[:2]) if power.kind == "permission" else ""


def _is_earlier(old: StoredPower, new: StoredPower) -> bool:
    return (old.owner, old.kind, old.value) == (new.owner, new.kind, new.value) and old.digest != new.digest


def _label(kind: PowerKind) -> str:
    return kind.replace("_", " ")


def _more(count: int, what: str, indent: int = 0) -> list[Line]:
    return [line(Piece(f"and {count} more {what}", "dim"), indent=indent)] if count > 0 else []
