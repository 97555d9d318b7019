"""Marks each finding new, known, worse or dismissed, and the incomplete rules that the baseline accounts for."""

from collections.abc import Sequence
from datetime import date

from auditor.judge.rules import Rule
from auditor.model.baseline import Baseline, is_worse
from auditor.model.findings import Audit, Dismissal
from auditor.parse.text import counted
from auditor.track.gaps import newly_unread
from auditor.track.growth import is_slight
from auditor.track.levels import comparable_levels
from auditor.track.matching import match
from auditor.track.parts import parts_between
from auditor.track.powers import powers_between
from auditor.track.sides import Recorded, Side


def mark_statuses(audit: Audit, side: Side, baseline: Baseline, today: date) -> None:
    skills, audit.baseline_written_by = baseline.audited_skills, baseline.written_by
    known = comparable_levels(match(baseline.known_findings, skills, side).pairs, baseline.written_by, side)
    judged = comparable_levels(match(baseline.adjudications, skills, side).pairs, baseline.written_by, side)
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
    blank = {fingerprint for fingerprint, entry in {**known, **judged}.items() if not entry.about}
    if vague := sum(1 for finding in audit.findings if finding.about and finding.fingerprint in blank):
        audit.notes.append(
            f"{counted(vague, 'finding')} matched by place alone, against entries that name no defect; "
            "`auditor baseline prune` makes those remember their defect"
        )


def excuse_gaps(audit: Audit, rules: Sequence[Rule]) -> None:
    """A gap is excused by an accepted finding that says why the file cannot be read."""
    by_id = {rule.id: rule for rule in rules}
    explaining = [finding for finding in audit.findings if by_id[finding.criterion].file.explains_gaps]
    accepted = {f.path for f in explaining if f.status in ("known", "dismissed")}
    accepted -= {f.path for f in explaining if f.status in ("new", "worse")}
    for state in audit.incomplete:
        state.excused = accepted.issuperset(state.unread)


def mark_against_base(audit: Audit, side: Side, base: Side) -> None:
    """Notes what the change does to parts and powers. With `new_only`, what the merge base had is known."""
    pairs, _, _, moved = match(base.findings, base.profiles, side)
    audit.parts_added, audit.parts_removed, audit.parts_changed = parts_between(base, side, moved) or ([], [], [])
    audit.powers_added, audit.powers_removed = powers_between(base, side, moved) or ([], [])
    inherited = [f for f in audit.findings if f.fingerprint in pairs and not is_news(pairs[f.fingerprint], f)]
    if audit.new_only:
        audit.known_at_base = sum(finding.level != "note" for finding in inherited)
        for finding in inherited:
            finding.status = "dismissed" if finding.dismissal else "known"
        for state in audit.incomplete:
            state.excused = not newly_unread(state, base, moved)


def is_news(old: Recorded, new: Recorded) -> bool:
    """A warning about a long file is not repeated for every line that the file gains."""
    return is_worse(old, new) and not (new.level == old.level != "error" and is_slight(old.measure, new.measure))
