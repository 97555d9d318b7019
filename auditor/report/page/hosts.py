"""The page's table of skills against hosts."""

from auditor.model.findings import Audit
from auditor.model.hosts import HostState
from auditor.parse.text import counted
from auditor.report.hosts import alike, hosts_by_state
from auditor.report.page.markup import named, spans, text


def hosts_section(audit: Audit) -> str:
    table = audit.hosts
    if not table.versions or not audit.skills:
        return ""
    groups = alike(table, audit.skills)
    rows = [_row(_skills(folders), states) for states, folders in groups]
    if fine := len(audit.skills) - sum(len(folders) for _, folders in groups):
        rows.append(_row(counted(fine, "other skill" if groups else "skill"), table.states("")))
    heads = "".join(f'<th scope="col">{text(id)}<br><small>{text(v)}</small></th>' for id, v in table.versions.items())
    head = f'<thead><tr><th scope="col">Skill</th>{heads}<th scope="col">Why</th></tr></thead>'
    return f'<h2 id="hosts">Hosts</h2><table class="hosts">{head}<tbody>{"".join(rows)}</tbody></table>'


def _skills(folders: list[str]) -> str:
    names = "".join(map(named, folders))
    return names if len(folders) <= 3 else f"<details><summary>{len(folders)} skills</summary>{names}</details>"


def _row(skills: str, states: dict[str, HostState]) -> str:
    cells = "".join(f'<td class="{at.state}" data-host="{text(id)}">{at.state}</td>' for id, at in states.items())
    reasons = [spans(f"{', '.join(ids)}: {each.reason}") for each, ids in hosts_by_state(states).items() if each.reason]
    return f'<tr><th scope="row">{skills}</th>{cells}<td>{"<br>".join(reasons)}</td></tr>'
