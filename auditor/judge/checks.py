"""Compiles the ways in which a rule fires: its conditions and templates, each against its table."""

from typing import Any, NamedTuple

from auditor.judge.conditions import Closure, Scope
from auditor.judge.templates import Template, compile_template
from auditor.model.errors import suggest
from auditor.model.rule import CheckFile, RuleFile
from auditor.model.tables import TABLES

_EXPRESSIONS = dict.fromkeys(["when", "evidence_when", "advisory_when", "edition_when"], "boolean")
_EXPRESSIONS |= {"measure": "number", "line": "number", "hosts": "list of text"}
_TEMPLATES = ("observed", "expected", "advice", "evidence", "about", "cause")
_IDENTITIES = {"skill": "folder", "subject": "subject"}


class Check(NamedTuple):
    table: str
    # The part of `when` that all of the rule's checks share, which rules most rows out at once.
    shared: Closure | None
    when: Closure
    # `when` as it is written.
    condition: str
    observed: Template
    expected: Template
    advice: Template | None
    evidence: Template | None
    evidence_when: Closure | None
    line: str
    measure: Closure | None
    advisory_when: Closure | None
    hosts: Closure | None
    about: Template | None
    cause: Template | None
    edition: int
    edition_when: Closure | None
    # The attributes of a row in which findings must differ.
    once_per: list[str]
    # The table, the on-demand fields that are used, and what the table is joined from.
    reads: frozenset[str]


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
                checks.append(compiler.check(check, table))
            else:
                errors.append(
                    f"each: no table {table!r}{suggest(table, TABLES) or '; use one of ' + ', '.join(TABLES)}"
                )
    return checks


class _Compiler:
    """Checks inherit most of their texts, so each text is compiled once for its table."""

    def __init__(self, file: RuleFile, params: dict[str, Any], errors: list[str]) -> None:
        self._file = file
        self._params = params
        self._errors = errors
        self._scopes: dict[str, Scope] = {}
        self._compiled: dict[tuple[str, str, str], Any] = {}

    def check(self, check: CheckFile, table: str) -> Check:
        declared, file = TABLES[table], self._file
        scope = self._scope(table)
        parts = {key: self._part(scope, key, getattr(check, key)) for key in (*_EXPRESSIONS, *_TEMPLATES)}
        once_per = [_IDENTITIES.get(word, word) for word in as_list(file.once_per)]
        self._errors += [
            f"once_per: {word!r} is not skill, subject or a field of {table}"
            for word in once_per
            if word != "subject" and word not in scope.fields
        ]
        fields = [f"{table}.{field}" for field in declared.on_demand if field in scope.used or field in once_per]
        parts["line"] = check.line or "line"
        return Check(
            **parts,
            table=table,
            condition=" ".join(check.when.split()),
            shared=self._part(scope, "when", file.when if file.checks else ""),
            edition=check.edition or 1,
            once_per=once_per,
            reads=frozenset([*fields, *(declared.joins or [table])]),
        )

    def _scope(self, table: str) -> Scope:
        if table not in self._scopes:
            self._scopes[table] = Scope(table, self._params)
            fields, last = TABLES[table].row.__struct_fields__, TABLES[table].reserved_through
            reserved = fields[: fields.index(last) + 1] if last else ()
            self._errors += [f"params.{key} hides a field of {table}" for key in self._params if key in reserved]
        return self._scopes[table]

    def _part(self, scope: Scope, key: str, text: str) -> Any:
        if text and (scope.table, key, text) not in self._compiled:
            self._compiled[scope.table, key, text] = (
                scope.expression(text, _EXPRESSIONS[key])
                if key in _EXPRESSIONS
                else compile_template(text, scope, shell=key == "evidence")
            )
            if key == "line" and not scope.errors and text not in scope.fields:
                scope.fail("must be the name of a field")
            self._errors += [f"{key}: {line}" for line in scope.errors]
            scope.errors.clear()
        return self._compiled.get((scope.table, key, text))
