"""Rewrites a user's rule that names a table or field which has been renamed or removed."""

import re
from collections.abc import Mapping

from auditor.migrate.tables import (
    REMOVED_FIELDS,
    REMOVED_TABLES,
    RENAMED_FIELDS,
    RENAMED_TABLES,
    WIDER_TABLES,
    fields_of,
)
from auditor.migrate.versions import Document, objects_in
from auditor.model.rule import CheckFile
from auditor.model.tables import TABLES

_EXPRESSIONS = ("when", "evidence_when", "measure", "hosts")
_TEMPLATES = ("observed", "expected", "advice", "evidence", "about", "cause")
_STRING_OR_NAME = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|\w+""")
_BRACES_OR_FIELD = re.compile(r"\{\{|\}\}|\{(\w+)\}")
_CONSTANT = re.compile(r"""(true|false|\d+)|'([^'{}]*)'|\[\]""")
_NEVER = {"each": "skills", "when": "false", "observed": "-", "expected": "-", "level": "note"}


def with_todays_fields(rule: Document) -> Document:
    """One text may serve tables that changed in different ways, so such a rule gets a whole check for each table."""
    pairs = [(check, table) for check in _whole_checks(rule) for table in _words(check.get("each"))]
    params = rule["params"] if isinstance(rule.get("params"), dict) else {}
    checks = [_for_table(check, table, params) for check, table in pairs]
    once_per = _words(rule.get("once_per"))
    for _, table in pairs:
        table = RENAMED_TABLES.get(table, table)
        renamed, removed = fields_of(table, RENAMED_FIELDS), fields_of(table, REMOVED_FIELDS)
        once_per = [renamed.get(word, "subject" if word in removed else word) for word in once_per]
    if checks == [check | {"each": table} for check, table in pairs] and once_per == _words(rule.get("once_per")):
        return rule
    kept = {key: value for key, value in rule.items() if key not in ("each", "line", *_EXPRESSIONS, *_TEMPLATES)}
    return kept | {"checks": checks, "once_per": once_per, "level": "note"}


def _whole_checks(rule: Document) -> list[Document]:
    inherited = {key: value for key, value in rule.items() if key in CheckFile.__struct_fields__}
    checks = []
    for own in objects_in(rule.get("checks")) or [{}]:
        check = inherited | {key: value for key, value in own.items() if value}
        if own.get("when") and rule.get("when"):
            check["when"] = f"({rule['when']}\n) and ({own['when']}\n)"
        checks.append(check)
    return checks


def _words(value: object) -> list[str]:
    return [word for word in (value if isinstance(value, list) else [value]) if isinstance(word, str)]


def _for_table(check: Document, table: str, params: Document) -> Document:
    if table in REMOVED_TABLES:
        return _NEVER
    table = RENAMED_TABLES.get(table, table)
    new = _rewritten(check, table, params)
    return new if new == check | {"each": table} else _rewritten(check, WIDER_TABLES.get(table, table), params)


def _rewritten(check: Document, table: str, params: Document) -> Document:
    changed = fields_of(table, RENAMED_FIELDS | REMOVED_FIELDS)
    changes = {name: new for name, new in changed.items() if name not in params}
    texts = {key: text for key, text in check.items() if isinstance(text, str)}
    new = check | {"each": table}
    new |= {key: _in_expression(texts[key], changes) for key in _EXPRESSIONS if key in texts}
    new |= {key: _in_template(texts[key], changes, table) for key in _TEMPLATES if key in texts}
    if texts.get("line") in changes:
        new["line"] = fields_of(table, RENAMED_FIELDS).get(texts["line"], "line")
    if branches := objects_in(check.get("level")):
        new["level"] = [
            each | {"when": _in_expression(each["when"], changes)} if isinstance(each.get("when"), str) else each
            for each in branches
        ]
    return new


def _in_expression(text: str, changes: Mapping[str, str]) -> str:
    return _STRING_OR_NAME.sub(lambda word: f"({changes[word[0]]})" if word[0] in changes else word[0], text)


def _in_template(text: str, changes: Mapping[str, str], table: str) -> str:
    """A template takes bare fields only, so a field that has become a longer expression reads `unknown`."""

    def rewritten(field: re.Match[str]) -> str:
        if (new := changes.get(field[1])) is None:
            return field[0]
        if constant := _CONSTANT.fullmatch(new):
            return constant[1] or constant[2] or "''"
        return f"{{{new}}}" if new in TABLES[table].row.__struct_fields__ else "unknown"

    return _BRACES_OR_FIELD.sub(rewritten, text)
