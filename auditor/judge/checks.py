"""Compiles the ways in which a rule fires: its conditions and templates, each against its table."""

from typing import Any

from auditor.judge.conditions import Closure, Scope
from auditor.judge.templates import Template, compile_template
from auditor.model.errors import suggest
from auditor.model.rule import Branch, CheckFile, RuleFile
from auditor.model.tables import TABLES

_EXPRESSIONS = dict.fromkeys(["when", "evidence_when", "level"], "boolean")
_EXPRESSIONS |= {"measure": "number", "line": "number", "hosts": "list of text"}
_TEMPLATES = ("observed", "expected", "advice", "evidence", "about", "cause")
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
    # Each branch with its condition, if it has one.
    levels: list[tuple[Branch, Closure | None]]
    hosts: Closure | None
    about: Template | None
    cause: Template | None

    def __init__(self, compiler: "_Compiler", check: CheckFile, number: int, table: str) -> None:
        self._compiler, self._check, self.table = compiler, check, table
        # Its position among the checks of its file, from 1.
        self.number = number
        self.name, self.line = check.name, check.line or "line"
        self.branches, self.house, self.anywhere = check.branches, check.house, check.anywhere
        # The attributes of a row in which findings must differ.
        self.once_per = [_IDENTITIES.get(word, word) for word in as_list(check.once_per)]
        # The table, the on-demand fields that are used, and what the table is joined from.
        fields = [f"{table}.{field}" for field in TABLES[table].on_demand if self._uses(field)]
        self.reads = frozenset([*fields, *(TABLES[table].joins or [table])])

    def _texts(self) -> list[tuple[str, str]]:
        """Each condition and template, with its key."""
        texts = [(key, getattr(self._check, key)) for key in (*_EXPRESSIONS, *_TEMPLATES) if key != "level"]
        return texts + [("level", branch.when) for branch in self.branches]

    def _uses(self, field: str) -> bool:
        is_in_a_named_condition = any(field in text for text in self._compiler.file.conditions.values())
        for key, text in self._texts():
            if field in text or (is_in_a_named_condition and key in _EXPRESSIONS):
                self._compiler.part(self.table, key, text)
        return field in self._compiler.scope(self.table).used or field in self.once_per

    def __getattr__(self, key: str) -> Any:
        file = self._compiler.file
        if key == "shared":
            part = self._compiler.part(self.table, "when", file.when if file.checks else "")
        elif key == "levels":
            part = [(branch, self._compiler.part(self.table, "level", branch.when)) for branch in self.branches]
        else:
            part = self._compiler.part(self.table, key, getattr(self._check, key))
        setattr(self, key, part)
        return part

    def validate(self) -> None:
        for key, text in self._texts():
            self._compiler.part(self.table, key, text)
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
        merged.level = check.branches if _is_total(check.branches) else [*check.branches, *file.branches]
        checks.append(merged)
    return checks


def _is_total(branches: list[Branch]) -> bool:
    """Whether the list gives a level to every row."""
    return bool(branches) and branches[-1].when in ("", "true")


def compile_checks(file: RuleFile, params: dict[str, Any], errors: list[str]) -> list[Check]:
    checks = []
    compiler = _Compiler(file, params, errors)
    for number, check in enumerate(resolved_checks(file), 1):
        errors += [
            f"missing key {key!r}"
            for key in ("each", "when", "observed", "expected", "level")
            if not getattr(check, key)
        ]
        if check.level and not _is_total(check.branches):
            errors.append("level: the last entry must have no `when`, so that every finding gets a level")
        if any(not branch.when for branch in check.branches[:-1]):
            errors.append("level: only the last entry may leave out `when`")
        for table in filter(None, as_list(check.each)):
            if table in TABLES:
                checks.append(Check(compiler, check, number, table))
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
            self._scopes[table] = Scope(table, self._params, self.file.conditions)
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
