"""Compiles the ways in which a rule fires: its conditions and templates, each against its table."""

from typing import Any

from auditor.judge.conditions import Closure, Scope
from auditor.judge.templates import Template, compile_template
from auditor.model.errors import suggest
from auditor.model.rule import CheckFile, RuleFile
from auditor.model.tables import TABLES

_EXPRESSIONS = dict.fromkeys(["when", "evidence_when", "error_when", "note_when", "advisory_when"], "boolean")
_EXPRESSIONS |= {"measure": "number", "line": "number", "hosts": "list of text"}
_TEMPLATES = ("observed", "expected", "advice", "evidence", "about", "cause")
_PARTS = (*_EXPRESSIONS, *_TEMPLATES)
_IDENTITIES = {"skill": "folder", "subject": "subject"}


class Check:
    """Each condition and template is compiled when it is first used, since most rules never word a finding."""

    # The part of `when` that all of the rule's checks share, which rules most rows out at once.
    shared: Closure | None
    when: Closure
    observed: Template
    expected: Template
    advice: Template | None
    evidence: Template | None
    evidence_when: Closure | None
    measure: Closure | None
    error_when: Closure | None
    note_when: Closure | None
    advisory_when: Closure | None
    hosts: Closure | None
    about: Template | None
    cause: Template | None

    def __init__(self, compiler: "_Compiler", check: CheckFile, table: str) -> None:
        self._compiler, self._check, self.table = compiler, check, table
        # `when` as it is written.
        self.condition = " ".join(check.when.split())
        self.line = check.line or "line"
        self.since = max(check.since, TABLES[table].since)
        self.level, self.doubt, self.audit_only = check.level, check.doubt, check.audit_only
        # The attributes of a row in which findings must differ.
        self.once_per = [_IDENTITIES.get(word, word) for word in as_list(compiler.file.once_per)]
        # The table, the on-demand fields that are used, and what the table is joined from.
        fields = [f"{table}.{field}" for field in TABLES[table].on_demand if self._uses(field)]
        self.reads = frozenset([*fields, *(TABLES[table].joins or [table])])

    def _uses(self, field: str) -> bool:
        for key in _PARTS:
            if field in getattr(self._check, key):
                self._compiler.part(self.table, key, getattr(self._check, key))
        return field in self._compiler.scope(self.table).used or field in self.once_per

    def __getattr__(self, key: str) -> Any:
        file = self._compiler.file
        if key == "shared":
            part = self._compiler.part(self.table, "when", file.when if file.checks else "")
        else:
            part = self._compiler.part(self.table, key, getattr(self._check, key))
        setattr(self, key, part)
        return part

    def validate(self) -> None:
        for key in _PARTS:
            self._compiler.part(self.table, key, getattr(self._check, key))
        fields = self._compiler.scope(self.table).fields
        self._compiler.errors += [
            f"once_per: {word!r} is not skill, subject or a field of {self.table}"
            for word in self.once_per
            if word != "subject" and word not in fields
        ]


def as_list(words: str | list[str]) -> list[str]:
    return [words] if isinstance(words, str) else words


def resolved_checks(file: RuleFile) -> list[CheckFile]:
    """Each check with what it inherits. The rule's own `when` must hold as well as the check's."""
    checks = []
    for check in file.checks or [CheckFile()]:
        merged = CheckFile(**{key: getattr(check, key) or getattr(file, key) for key in CheckFile.__struct_fields__})
        if check.when and file.when:
            merged.when = f"({file.when.strip()}) and ({check.when.strip()})"
        checks.append(merged)
    return checks


def compile_checks(file: RuleFile, params: dict[str, Any], errors: list[str]) -> list[Check]:
    checks = []
    compiler = _Compiler(file, params, errors)
    for check in resolved_checks(file):
        errors += [
            f"missing key {key!r}" for key in ("each", "when", "observed", "expected") if not getattr(check, key)
        ]
        for table in filter(None, as_list(check.each)):
            if table in TABLES:
                checks.append(Check(compiler, check, table))
            else:
                errors.append(
                    f"each: no table {table!r}{suggest(table, TABLES) or '; use one of ' + ', '.join(TABLES)}"
                )
    return checks


class _Compiler:
    """Checks inherit most of their texts, so each text is compiled once for its table."""

    def __init__(self, file: RuleFile, params: dict[str, Any], errors: list[str]) -> None:
        self.file = file
        self._params = params
        self.errors = errors
        self._scopes: dict[str, Scope] = {}
        self._compiled: dict[tuple[str, str, str], Any] = {}

    def scope(self, table: str) -> Scope:
        if table not in self._scopes:
            self._scopes[table] = Scope(table, self._params)
            fields, last = TABLES[table].row.__struct_fields__, TABLES[table].reserved_through
            reserved = fields[: fields.index(last) + 1] if last else ()
            self.errors += [f"params.{key} hides a field of {table}" for key in self._params if key in reserved]
        return self._scopes[table]

    def part(self, table: str, key: str, text: str) -> Any:
        scope = self.scope(table)
        if text and (table, key, text) not in self._compiled:
            self._compiled[table, key, text] = (
                scope.expression(text, _EXPRESSIONS[key])
                if key in _EXPRESSIONS
                else compile_template(text, scope, shell=key == "evidence")
            )
            if key == "line" and not scope.errors and text not in scope.fields:
                scope.fail("must be the name of a field")
            self.errors += [f"{key}: {line}" for line in scope.errors]
            scope.errors.clear()
        return self._compiled.get((table, key, text))
