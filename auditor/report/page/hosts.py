"""The rows of the page's table of skills against hosts, grouped as `auditor hosts` groups them."""

from typing import NamedTuple

from auditor.model.hosts import HostState, HostTable
from auditor.parse.text import counted
from auditor.report.hosts import alike, hosts_by_state


class HostRow(NamedTuple):
    # The skills that fare alike or, for those that load everywhere, a count in `words`.
    folders: list[str]
    words: str
    states: dict[str, HostState]

    @property
    def reasons(self) -> list[str]:
        return [f"{', '.join(ids)}: {each.reason}" for each, ids in hosts_by_state(self.states).items() if each.reason]


def host_rows(table: HostTable, skills: list[str]) -> list[HostRow]:
    rows = [HostRow(folders, "", states) for states, folders in alike(table, skills)]
    if fine := len(skills) - sum(len(row.folders) for row in rows):
        rows.append(HostRow([], counted(fine, "other skill" if rows else "skill"), table.states("")))
    return rows if table.versions else []
