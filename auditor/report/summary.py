"""The sentences that every format shares: the verdict, and what was and was not checked."""

from collections import Counter
from collections.abc import Iterable

from auditor.model.findings import SEVERITIES, Audit, Finding
from auditor.parse.text import counted

_STATUSES = ("new", "worse", "pending", "known", "dismissed")
HOW_TO_ANSWER = (
    "Write `F-03 uphold` or `F-03 dismiss: the reason` below the last heading, one to a line. "
    "A line may also name several findings, a range or a rule: `F-01, F-04`, `F-03..F-20`, `C-02`. "
    "`F-03 dismiss until 2027-03-01: the reason` lapses after that day, and any dismissal lapses if its finding "
    "gets worse. A BLOCKER cannot be dismissed. Then `auditor baseline adjudicate REPORT` records the answers."
)


def is_convention(finding: Finding) -> bool:
    """A failing gate comes from a house rule too, but then something is broken."""
    return finding.house and finding.severity != "BLOCKER"


def by_cause(findings: Iterable[Finding]) -> list[list[Finding]]:
    """Together, those of one rule that one edit would mend."""
    causes: dict[tuple[str, str], list[Finding]] = {}
    for finding in findings:
        causes.setdefault((finding.criterion, finding.cause or finding.fingerprint), []).append(finding)
    return list(causes.values())


def _severities(findings: Iterable[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    return ", ".join(f"{counts[severity]} {severity}" for severity in SEVERITIES if counts[severity])


def _owners(audit: Audit) -> str:
    counts = {"skill": len(audit.skills), "plugin": 0 if audit.narrowed_by and audit.skills else len(audit.plugins)}
    owners = " and ".join(counted(count, kind) for kind, count in counts.items() if count)
    return owners or ("0 skills" if audit.narrowed_by == "--since" else "the root prompts and manifests")


def verdict(audit: Audit) -> tuple[str, str]:
    """A word, and the counts behind it."""
    if audit.untouched:
        return "NOTHING TO AUDIT", "nothing was touched in any skill, plugin or prompt since the merge base"
    standing = audit.standing
    broken = _severities(finding for finding in standing if not is_convention(finding))
    house = _severities(filter(is_convention, standing))
    new = " new" if audit.new_only else ""
    text = f"{broken or (f'nothing{new} broken' if house else f'no{new} findings')} in {_owners(audit)}"
    text += f"; house rules: {house}" if house else ""
    statuses = Counter("pending" if finding.pending else finding.status for finding in audit.findings)
    if audit.baseline and audit.findings:
        text += f" ({', '.join(f'{statuses[s]} {s}' for s in _STATUSES if statuses[s])})"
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


def not_checked(audit: Audit, most: int | None = None) -> list[str]:
    """`most` bounds each list of files or rules."""
    if audit.untouched:
        return []
    lines = []
    if audit.other_skills:
        none_touched = "no skill was touched: " if not audit.skills and audit.narrowed_by == "--since" else ""
        outside = "these paths" if audit.narrowed_by == "paths" else audit.narrowed_by
        lines.append(f"{none_touched}{counted(len(audit.other_skills), 'skill')} outside {outside}")
        if audit.narrowed_by != "--since":
            lines[-1] += "; --since REV also shows what a change broke in them"
    lines += _rules_not_run(audit, most)
    blocking = sorted({path for rule in audit.rules for path in rule.unread} & audit.unread.keys())
    if len(blocking) > 1:
        lines += [f"{path}: {audit.unread[path]}" for path in blocking[:most]]
        lines += [f"and {len(blocking) - most} more files"] if most and len(blocking) > most else []
    for reasons, label in ((audit.unchecked, "{}"), (audit.left_out, "left out, as {}")):
        for reason in dict.fromkeys(reasons.values()):
            lines.append(f"{label.format(reason)}: {_some([p for p in reasons if reasons[p] == reason], most)}")
    lines += audit.notes
    is_check = audit.command == "check"
    if off := [id for id in audit.rules_off if not (is_check and id in audit.house_rules)]:
        lines.append(f"turned off: {_some(off, most and 2 * most)}")
    if audit.exclude:
        lines.append(f"excluded: {', '.join(audit.exclude)}")
    if is_check:
        lines.append("house rules and gates, which `auditor audit` runs")
    elif audit.gates is None:
        lines.append("gates were skipped; the last audit before a release must run without --no-gates")
    return lines


def _rules_not_run(audit: Audit, most: int | None) -> list[str]:
    reasons: dict[tuple[str, str], list[str]] = {}
    for rule in audit.rules:
        if rule.reason:
            reasons.setdefault((rule.state.replace("_", " "), rule.reason), []).append(rule.id)
    return [
        reason if ids[0] in reason.split() else f"{_some(ids, most)} {state}: {reason}"
        for (state, reason), ids in sorted(reasons.items(), key=lambda item: (item[0][0], item[1]))
    ]


def _some(names: list[str], most: int | None) -> str:
    shown = names[:most] if most and len(names) > most + 1 else names
    return ", ".join(shown) + (f" and {len(names) - len(shown)} more" if len(shown) < len(names) else "")
