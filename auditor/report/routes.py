"""The routes in words: each command, whether it works, and what its user ends up with."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from auditor.model.hosts import RouteShown
from auditor.parse.text import counted
from auditor.report.console import Line, Piece, line

_STYLES = {"fails": "bold red", "works": "green", "unknown": "dim"}
# Of the routes without a fault, this many of each sort are shown unless all are asked for.
_MOST_SHOWN = 8
_MOST_NAMED = 3
_SORTS = {"works": "that work", "unknown": "that cannot be told"}


class RouteEntry(NamedTuple):
    """A route as the terminal and the page show it."""

    route: RouteShown
    # How many other places give the same command.
    repeats: int

    @property
    def is_faulty(self) -> bool:
        return self.route.state == "fails" or (self.route.state == "works" and bool(self.route.reason))

    @property
    def place_and_hosts(self) -> str:
        place = f"{self.route.path}:{self.route.line}" if self.route.line else self.route.path
        place += f" and {counted(self.repeats, 'other place')}" if self.repeats else ""
        return "; for ".join(part for part in (place if place != "." else "", ", ".join(self.route.hosts)) if part)

    @property
    def gives(self) -> str:
        kinds = {"skill": self.route.skills, "command": self.route.commands, "agent": self.route.agents}
        return "; ".join(
            counted(len(names), kind) + (f" ({', '.join(names)})" if len(names) <= _MOST_NAMED else "")
            for kind, names in kinds.items()
            if names
        )

    @property
    def reason(self) -> str:
        return self.route.reason and ("loads nothing: " if self.route.state == "works" else "") + self.route.reason


def route_entries(routes: Sequence[RouteShown]) -> list[RouteEntry]:
    """Each route once. Commands come first, and among them those with a fault."""
    alike: dict[tuple[str, str, str], list[RouteShown]] = defaultdict(list)
    for route in routes:
        alike[route.command, route.state, " ".join(route.hosts)].append(route)
    entries = [RouteEntry(first, len(repeats)) for first, *repeats in alike.values()]
    return sorted(entries, key=lambda e: (e.route.kind != "command", not e.is_faulty, e.route.state == "unknown"))


def render_routes(routes: Sequence[RouteShown], *, verbose: bool) -> list[Line]:
    lines, shown, left = [], defaultdict[str, int](int), defaultdict[str, int](int)
    for entry in route_entries(routes):
        sort = "other routes" if entry.route.kind != "command" else f"commands {_SORTS.get(entry.route.state)}"
        if verbose or entry.is_faulty or shown[sort] < _MOST_SHOWN:
            shown[sort] += not entry.is_faulty
            lines += _lines(entry)
        else:
            left[sort] += 1
    if left:
        more = ", ".join(f"{sort}: {count} more" for sort, count in left.items())
        lines.append(line(Piece(f"{more}; -v lists them", "dim")))
    return [*lines, line()] if lines else []


def _lines(entry: RouteEntry) -> list[Line]:
    route = entry.route
    style = _STYLES["fails" if entry.is_faulty else route.state]
    lines = [line(Piece(f"{route.state:<9}", style), Piece(route.command, "bold"), overflow="keep")]
    if entry.place_and_hosts:
        lines.append(line(Piece(entry.place_and_hosts, "dim"), indent=9))
    if entry.gives:
        lines.append(line(f"gives {entry.gives}", indent=9))
    if entry.reason:
        lines.append(line(entry.reason, indent=9))
    if route.instead:
        lines.append(line(f"instead: {route.instead}", indent=9, overflow="keep"))
    return lines
