"""Marks each finding new, known, worse or dismissed."""

from datetime import date

from auditor.model.baseline import Baseline
from auditor.model.findings import Audit, Dismissal, Finding
from auditor.track.matching import is_worse, match
from auditor.track.sides import Recorded, Side


def mark_statuses(audit: Audit, side: Side, baseline: Baseline, today: date) -> None:
    known = match(baseline.known_findings, baseline.audited_skills, side).pairs
    judged = match(baseline.adjudications, baseline.audited_skills, side).pairs
    for finding in audit.findings:
        if entry := known.get(finding.fingerprint):
            finding.status = "worse" if is_worse(entry, finding) else "known"
        verdict = judged.get(finding.fingerprint)
        if verdict and verdict.verdict == "dismiss" and finding.severity != "BLOCKER":
            if is_worse(verdict, finding):
                finding.status = finding.status if entry else "worse"
            elif verdict.until is None or today <= verdict.until:
                finding.status, finding.dismissal = "dismissed", Dismissal(verdict.reason, verdict.until)
        finding.pending = finding.status in ("new", "worse") and is_pending(finding, baseline.edition)


def is_pending(finding: Recorded, baseline_edition: int) -> bool:
    """Whether the release that wrote the baseline could not have found it. Ask only of what is new or worse."""
    return isinstance(finding, Finding) and finding.edition > baseline_edition
