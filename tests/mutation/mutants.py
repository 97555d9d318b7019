"""The mutants of a rule file: each has one check, term, branch or level changed or removed."""

import ast
from typing import NamedTuple

from msgspec.structs import replace

from auditor.model.rule import RuleFile

# The level that each one is most easily confused with.
OTHER_LEVEL = {"error": "warning", "warning": "note", "note": "warning", "guess": "note"}


class Mutant(NamedTuple):
    is_grading: bool
    change: str
    file: RuleFile


def mutants_of(file):
    for is_grading, change, changed in _of_check(file):
        yield Mutant(is_grading, change, changed)
    for index, check in enumerate(file.checks):
        yield Mutant(False, f"{check.name}: removed", replace(file, checks=_spliced(file.checks, index)))
        for is_grading, change, changed in _of_check(check):
            checks = _spliced(file.checks, index, changed)
            yield Mutant(is_grading, f"{check.name}: {change}", replace(file, checks=checks))
    for name, condition in file.conditions.items():
        for term, rest in _without_each_term(condition):
            changed = replace(file, conditions=file.conditions | {name: rest})
            yield Mutant(name in _grading_conditions(file), f"{name}: without `{term}`", changed)


def _of_check(check):
    """A rule file has the keys of a check, so this mutates either."""
    for term, rest in _without_each_term(check.when):
        yield False, f"when: without `{term}`", replace(check, when=rest)
    if check.anywhere:
        yield True, "without anywhere", replace(check, anywhere=False)
    branches = check.branches
    for index, branch in enumerate(branches):
        name = f"{branch.level} when `{branch.when}`" if branch.when else branch.level
        other = replace(branch, level=OTHER_LEVEL[branch.level])
        yield True, f"{name}: made {other.level}", replace(check, level=_spliced(branches, index, other))
        if branch.when:
            yield True, f"{name}: removed", replace(check, level=_spliced(branches, index))
        for term, rest in _without_each_term(branch.when):
            shorter = replace(branch, when=rest)
            yield True, f"{branch.level}: without `{term}`", replace(check, level=_spliced(branches, index, shorter))


def _spliced(items, index, *others):
    return [*items[:index], *others, *items[index + 1 :]]


def _parsed(condition):
    return ast.parse(f"({condition or 'true'})", mode="eval")


def _without_each_term(condition):
    """Each operand of an `and` or an `or`, with the condition that is left without it."""
    tree = _parsed(condition)
    for node in [each for each in ast.walk(tree) if isinstance(each, ast.BoolOp)]:
        terms = node.values
        for index, term in enumerate(terms):
            node.values = _spliced(terms, index)
            yield ast.unparse(term), ast.unparse(tree)
        node.values = terms


def _grading_conditions(file):
    """The named conditions that a level uses, directly or through another."""
    used, pending = set(), [branch.when for check in (file, *file.checks) for branch in check.branches]
    while pending:
        names = {node.id for node in ast.walk(_parsed(pending.pop())) if isinstance(node, ast.Name)}
        pending += [file.conditions[name] for name in (names & file.conditions.keys()) - used]
        used |= names
    return used
