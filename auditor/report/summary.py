"""The sentences that every format shares: the verdict, and what was and was not checked."""

from collections import Counter

from auditor.model.findings import SEVERITIES, Audit
from auditor.parse.text import counted

HOW_TO_ANSWER = (
    "Write `F-03 uphold` or `F-03 dismiss: the reason` below the last heading, one to a line. "
    "`F-03 dismiss until 2027-03-01: the reason` lapses after that day, and any dismissal lapses if its finding "
    "gets worse. A BLOCKER cannot be dismissed. Then `auditor baseline adjudicate REPORT` records the answers."
)


def verdict(audit: Audit) -> tuple[str, str]:
    """A word, and the counts behind it."""
    if audit.untouched:
        return "NOTHING TO AUDIT", "nothing was touched since the merge base"
    severities = Counter(finding.severity for finding in audit.standing)
    counts = ", ".join(f"{severities[severity]} {severity}" for severity in SEVERITIES if severities[severity])
    text = (
        f"{counts or ('no new findings' if audit.new_only else 'no findings')} in {counted(len(audit.skills), 'skill')}"
    )
    statuses = Counter(finding.status for finding in audit.findings)
    if audit.baseline and audit.findings:
        text += f" ({', '.join(f'{statuses[s]} {s}' for s in ('new', 'worse', 'known', 'dismissed') if statuses[s])})"
    if audit.incomplete:
        text += f"; {counted(len(audit.incomplete), 'rule')} incomplete"
    return ("PASS", "FAIL", "INCOMPLETE")[audit.exit_code], text


def checked(audit: Audit) -> dict[str, str]:
    total = len(audit.skills) + len(audit.other_skills)
    skills = f"{len(audit.skills)} of {total}" + (f", narrowed by {audit.narrowed_by}" if audit.narrowed_by else "")
    surfaces = [
        f"{each.path} ({each.kind}, {'detected' if each.detected else 'configured'})" for each in audit.surfaces
    ]
    gates = "skipped" if audit.gates is None else "; ".join(f"{gate.name} {gate.outcome}" for gate in audit.gates)
    prompts = [f"{size.path} ({size.lines} lines, {size.bytes} bytes)" for size in audit.root_prompts]
    return {
        "Skills": skills,
        "Surfaces": "; ".join(surfaces) or "none configured or detected",
        "Root prompts": "; ".join(prompts) or "none",
        "Gates": gates or "none configured",
        "Baseline": audit.baseline or "none",
    }


def not_checked(audit: Audit, most_files: int | None = None) -> list[str]:
    if audit.untouched:
        return []
    lines = []
    if audit.other_skills:
        none_touched = "no skill was touched: " if not audit.skills else ""
        lines.append(f"{none_touched}{counted(len(audit.other_skills), 'skill')} outside {audit.narrowed_by}")
    reasons: dict[tuple[str, str], list[str]] = {}
    for rule in audit.rules:
        if rule.reason:
            reasons.setdefault((rule.state.replace("_", " "), rule.reason), []).append(rule.id)
    for (state, reason), ids in sorted(reasons.items(), key=lambda item: (item[0][0], item[1])):
        lines.append(reason if ids[0] in reason.split() else f"{', '.join(ids)} {state}: {reason}")
    blocking = sorted({path for rule in audit.rules for path in rule.unread} & audit.unread.keys())
    if len(blocking) > 1:
        lines += [f"{path}: {audit.unread[path]}" for path in blocking[:most_files]]
        lines += [f"and {len(blocking) - most_files} more files"] if most_files and len(blocking) > most_files else []
    if audit.rules_off:
        lines.append(f"turned off: {', '.join(audit.rules_off)}")
    if audit.exclude:
        lines.append(f"excluded: {', '.join(audit.exclude)}")
    if audit.gates is None:
        lines.append("gates were skipped; the last audit before a release must run without --no-gates")
    return lines
