"""An audit as an evaluator result."""

from auditor.evaluate.coverage import FULL_AUDIT, ISOLATED, REVIEW, Coverage
from auditor.evaluate.results import Result, own_result, result_finding
from auditor.model.findings import Audit
from auditor.report.summary import not_checked, verdict
from auditor.system.snapshot import Snapshot

_SEVERITIES = {"BLOCKER": "critical", "HIGH": "high", "MID": "medium"}


def audit_result(
    audit: Audit,
    phase: str,
    judged: Snapshot,
    *,
    repository: str,
    isolated: bool,
    partial: bool,
    config: str | None,
    old_facts: bool,
) -> Result:
    """A `partial` audit is one that the command, not the configuration, kept to some skills or rules.

    `repository` is the way to it from the results folder, and `config` the file of `--config`.
    `old_facts` were collected from other files than those in `judged`.
    """
    findings = [
        result_finding(
            f.id, _SEVERITIES[f.severity], "policy_violation", f.path, f"{f.criterion} {f.message}", f.anchor
        )
        for f in audit.standing
    ]
    missing = _missing_evidence(audit, isolated)
    if old_facts:
        missing["facts"] = "the facts are not those of today's files; collect them again"
    findings += [result_finding(f"unchecked-{id}", "high", "missing_evidence", id, why) for id, why in missing.items()]
    outcome = "block" if audit.exit_code == 1 else "gather_evidence" if missing else "warn" if findings else "pass"
    gaps = not_checked(audit, 3)
    summary = ": ".join(verdict(audit)) + (f". Not checked: {'; '.join(gaps)}" if gaps else "")
    coverage = _coverage(audit, repository, ISOLATED if isolated else config or "", partial)
    return own_result(REVIEW if partial else FULL_AUDIT, phase, outcome, summary, findings, coverage, judged)


def _missing_evidence(audit: Audit, isolated: bool) -> dict[str, str]:
    missing = {rule.id: rule.reason or "" for rule in audit.incomplete}
    if not audit.ran_gates or isolated:
        missing["gates"] = "the gates were skipped"
    elif audit.exit_code != 1 and not all(gate.passed for gate in audit.gates or ()):
        missing["gates"] = "not every gate passed"
    return missing


def _coverage(audit: Audit, repository: str, configuration: str, partial: bool) -> Coverage:
    checks = [f"tried {rule.id}" for rule in audit.rules]
    checks += [f"finished {rule.id}" for rule in audit.rules if rule.state != "incomplete"]
    checks += [f"gate {gate.name}" for gate in audit.gates or () if audit.ran_gates]
    whole = not (partial or audit.narrowed_by or audit.incomplete or audit.gates is None)
    coverage = Coverage(
        of=repository, checks=checks, whole=whole, configuration=configuration, unchecked=list(audit.unchecked)
    )
    if audit.other_skills or audit.within is not None:  # `--since` may have had to look at everything
        coverage.narrowed_by, coverage.skills, coverage.paths = audit.narrowed_by, audit.skills, audit.within or []
    return coverage
