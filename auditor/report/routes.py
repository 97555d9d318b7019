"""The routes on the terminal: each command, whether it works, and what its user ends up with."""

from collections import defaultdict
from collections.abc import Sequence

from auditor.model.hosts import RouteShown
from auditor.parse.text import counted
from auditor.report.console import Line, Piece, line

_STYLES = {"fails": "bold red", "works": "green", "unknown": "dim"}
# Of the routes without a fault, this many of each sort are shown unless all are asked for.
_MOST_SHOWN = 8
_MOST_NAMED = 3
_SORTS = {"works": "that work", "unknown": "that cannot be told"}


def render_routes(routes: Sequence[RouteShown], *, verbose: bool) -> list[Line]:
    alike: dict[tuple[str, str, str], list[RouteShown]] = defaultdict(list)
    for route in routes:
        alike[route.command, route.state, " ".join(route.hosts)].append(route)
    lines, shown, left = [], defaultdict[str, int](int), defaultdict[str, int](int)
    for first, *repeats in sorted(alike.values(), key=lambda same: _rank(same[0])):
        sort = "other routes" if first.kind != "command" else f"commands {_SORTS.get(first.state)}"
        if verbose or _is_faulty(first) or shown[sort] < _MOST_SHOWN:
            shown[sort] += not _is_faulty(first)
            lines += _entry(first, len(repeats))
        else:
            left[sort] += 1
    if left:
        more = ", ".join(f"{sort}: {count} more" for sort, count in left.items())
        lines.append(line(Piece(f"{more}; -v lists them", "dim")))
    return [*lines, line()] if lines else []


def _is_faulty(route: RouteShown) -> bool:
    return route.state == "fails" or (route.state == "works" and bool(route.reason))


def _rank(route: RouteShown) -> tuple[bool, bool, bool]:
    return route.kind != "command", not _is_faulty(route), route.state == "unknown"


def _entry(route: RouteShown, repeats: int) -> list[Line]:
    style = _STYLES["fails" if _is_faulty(route) else route.state]
    place = f"{route.path}:{route.line}" if route.line else route.path
    place += f" and {counted(repeats, 'other place')}" if repeats else ""
    about = [part for part in (place if place != "." else "", ", ".join(route.hosts)) if part]
    lines = [line(Piece(f"{route.state:<9}", style), Piece(route.command, "bold"), overflow="keep")]
    lines += [line(Piece("; for ".join(about), "dim"), indent=9)] if about else []
    if gives := _gives(route):
        lines.append(line(f"gives {gives}", indent=9))
    if route.reason:
        lines.append(line("loads nothing: " if route.state == "works" else "", route.reason, indent=9))
    if route.instead:
        lines.append(line(f"instead: {route.instead}", indent=9, overflow="keep"))
    return lines


def _gives(route: RouteShown) -> str:
    kinds = {"skill": route.skills, "command": route.commands, "agent": route.agents}
    return "; ".join(
        counted(len(names), kind) + (f" ({', '.join(names)})" if len(names) <= _MOST_NAMED else "")
        for kind, names in kinds.items()
        if names
    )
