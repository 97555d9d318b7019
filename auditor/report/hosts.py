"""Each skill against each host, on the terminal and as JSON."""

from collections.abc import Mapping, Sequence
from typing import Any

from auditor.model.hosts import HostState, HostTable
from auditor.parse.text import counted
from auditor.report.console import Line, Piece, line
from auditor.report.routes import render_routes

_STYLES = {
    "dropped": "bold red",
    "absent": "yellow",
    "unknown": "bold yellow",
    "altered": "yellow",
    "hidden": "dim",
    "loads": "green",
}
_MOST_NAMED = 5


def hosts_json(table: HostTable, folders: Sequence[str]) -> dict[str, Any]:
    skills = [{"folder": folder, "hosts": table.states(folder)} for folder in folders]
    return {"schema_version": 1, "versions": table.versions, "routes": table.routes, "skills": skills}


def alike(table: HostTable, folders: Sequence[str]) -> list[tuple[dict[str, HostState], list[str]]]:
    """The skills that do not load everywhere, with those that fare the same together, and the worst first."""
    groups: dict[tuple[HostState, ...], list[str]] = {}
    for folder in folders:
        if folder in table.exceptions:
            groups.setdefault(tuple(table.states(folder).values()), []).append(folder)
    order = list(_STYLES)
    ranked = sorted(groups, key=lambda states: (min(order.index(each.state) for each in states), len(groups[states])))
    return [(dict(zip(table.versions, states, strict=True)), groups[states]) for states in ranked]


def hosts_by_state(states: dict[str, HostState]) -> dict[HostState, list[str]]:
    ordered = sorted(dict.fromkeys(states.values()), key=lambda each: list(_STYLES).index(each.state))
    return {state: [id for id in states if states[id] == state] for state in ordered}


def render_hosts(table: HostTable, folders: Sequence[str], left_out: Mapping[str, str], *, verbose: bool) -> list[Line]:
    groups = alike(table, folders)
    lines = render_routes(table.routes, verbose=verbose)
    for states, members in groups:
        named = members if verbose or len(members) <= _MOST_NAMED + 1 else members[:_MOST_NAMED]
        lines += [line(Piece(folder, "bold"), overflow="keep") for folder in named]
        if len(named) < len(members):
            lines.append(line(Piece(f"and {len(members) - len(named)} more; -v lists them", "dim")))
        for each, ids in hosts_by_state(states).items():
            reason = f": {each.reason}" if each.reason else ""
            lines.append(line(Piece(f"{each.state:<9}", _STYLES[each.state]), ", ".join(ids), reason, indent=2))
        lines.append(line())
    fine = len(folders) - sum(len(members) for _, members in groups)
    verb = "loads" if fine == 1 else "load"
    lines.append(line(Piece(f"{fine} of {counted(len(folders), 'skill')} {verb} as written in every host", "bold")))
    if left_out:
        folder, why = next(iter(left_out.items()))
        lines.append(line(f"Left out: {len(left_out)} that do not ship, such as {folder} ({why})"))
    versions = ", ".join(f"{id} {version}" for id, version in table.versions.items())
    return [*lines, line(Piece(f"As measured with {versions}", "dim"))]
