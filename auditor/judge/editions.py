"""The edition of the built-in rules that first gave a finding."""

from contextlib import suppress
from functools import cache

from auditor.judge.conditions import Closure, Scope, UnknownError
from auditor.judge.engine import Hit
from auditor.judge.rules import Rule
from auditor.parse.knowledge import load_knowledge


def edition_of(rule: Rule, hit: Hit) -> int:
    row, check = hit
    since = max(check.since if rule.builtin else 1, row.since)
    with suppress(UnknownError):
        if since == 1 and _came_second(rule.id if rule.builtin else "users", check.table)(row):
            return 2
    return since


@cache
def _came_second(rule: str, table: str) -> Closure:
    condition = load_knowledge("knowledge/first-edition").get(rule, {}).get(table, "false")
    return Scope(table, {}).expression(condition, "boolean")
