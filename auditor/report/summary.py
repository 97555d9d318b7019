"""The sentences that every format shares: the verdict, and what was and was not checked."""

from collections import Counter
from collections.abc import Container, Iterable
from typing import Protocol

from auditor.model.findings import LEVELS, RANK, SEVERITIES, Audit, Finding, Level, Severity, Status
from auditor.parse.names import relative
from auditor.parse.text import counted
from auditor.report.review import parts_in_brief

_STATUSES: tuple[Status, ...] = ("new", "worse", "known", "dismissed")
HOW_TO_ANSWER = (
    "Write `F-03 uphold` or `F-03 dismiss: the reason` below the last heading, one to a line. "
    "A line may also name several findings, a range or a rule: `F-01, F-04`, `F-03..F-20`, `C-02`. "
    "`F-03 dismiss until 2027-03-01: the reason` lapses after that day, and any dismissal lapses if its finding "
    "gets worse. A BLOCKER cannot be dismissed. Then `auditor baseline adjudicate REPORT` records the answers."
)


class Rated(Protocol):
    """A finding, or a change in one."""

    criterion: str
    severity: Severity
    level: Level
    house: bool


def is_convention(finding: Finding) -> bool:
    """A failing gate comes from a house rule too, but then something is broken."""
    return finding.house and finding.severity != "BLOCKER"


def by_cause(findings: Iterable[Finding]) -> list[list[Finding]]:
    """Together, those of one rule that one edit would mend, or the same edit in each of many skills or mirrors."""
    causes: dict[tuple[str, ...], list[Finding]] = {}
    for finding in findings:
        causes.setdefault((finding.criterion, finding.cause or finding.fingerprint), []).append(finding)
    repeats: dict[tuple[str, ...], list[Finding]] = {}
    for first, *others in causes.values():
        inner = relative(first.path, first.folder) if first.folder else first.fingerprint
        key = first.criterion, inner, first.observed, first.subject or first.excerpt
        repeats.setdefault(key, []).extend([first, *others])
    return list(repeats.values())


def is_shown(finding: Rated, notes: Container[str] | None) -> bool:
    """`notes` are the rules whose notes were asked for; None stands for all."""
    return finding.level != "note" or notes is None or finding.criterion in notes


def gravity(finding: Rated) -> tuple[int, int]:
    """The gravest sorts first."""
    return RANK[finding.severity], LEVELS.index(finding.level)


def label(finding: Rated) -> str:
    """A house rule goes by the severity that the house gave it. No severity tells a note from a warning."""
    return finding.severity if finding.house and finding.level != "note" else finding.level


def _levels(findings: Iterable[Finding]) -> str:
    counts = Counter("BLOCKER" if finding.severity == "BLOCKER" else finding.level for finding in findings)
    return ", ".join(counted(counts[name], name) for name in ("BLOCKER", "error", "warning") if counts[name])


def _severities(findings: Iterable[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    return ", ".join(f"{counts[severity]} {severity}" for severity in SEVERITIES if counts[severity])


def _owners(audit: Audit) -> str:
    counts = {"skill": len(audit.skills), "plugin": 0 if audit.narrowed_by and audit.skills else len(audit.plugins)}
    owners = " and ".join(counted(count, kind) for kind, count in counts.items() if count)
    return owners or ("0 skills" if audit.narrowed_by == "--since" else "the root prompts and manifests")


def _counts(audit: Audit, findings: list[Finding]) -> str:
    """What is broken comes before the house rules, unless only those fail the run."""
    broken = [finding for finding in findings if not is_convention(finding)]
    conventions = [finding for finding in findings if is_convention(finding)]
    counts = [_levels(broken), f"house rules: {_severities(conventions)}" if conventions else ""]
    if _has_error(conventions) and not _has_error(broken):
        counts.reverse()
    first, *others = [each for each in counts if each] or [f"no {'new ' if audit.new_only else ''}errors or warnings"]
    return "; ".join([f"{first} in {_owners(audit)}", *others])


def _has_error(findings: list[Finding]) -> bool:
    return any(finding.level == "error" for finding in findings)


def verdict(audit: Audit) -> tuple[str, str]:
    """A word, and the counts behind it."""
    if audit.untouched:
        return "NOTHING TO AUDIT", "nothing was touched in any skill, plugin or prompt since the merge base"
    standing = [finding for finding in audit.standing if finding.level != "note"]
    text = _counts(audit, standing)
    statuses = Counter(f.status for f in audit.findings if f.level != "note")
    if audit.baseline and statuses:
        text += f" ({', '.join(f'{statuses[s]} {s}' for s in _STATUSES if statuses[s])})"
    text = "; ".join([text, *parts_in_brief(audit)])
    if audit.known_at_base:
        text += f"; {audit.known_at_base} known from the merge base"
    if notes := len(audit.standing) - len(standing):
        text += f"; {counted(notes, 'note')} (--all)"
    if audit.incomplete:
        text += f"; {counted(len(audit.incomplete), 'rule')} incomplete"
    if audit.partial:
        text += f"; partial: the facts lack the tables of {counted(len(audit.partial), 'rule')}"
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
    """With `most`, only what could hide a defect, and at most so many files or rules in each list."""
    if audit.untouched:
        return []
    lines = []
    if audit.other_skills:
        none_touched = "no skill was touched: " if not audit.skills and audit.narrowed_by == "--since" else ""
        outside = "these paths" if audit.narrowed_by == "paths" else audit.narrowed_by
        lines.append(f"{none_touched}{counted(len(audit.other_skills), 'skill')} outside {outside}")
        if audit.narrowed_by != "--since" and not most:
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
    if audit.rules_waiting and not most:
        lines.append(f"{', '.join(audit.rules_waiting)} not executed: only --since and diff have a change to look at")
    is_check = audit.command == "check"
    if off := [id for id in audit.rules_off if not (is_check and id in audit.house_rules)]:
        lines.append(f"turned off: {_some(off, most and 2 * most)}")
    if audit.exclude:
        lines.append(f"excluded: {', '.join(audit.exclude)}")
    if is_check:
        lines += [] if most else ["house rules and gates, which `auditor audit` runs"]
    elif audit.gates is None:
        lines.append("gates were skipped; the last audit before a release must run without --no-gates")
    return lines


def not_in_git(audit: Audit, most: int | None = None) -> str:
    paths = [f"{path} ({why})" for path, why in audit.uncommitted.items()]
    return f"Not in git, so users will not get it: {_some(paths, most)}" if paths else ""


def _rules_not_run(audit: Audit, most: int | None) -> list[str]:
    reasons: dict[tuple[str, str], list[str]] = {}
    for rule in audit.rules:
        if rule.reason and (not most or rule.unread or rule.lacks or rule.never_fires):
            reason = (
                "the facts lack their tables; collect them again"
                if most and rule.lacks and not rule.unread
                else rule.reason
            )
            reasons.setdefault((rule.state.replace("_", " "), reason), []).append(rule.id)
    return [
        reason if ids[0] in reason.split() else f"{_some(ids, most)} {state}: {reason}"
        for (state, reason), ids in sorted(reasons.items(), key=lambda item: (item[0][0], item[1]))
    ]


def _some(names: list[str], most: int | None) -> str:
    shown = names[:most] if most and len(names) > most + 1 else names
    return ", ".join(shown) + (f" and {len(names) - len(shown)} more" if len(shown) < len(names) else "")


def upgrade_notice(audit: Audit) -> str:
    """Empty unless a baseline of another release meets new errors that no merge base has been asked about."""
    errors = sum(each.level == "error" and each.status == "new" for each in audit.findings)
    if not errors or audit.baseline_written_by in (None, audit.written_by) or audit.known_at_base is not None:
        return ""
    return (
        f"Auditor {audit.baseline_written_by} wrote the baseline, so the upgrade may have found "
        f"{counted(errors, 'new error')}: `auditor check --since main --new-only` fails only on what a change broke, "
        "and `auditor baseline update` accepts all that is found"
    )
