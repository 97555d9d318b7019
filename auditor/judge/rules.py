"""Loads rule files, built in or a user's, and applies the configuration to them."""

import os
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

import msgspec

from auditor.judge.checks import Check, compile_checks
from auditor.judge.conditions import type_of_value
from auditor.migrate.rules import may_predate_builtin, migrate_rule
from auditor.migrate.versions import check_version
from auditor.model.errors import InputError, MalformedError, UnreadableError, suggest
from auditor.model.findings import LEVELS, SEVERITIES
from auditor.model.request import Request
from auditor.model.rule import RULE_VERSION, Example, RuleFile
from auditor.parse.configuration import Settings, inside
from auditor.parse.data import parse_toml, shape_errors
from auditor.parse.knowledge import builtin_folder, toml_names
from auditor.parse.names import to_disk
from auditor.parse.patterns import Patterns
from auditor.parse.text import read_input

_RESERVED = {"severity": "HIGH", "exclude": [""], "clause": ""}
_OVERRIDES = _RESERVED | {"allow": [""], "level": ""}
_STAND_INS = {"id": "X", "title": ""}


class Rule(NamedTuple):
    id: str
    file: RuleFile
    builtin: bool
    params: dict[str, Any]
    checks: list[Check]
    # What the configuration sets, params apart.
    chosen: dict[str, Any]

    @property
    def exclude(self) -> list[str]:
        return list(self.chosen.get("exclude", ()))

    @property
    def allow(self) -> list[str]:
        return list(self.chosen.get("allow", ()))

    @property
    def tables(self) -> list[str]:
        return list(dict.fromkeys(check.table for check in self.checks))

    @property
    def reads(self) -> set[str]:
        """The tables and on-demand fields of the facts that it needs."""
        return {part for check in self.checks for part in check.reads}


def load_rules(root: str, settings: Settings) -> dict[str, Rule]:
    """Every rule by id, in order. All faults of all files are reported together."""
    rules: dict[str, Rule] = {}
    names: dict[str, str] = {}
    errors: list[str] = []
    # The user's come first: one that took an id before a release did keeps it.
    for path, name, builtin in _rule_files(root, settings):
        try:
            file, faults = (_shipped(path, name).file, []) if builtin else _read(path, name)
            taken = rules.get(file.id.upper())
            if taken and builtin and may_predate_builtin(file.id):
                continue
            if builtin and file.id not in settings.config.rules:
                rules[file.id.upper()] = _shipped(path, name)
            else:
                rules[file.id.upper()] = _configured(file, name, settings, faults, builtin=builtin)
            if taken:
                clash = names[file.id.upper()] if builtin else name
                errors.append(f"{clash}: another rule already has the id {file.id}; choose a new one")
            names[file.id.upper()] = name
        except InputError as error:
            errors += error.args
    rules = {rule.id: rule for rule in sorted(rules.values(), key=lambda rule: rule.id)}
    if errors := errors or list(_unknown_ids(rules, settings)):
        raise InputError(*errors)
    return rules


def _rule_files(root: str, settings: Settings) -> list[tuple[str, str, bool]]:
    files = []
    for folder in settings.config.rule_dirs:
        if not os.path.isdir(located := inside(root, to_disk(folder))):
            raise InputError(f"{settings.file}: rule_dirs names {folder}, which is not a folder")
        files += [
            (inside(root, f"{to_disk(folder)}/{name}"), f"{folder}/{name}", False) for name in toml_names(located)
        ]
    builtin = [(os.path.join(builtin_folder(), name), f"rules/{name}", True) for name in toml_names(builtin_folder())]
    if not builtin:
        raise InputError("the built-in rules are missing; reinstall auditor")
    return [*dict.fromkeys(files), *builtin]


def _unknown_ids(rules: dict[str, Rule], settings: Settings) -> Iterable[str]:
    yield from (f"{settings.file}: no rule {id}{suggest(id, rules)}" for id in settings.config.rules if id not in rules)
    for rule in rules.values():
        yield from (f"{rule.id}: yields_to names no rule {id}" for id in rule.file.rivals if id not in rules)


def examples_of(rule: Rule) -> list[Example]:
    """Those of a built-in rule are parsed only here, since they are most of its file and every command loads it."""
    if not rule.builtin:
        return rule.file.examples
    name = next(name for name in toml_names(builtin_folder()) if name.startswith(f"{rule.id}-"))
    return _read(os.path.join(builtin_folder(), name), f"rules/{name}")[0].examples


def _read(path: str, name: str, *, examples: bool = True) -> tuple[RuleFile, list[str]]:
    try:
        text = read_input(path)
        table = parse_toml(text if examples else text.partition("\n[[examples]]")[0])
    except (MalformedError, UnreadableError) as error:
        raise InputError(f"{name}: {error}") from error
    check_version(table, RULE_VERSION, name)
    faults: list[str] = []
    table = migrate_rule(table, faults)
    try:
        return msgspec.convert(table, RuleFile), faults
    except msgspec.ValidationError:
        # What is sound is still compiled, so that its faults are reported in the same go.
        sound = {key: value for key, value in table.items() if not shape_errors(_STAND_INS | {key: value}, RuleFile)}
        return msgspec.convert(_STAND_INS | sound, RuleFile), faults + shape_errors(table, RuleFile)


@cache
def _shipped(path: str, name: str) -> Rule:
    """A built-in rule as it ships. Its examples vouch for its checks, so they are compiled only when used."""
    file, faults = _read(path, name, examples=False)
    checks = compile_checks(file, file.params, faults)
    if faults:
        raise InputError(*(f"{name}: {line}" for line in faults))
    return Rule(file.id, file, True, file.params, checks, {})


def _configured(file: RuleFile, name: str, settings: Settings, errors: list[str], *, builtin: bool) -> Rule:
    chosen, where = settings.config.rules.get(file.id, {}), f"{settings.file}: rules.{file.id}"
    refused = [f"{where}: {line}" for line in override_errors(file, chosen)]
    rule = compile_rule(file, {} if refused else chosen, errors, builtin=builtin)
    if errors or refused:
        raise InputError(*(f"{name}: {line}" for line in dict.fromkeys(errors)), *refused)
    Patterns(rule.exclude, source=where)
    return rule


def compile_rule(file: RuleFile, chosen: dict[str, Any], errors: list[str], *, builtin: bool) -> Rule:
    for key, value in file.params.items():
        if type_of_value(value) is None:
            errors.append(f"params.{key} must be a number, text, a boolean, or a list of one of those")
        if key in _RESERVED:
            errors.append(f"params.{key} has a name that the configuration reserves; rename it")
        if key in file.conditions:
            errors.append(f"{key} is both a param and a condition; rename one")
    params = {key: chosen.get(key, value) for key, value in file.params.items()}
    rest = {key: value for key, value in chosen.items() if key not in params}
    checks = compile_checks(file, params, errors)
    for check in checks:
        check.validate()
    return Rule(file.id, file, builtin, params, checks, rest)


def override_errors(file: RuleFile, chosen: dict[str, Any]) -> Iterable[str]:
    defaults = _OVERRIDES | file.params
    for key, value in chosen.items():
        if key not in defaults:
            yield f"unknown key {key!r}{suggest(key, defaults) or '; use one of ' + ', '.join(defaults)}"
        elif (wanted := type_of_value(defaults[key])) and type_of_value(value) != wanted:
            yield f"{key} must be {wanted.name}"
        elif key == "severity" and value not in SEVERITIES:
            yield f"severity {value!r} is not one of {', '.join(SEVERITIES)}"
        elif key == "level" and key not in file.params and value not in LEVELS:
            yield f"level {value!r} is not one of {', '.join(LEVELS)}"


def matching(words: Iterable[str], rules: Iterable[str], where: str) -> set[str]:
    """The ids that a list of ids or prefixes means."""
    matched = set()
    for word in words:
        found = {id for id in rules if word and id.upper().startswith(word.upper())}
        if not found:
            raise InputError(f"{where}: no rule matches {word!r}{suggest(word, rules) or '; see `auditor rules`'}")
        matched |= {id for id in found if id.upper() == word.upper()} or found
    return matched


def select_rules(rules: dict[str, Rule], settings: Settings, request: Request) -> list[Rule]:
    """`--select` replaces the configured selection. A rule that it names in full runs whatever else would stop it."""
    config, where = settings.config, settings.file or "the configuration"
    configured = matching(config.select, rules, f"{where}: select") or set(rules)
    chosen = configured if request.select is None else matching(request.select, rules, "--select")
    off = matching(config.ignore, rules, f"{where}: ignore")
    if not request.house_rules:
        off |= {id for id, rule in rules.items() if rule.file.house}
    if request.since is None and not request.comparing:
        off |= {id for id, rule in rules.items() if rule.file.compares}
    named = {word.upper() for word in request.select or ()}
    chosen -= {id for id in off if id.upper() not in named} | matching(request.ignore, rules, "--ignore")
    if not chosen:
        raise InputError("no rule is left to run; loosen select or ignore")
    selected = [rule for id, rule in rules.items() if id in chosen]
    return selected if request.house_rules else [as_in_check(rule) for rule in selected]


def as_in_check(rule: Rule) -> Rule:
    return rule._replace(checks=[check for check in rule.checks if not check.house] or rule.checks)
