"""An audit as an evaluator result."""

from auditor.evaluate.results import Result, own_result, result_finding
from auditor.model.findings import Audit
from auditor.report.summary import not_checked, verdict

_SEVERITIES = {"BLOCKER": "critical", "HIGH": "high", "MID": "medium"}


def audit_result(audit: Audit, phase: str, *, isolated: bool, partial: bool) -> Result:
    """A `partial` audit, of some skills or rules, has a name of its own and so never replaces a full one."""
    findings = [
        result_finding(
            f.id, _SEVERITIES[f.severity], "policy_violation", f.path, f"{f.criterion} {f.message}", f.anchor
        )
        for f in audit.standing
    ]
    missing = {rule.id: rule.reason or "" for rule in audit.incomplete}
    if audit.gates is None or isolated:
        missing["gates"] = "the gates were skipped"
    elif audit.exit_code != 1 and not all(gate.passed for gate in audit.gates):
        missing["gates"] = "not every gate passed"
    findings += [result_finding(f"unchecked-{id}", "high", "missing_evidence", id, why) for id, why in missing.items()]
    outcome = "block" if audit.exit_code == 1 else "gather_evidence" if missing else "warn" if findings else "pass"
    gaps = not_checked(audit, 3)
    summary = ": ".join(verdict(audit)) + (f". Not checked: {'; '.join(gaps)}" if gaps else "")
    return own_result("auditor-review" if partial else "auditor-audit", phase, outcome, summary, findings)
