"""Turns a rule file of version 1 into today's format."""

import re
from typing import Any

from auditor.migrate.rule_fields import with_todays_fields

Table = dict[str, Any]

_USUAL_LEVELS = {"BLOCKER": "error", "HIGH": "error", "MID": "warning"}
_GRADING_KEYS = ("level", "doubt", "error_when", "note_when", "advisory_when")
_DROPPED_KEYS = {*_GRADING_KEYS, "since", "edition", "edition_when"}
_RENAMED_KEYS = {"audit_only": "house", "house_rule": "optional"}
_IDS_OF_THE_FIRST_RELEASE = re.compile(r"C-(0\d|10)|L-([01]\d|20)")


def may_predate_builtin(id: str) -> bool:
    """Whether a user's rule can have had this id before a built-in rule took it."""
    return not _IDS_OF_THE_FIRST_RELEASE.fullmatch(id)


def migrate_rule(table: Table, errors: list[str]) -> Table:
    """A file need not state its version. Only version 1 has `severity`, and there it is required."""
    if table.get("schema_version", 1 if "severity" in table else 2) != 1:
        return table
    severity = table.get("severity")
    if not isinstance(severity, str) or severity not in _USUAL_LEVELS:
        faulty = f"severity {severity!r} is not one of {', '.join(_USUAL_LEVELS)}"
        errors.append("missing key 'severity'" if severity is None else faulty)
        severity = "MID"
    grading = {"level": _USUAL_LEVELS[severity]} | _grading_of(table)
    rule = _with_todays_keys(table, grading)
    rule.pop("severity", None)
    # In version 1, a user's rule kept its level wherever the file lay.
    rule |= {"schema_version": 2, "anywhere": True, "blocks": severity == "BLOCKER"}
    checks = table.get("checks")
    if isinstance(checks, list) and all(isinstance(check, dict) for check in checks):
        rule["checks"] = [_with_todays_keys(check, grading | _grading_of(check)) for check in checks]
        if len(checks) > 1 and not table.get("about"):
            for check in rule["checks"]:
                check["about"] = check.get("about") or _condition_as_template(table, check)
    return with_todays_fields(rule)


def _grading_of(table: Table) -> Table:
    return {key: table[key] for key in _GRADING_KEYS if table.get(key)}


def _with_todays_keys(table: Table, grading: Table) -> Table:
    kept = {_RENAMED_KEYS.get(key, key): value for key, value in table.items() if key not in _DROPPED_KEYS}
    return kept | {"level": _levels(grading)}


def _levels(grading: Table) -> Any:
    if "doubt" in grading:
        return "guess"
    exceptions = {"error_when": "error", "note_when": "note"}
    if grading["level"] == "error":
        exceptions["advisory_when"] = "warning"
    branches = [{"when": grading[key], "level": level} for key, level in exceptions.items() if key in grading]
    return [*branches, {"level": grading["level"]}] if branches else grading["level"]


def _condition_as_template(rule: Table, check: Table) -> str:
    """Stored dismissals tell a rule's checks apart by the text of their conditions."""
    conditions = [str(each["when"]).strip() for each in (rule, check) if each.get("when")]
    text = " and ".join(f"({each})" for each in conditions) if len(conditions) > 1 else "".join(conditions)
    return " ".join(text.split()).replace("{", "{{").replace("}", "}}")
