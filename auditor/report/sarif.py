"""SARIF 2.1.0, for editors, viewers and GitHub's code scanning."""

import os
from collections.abc import Sequence
from typing import Any

from auditor.judge.grade import possible_levels
from auditor.judge.rules import Rule
from auditor.model.findings import Audit, Finding
from auditor.parse.data import pretty_json
from auditor.parse.names import join, percent_encode, way_to
from auditor.parse.text import counted, visible
from auditor.report.summary import not_checked
from auditor.system import git
from auditor.version import __version__

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_BASELINE_STATES = {"new": "new", "known": "unchanged", "worse": "updated", "dismissed": "unchanged"}


def render_sarif(audit: Audit, rules: Sequence[Rule], root: str = ".") -> bytes:
    """`root` is the audited folder, which may lie below the root of its git repository."""
    prefix = _way_from_git_root(os.path.realpath(root))
    index = {rule.id: number for number, rule in enumerate(rules)}
    notes = [
        {"level": "warning" if audit.incomplete else "note", "message": _message(gap)} for gap in not_checked(audit)
    ]
    results: list[dict[str, Any]] = []
    # GitHub opens an alert for every result, suppressed or not, so these are kept where it does not look.
    dismissed: list[dict[str, Any]] = []
    for finding in audit.findings:
        (dismissed if finding.dismissal else results).append(_result(finding, index[finding.criterion], audit, prefix))
    if dismissed:
        left_out = f"left out of the results: {counted(len(dismissed), 'dismissed finding')}"
        notes.append({"level": "note", "message": _message(left_out)})
    run = {
        "tool": {"driver": {"name": "auditor", "version": __version__, "rules": [_rule(rule) for rule in rules]}},
        "invocations": [{"executionSuccessful": not audit.incomplete, "toolExecutionNotifications": notes}],
        "columnKind": "unicodeCodePoints",
        "results": results,
        "properties": {"dismissedResults": dismissed},
    }
    return pretty_json({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _way_from_git_root(root: str) -> str:
    """Such as `tools/agent/`. Empty at the root of a work tree, and outside any."""
    return join(way_to(root, git.work_tree_of(root) or root), "")


def _message(text: str) -> dict[str, str]:
    # Viewers read [text](target) in a plain message as a link, and {0} as an argument.
    return {"text": visible(text).translate({ord("["): "\\[", ord("]"): "\\]", ord("{"): "{{", ord("}"): "}}"})}


def _rule(rule: Rule) -> dict[str, Any]:
    file = rule.file
    parts = [
        " ".join(part.split()) for part in (file.why, file.remedy, file.source and f"Source: {file.source}") if part
    ]
    return {
        "id": rule.id,
        "shortDescription": _message(file.title),
        "fullDescription": _message(" ".join(file.why.split()) or file.title),
        "help": {"text": "\n\n".join(_message(part)["text"] for part in parts or [file.title])},
        "defaultConfiguration": {"level": possible_levels(rule)[0]},
    }


def _result(finding: Finding, rule_index: int, audit: Audit, prefix: str) -> dict[str, Any]:
    columns = {"startColumn": finding.column, "endColumn": finding.end_column} if finding.column else {}
    location = {
        "artifactLocation": {"uri": percent_encode(prefix + finding.path), "uriBaseId": "%SRCROOT%"},
        # GitHub needs a line even for a finding about a whole file.
        "region": {"startLine": finding.line or 1} | columns,
    }
    result = {
        "ruleId": finding.criterion,
        "ruleIndex": rule_index,
        "level": finding.level,
        "message": _message(finding.message),
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {
            "auditor/v1": finding.fingerprint,
            "primaryLocationLineHash": f"{finding.fingerprint}:1",
        },
        "suppressions": [],
        "properties": {"severity": finding.severity, "anchor": finding.anchor, "evidence_cmd": finding.evidence_cmd},
    }
    if audit.baseline or audit.known_at_base is not None:
        result["baselineState"] = _BASELINE_STATES[finding.status]
    if finding.dismissal:
        result["suppressions"] = [{"kind": "external", "status": "accepted", "justification": finding.dismissal.reason}]
    return result
