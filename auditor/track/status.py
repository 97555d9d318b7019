"""Marks each finding new, known, worse or dismissed, and the incomplete rules that the baseline accounts for."""

from collections.abc import Sequence
from datetime import date

from auditor.judge.rules import Rule
from auditor.model.baseline import Baseline, is_worse
from auditor.model.facts import Facts
from auditor.model.findings import Audit, Dismissal
from auditor.model.tables import TABLES
from auditor.parse.text import counted
from auditor.track.editions import pending_of, rated_as_today
from auditor.track.matching import match
from auditor.track.powers import powers_between
from auditor.track.sides import Side, audit_side


def mark_statuses(audit: Audit, side: Side, baseline: Baseline, today: date) -> None:
    skills, edition = baseline.audited_skills, baseline.edition
    known = rated_as_today(match(baseline.known_findings, skills, side).pairs, edition, side)
    judged = rated_as_today(match(baseline.adjudications, skills, side).pairs, edition, side)
    pending = pending_of({**judged, **known}, edition, side)
    for finding in audit.findings:
        if entry := known.get(finding.fingerprint):
            finding.status = "worse" if is_worse(entry, finding) else "known"
        verdict = judged.get(finding.fingerprint)
        if verdict and verdict.verdict == "dismiss" and finding.severity != "BLOCKER":
            if is_worse(verdict, finding):
                finding.status = finding.status if entry else "worse"
            elif verdict.until is None or today <= verdict.until:
                finding.status, finding.dismissal = "dismissed", Dismissal(verdict.reason, verdict.until)
        finding.upheld = verdict is not None and verdict.verdict == "uphold"
        finding.pending = finding.status != "dismissed" and finding.fingerprint in pending
    blank = {fingerprint for fingerprint, entry in {**known, **judged}.items() if not entry.about}
    if vague := sum(1 for finding in audit.findings if finding.about and finding.fingerprint in blank):
        audit.notes.append(
            f"{counted(vague, 'finding')} matched by place alone, against entries of an earlier release; "
            "`auditor baseline prune` makes those remember their defect"
        )


def excuse_gaps(audit: Audit, facts: Facts, rules: Sequence[Rule], baseline: Baseline) -> None:
    """A gap is excused by an accepted finding that says why the file cannot be read, or if no check read it then."""
    by_id = {rule.id: rule for rule in rules}
    explaining = [finding for finding in audit.findings if by_id[finding.criterion].file.explains_gaps]
    accepted = {f.path for f in explaining if f.status in ("known", "dismissed") or f.pending}
    accepted -= {f.path for f in explaining if f.status in ("new", "worse") and not f.pending}
    read_then = {
        each.path for each in facts.unread if any(TABLES[name].since <= baseline.edition for name in each.tables)
    }
    read_later = {each.path for each in facts.unread if each.tables} - read_then
    for state in audit.incomplete:
        rule = by_id[state.id]
        excused = accepted | read_later if rule.builtin else accepted
        state.excused = excused.issuperset(state.unread)


def mark_against_base(audit: Audit, side: Side, base: Audit) -> None:
    """What a change brings is never pending. With `new_only`, what the merge base had is known."""
    pairs, _, _, moved = match(base.findings, base.profiles, side)
    audit.powers_added, audit.powers_removed = powers_between(audit_side(base), side, moved) or ([], [])
    inherited = [f for f in audit.findings if f.fingerprint in pairs and not is_worse(pairs[f.fingerprint], f)]
    old = {finding.fingerprint for finding in inherited}
    for finding in audit.findings:
        finding.pending = finding.pending and finding.fingerprint in old and not audit.new_only
    if audit.new_only:
        audit.known_at_base = sum(finding.level != "note" for finding in inherited)
        for finding in inherited:
            finding.status = "dismissed" if finding.dismissal else "known"
        gaps = {rule.id: set(rule.unread) for rule in base.rules}
        for state in audit.incomplete:
            state.excused = gaps.get(state.id, set()).issuperset(state.unread)
