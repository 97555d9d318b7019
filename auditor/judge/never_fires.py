"""Tells a rule that can never fire, by trying its condition on a value of each kind that it distinguishes."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise, product
from math import prod
from typing import Any

from auditor.judge.checks import as_list, resolved_checks
from auditor.judge.conditions import Closure, Scope, Type, UnknownError
from auditor.model.rule import RuleFile
from auditor.model.tables import TABLES
from auditor.parse.packages import STANDARD

_MOST_TRIALS = 20_000
_ANY_OTHER_TEXT = "\0"


class _TrialRow:
    """A row with some fields chosen and the rest unknown."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        self.__dict__.update(values)

    def __getattr__(self, name: str) -> Any:
        raise UnknownError(name)


def why_it_never_fires(file: RuleFile, params: Mapping[str, Any]) -> str:
    """Empty if the rule may fire, or if that cannot be told."""
    reasons = [
        _reason(Scope(table, params, file.conditions), check.when)
        for check in resolved_checks(file)
        for table in as_list(check.each)
    ]
    return f"it can never fire: {reasons[0]}" if all(reasons) else ""


def _reason(scope: Scope, condition: str) -> str:
    never = TABLES[scope.table].never
    holds = scope.expression(condition, "boolean")
    values = _values_to_try(scope)
    known = Scope(scope.table, {"standard_modules": sorted(STANDARD)}, {})
    ruled_out = known.expression(never.when if never else "false", "boolean")
    if prod(map(len, values.values())) > _MOST_TRIALS:
        return ""
    reason = "its condition is false for every row"
    for chosen in product(*values.values()):
        row = dict(zip(values, chosen, strict=True))
        if _outcome(holds, row) is not False:
            # Any other text may be just the one that the table does hold.
            definite = {name: value for name, value in row.items() if value != _ANY_OTHER_TEXT}
            if not (never and _outcome(ruled_out, definite)):
                return ""
            reason = never.reason
    return reason


def _outcome(condition: Closure, values: Mapping[str, Any]) -> bool | None:
    try:
        return bool(condition(_TrialRow(values)))
    except UnknownError:
        return None


def _values_to_try(scope: Scope) -> dict[str, list[Any]]:
    """For each field whose uses split its values into a few kinds, one value of each kind."""
    tree = ast.Tuple(scope.trees, ast.Load())
    uses: dict[str, int] = defaultdict(int)
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id in scope.used:
            uses[node.id] += 1
    compared: dict[str, list[list[Any]]] = defaultdict(list)
    for name, literals, exact in _comparisons(tree, scope):
        if exact or uses[name] == 1:  # no one value stands for a text that holds two given parts
            compared[name].append(literals)
    values = {}
    for name, count in uses.items():
        literals = [literal for each in compared[name] for literal in each]
        if kinds := _kinds(scope.fields[name], literals if len(compared[name]) == count else None):
            values[name] = kinds
    return values


def _kinds(field: Type, literals: list[Any] | None) -> list[Any]:
    if field.choices or field.name == "boolean":
        return list(field.choices or (False, True))
    if literals is None or field.name.startswith("list"):
        return []
    if field.name == "number":
        ordered = sorted({*literals})
        between = [(low + high) / 2 for low, high in pairwise(ordered)]
        return [*ordered, *between, *(value + step for value in ordered for step in (-1, 1))]
    return [*dict.fromkeys(literals), _ANY_OTHER_TEXT]


def _comparisons(tree: ast.AST, scope: Scope) -> Iterator[tuple[str, list[Any], bool]]:
    """Each field that is set against constants, and whether it is compared whole rather than searched."""
    for node in ast.walk(tree):
        match node:
            case ast.Compare(ast.Name(name), [op], [other]) if name in scope.used:
                value = _constant(other, scope)
                if isinstance(value, list) or (value is not None and not isinstance(op, ast.In | ast.NotIn)):
                    yield name, value if isinstance(value, list) else [value], True
            case ast.Compare(other, [ast.In()], [text]) | ast.Call(ast.Name("startswith"), [text, other]):
                field = text.args[0] if isinstance(text, ast.Call) else text  # lower(field)
                value = _constant(other, scope)
                if isinstance(field, ast.Name) and field.id in scope.used and isinstance(value, str):
                    yield field.id, [value], False


def _constant(node: ast.expr, scope: Scope) -> Any:
    try:
        value = scope.params.get(node.id) if isinstance(node, ast.Name) else ast.literal_eval(node)
    except ValueError:
        return None
    return list(value) if isinstance(value, tuple | set) else value
