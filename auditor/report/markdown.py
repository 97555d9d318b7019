"""The Markdown report. It ends at Human Adjudication."""

from collections import Counter

from auditor.model.findings import LAST_HEADING, Audit, Finding
from auditor.report.escapes import code, prose, quoted_block, with_spans
from auditor.report.summary import HOW_TO_ANSWER, checked, not_checked, verdict
from auditor.track.adjudication import record_of


def render_report(audit: Audit) -> str:
    word, counts = verdict(audit)
    titles = {rule.id: rule.title for rule in audit.rules}
    lines = ["# Skills audit", "", f"**{word}**: {counts}.", "", "## What was checked", ""]
    lines += [f"- {name}: {prose(value)}" for name, value in checked(audit).items()]
    if audit.narrowed_by and audit.skills:
        lines += ["- Audited:", *(f"  - {code(folder)}" for folder in audit.skills)]
    fired = Counter(finding.criterion for finding in audit.findings)
    lines += ["", "| Rule | Title | State | Findings |", "|---|---|---|--:|"]
    lines += [f"| {r.id} | {prose(r.title)} | {r.state.replace('_', ' ')} | {fired[r.id]} |" for r in audit.rules]
    lines += ["", "## What was not checked", ""]
    lines += [f"- {prose(line)}" for line in not_checked(audit)] or ["Every rule ran on every skill."]
    if audit.untouched:
        lines[-1] = "No rule ran."
    lines += ["", "## Blockers"]
    blockers = [finding for finding in audit.findings if finding.severity == "BLOCKER"]
    lines += [line for finding in blockers for line in _finding(finding, titles)] or ["", "None."]
    for gate in audit.gates or ():
        if not gate.passed:
            lines += ["", f"Gate {code(gate.name)} {prose(gate.outcome)}. The end of its output:", ""]
            lines += quoted_block("\n".join(f"| {line}" for line in gate.tail.split("\n")) if gate.tail else "(none)")
    lines += ["", "## Findings"]
    others = [finding for finding in audit.findings if finding.severity != "BLOCKER"]
    lines += [line for finding in others for line in _finding(finding, titles)] or ["", "None."]
    lines += [
        "",
        "## How to answer",
        "",
        "Each evidence command runs from the root and exits 0 while its defect stands.",
    ]
    return "\n".join([*lines, "", HOW_TO_ANSWER, "", LAST_HEADING, ""])


def _finding(finding: Finding, titles: dict[str, str]) -> list[str]:
    status: str = finding.status
    if finding.dismissal:
        until = f" until {finding.dismissal.until}" if finding.dismissal.until else ""
        status += f"{until}: {prose(finding.dismissal.reason)}"
    fields = {
        "Anchor": code(finding.anchor),
        "Clause": finding.rule and code(finding.rule),
        "Observed": prose(finding.observed),
        "Expected": prose(finding.expected),
        # The rule's own code spans are kept, unless the repository may have supplied a backtick.
        "Remedy": (prose if "`" in finding.observed + finding.path else with_spans)(finding.remedy),
        "Evidence": code(finding.evidence_cmd),
        "Status": status,
    }
    heading = f"### {finding.id} · {finding.severity} · {finding.criterion} {prose(titles[finding.criterion])}"
    return ["", heading, "", *(f"- {name}: {value}" for name, value in fields.items() if value), "", record_of(finding)]
