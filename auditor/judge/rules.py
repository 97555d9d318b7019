"""Loads rule files, built in or a user's, and applies the configuration to them."""

import os
from collections.abc import Iterable
from typing import Any, NamedTuple

import msgspec

from auditor.judge.conditions import Closure, Scope, field_types, type_of_value
from auditor.judge.templates import Template, compile_template
from auditor.model.errors import InputError, MalformedError, UnreadableError, suggest
from auditor.model.findings import SEVERITIES, Severity
from auditor.model.rule import RULE_VERSION, CheckFile, RuleFile
from auditor.model.tables import TABLES
from auditor.parse.configuration import Settings, inside
from auditor.parse.data import check_version, parse_toml, shape_errors
from auditor.parse.names import to_disk
from auditor.parse.patterns import Patterns
from auditor.parse.text import read_input

_OVERRIDES = {"severity": "HIGH", "exclude": [""], "clause": ""}
_STAND_INS = {"id": "X", "title": "", "severity": "MID"}


class Check(NamedTuple):
    table: str
    # The part of `when` that all of the rule's checks share, which rules most rows out at once.
    shared: Closure | None
    when: Closure
    observed: Template
    expected: Template
    advice: Template | None
    evidence: Template | None
    evidence_when: Closure | None
    line: str
    measure: Closure | None


class Rule(NamedTuple):
    id: str
    file: RuleFile
    severity: Severity
    params: dict[str, Any]
    checks: list[Check]
    exclude: list[str]
    clause: str | None

    @property
    def tables(self) -> list[str]:
        return list(dict.fromkeys(check.table for check in self.checks))


def builtin_folder() -> str:
    # A wheel holds the rules inside the package; a checkout, beside it.
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    packaged = os.path.join(package, "rules")
    return packaged if os.path.isdir(packaged) else os.path.join(os.path.dirname(package), "rules")


def load_rules(root: str, settings: Settings) -> dict[str, Rule]:
    """Every rule by id, in order. All faults of all files are reported together."""
    builtin = builtin_folder()
    paths = {os.path.join(builtin, name): f"rules/{name}" for name in _rule_names(builtin)}
    if not paths:
        raise InputError("the built-in rules are missing; reinstall auditor")
    for folder in settings.config.rule_dirs:
        if not os.path.isdir(located := inside(root, to_disk(folder))):
            raise InputError(f"{settings.file}: rule_dirs names {folder}, which is not a folder")
        paths |= {inside(root, f"{to_disk(folder)}/{name}"): f"{folder}/{name}" for name in _rule_names(located)}
    rules: dict[str, Rule] = {}
    errors: list[str] = []
    for path, name in paths.items():
        try:
            rule = _load(path, name, settings)
        except InputError as error:
            errors += error.args
            continue
        if rule.id.upper() in map(str.upper, rules):
            errors.append(f"{name}: another rule already has the id {rule.id}; choose a new one")
        rules[rule.id] = rule
    if not errors:
        errors += [
            f"{settings.file}: no rule {id}{suggest(id, rules)}" for id in settings.config.rules if id not in rules
        ]
        for rule in rules.values():
            errors += [f"{rule.id}: yields_to names no rule {id}" for id in rule.file.yields_to if id not in rules]
    if errors:
        raise InputError(*errors)
    return dict(sorted(rules.items()))


def _rule_names(folder: str) -> list[str]:
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return sorted(name for name in names if name.lower().endswith(".toml") and not name.startswith("."))


def _load(path: str, name: str, settings: Settings) -> Rule:
    try:
        table = parse_toml(read_input(path))
    except (MalformedError, UnreadableError) as error:
        raise InputError(f"{name}: {error}") from error
    check_version(table, RULE_VERSION, name)
    errors: list[str] = []
    try:
        file = msgspec.convert(table, RuleFile)
    except msgspec.ValidationError:
        # What is sound is still compiled, so that its faults are reported in the same go.
        errors = shape_errors(table, RuleFile)
        sound = {key: value for key, value in table.items() if not shape_errors(_STAND_INS | {key: value}, RuleFile)}
        file = msgspec.convert(_STAND_INS | sound, RuleFile)
    chosen = settings.config.rules.get(file.id, {})
    refused = [f"{settings.file}: rules.{file.id}: {line}" for line in override_errors(file, chosen)]
    params = file.params if refused else file.params | {key: chosen[key] for key in chosen if key in file.params}
    checks = compile_checks(file, params, errors)
    if errors or refused:
        raise InputError(*(f"{name}: {line}" for line in dict.fromkeys(errors)), *refused)
    exclude = chosen.get("exclude", [])
    Patterns(exclude, source=f"{settings.file}: rules.{file.id}")
    return Rule(file.id, file, chosen.get("severity", file.severity), params, checks, exclude, chosen.get("clause"))


def override_errors(file: RuleFile, chosen: dict[str, Any]) -> Iterable[str]:
    defaults = file.params | _OVERRIDES
    for key, value in chosen.items():
        if key not in defaults:
            yield f"unknown key {key!r}{suggest(key, defaults) or '; use one of ' + ', '.join(defaults)}"
        elif (wanted := type_of_value(defaults[key])) and type_of_value(value) != wanted:
            yield f"{key} must be {wanted.name}"
        elif key == "severity" and value not in SEVERITIES:
            yield f"severity {value!r} is not one of {', '.join(SEVERITIES)}"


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
    for key, value in params.items():
        if type_of_value(value) is None:
            errors.append(f"params.{key} must be a number, text, a boolean, or a list of one of those")
        if key in _OVERRIDES:
            errors.append(f"params.{key} has a name that the configuration reserves; rename it")
    checks = []
    for check in resolved_checks(file):
        errors += [
            f"missing key {key!r}" for key in ("each", "when", "observed", "expected") if not getattr(check, key)
        ]
        if check.each in TABLES:
            errors += [
                f"params.{key} hides a field of {check.each}" for key in params if key in field_types(check.each)
            ]
            checks.append(_compile(check, file.when if file.checks else "", Scope(check.each, params), errors))
        elif check.each:
            hint = suggest(check.each, TABLES) or f"; use one of {', '.join(TABLES)}"
            errors.append(f"each: no table {check.each!r}{hint}")
    return checks


def _compile(check: CheckFile, shared: str, scope: Scope, errors: list[str]) -> Check:
    parts: dict[str, Any] = {}
    kinds = {"when": "boolean", "evidence_when": "boolean", "measure": "number", "line": "number"}
    for key in Check._fields[2:]:
        text = getattr(check, key)
        if not text:
            parts[key] = None
        elif key in kinds:
            parts[key] = scope.expression(text, kinds[key])
        else:
            parts[key] = compile_template(text, scope, shell=key == "evidence")
        if key == "line" and text and not scope.errors and text not in scope.fields:
            scope.fail("must be the name of a field")
        errors += [f"{key}: {line}" for line in scope.errors]
        scope.errors.clear()
    parts["line"] = check.line or "line"
    return Check(table=check.each, shared=scope.expression(shared, "boolean") if shared else None, **parts)


def matching(words: Iterable[str], rules: Iterable[str], where: str) -> set[str]:
    """The ids that a list of ids or prefixes means."""
    matched = set()
    for word in words:
        found = {id for id in rules if word and id.upper().startswith(word.upper())}
        if not found:
            raise InputError(
                f"{where}: no rule matches {word!r}{suggest(word.upper(), rules) or '; see `auditor rules`'}"
            )
        matched |= {id for id in found if id.upper() == word.upper()} or found
    return matched


def select_rules(rules: dict[str, Rule], settings: Settings, select: list[str] | None, ignore: list[str]) -> list[Rule]:
    """`--select` replaces the configured selection, and naming a rule in full overrides the configured `ignore`."""
    config, where = settings.config, settings.file or "the configuration"
    configured = matching(config.select, rules, f"{where}: select") or set(rules)
    chosen = configured if select is None else matching(select, rules, "--select")
    named = {word.upper() for word in select or ()}
    chosen -= {id for id in matching(config.ignore, rules, f"{where}: ignore") if id.upper() not in named}
    chosen -= matching(ignore, rules, "--ignore")
    if not chosen:
        raise InputError("no rule is left to run; loosen select or ignore")
    return [rule for id, rule in rules.items() if id in chosen]
