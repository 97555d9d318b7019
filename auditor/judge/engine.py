"""Applies one rule to the rows of its tables, and says how much of them it could see."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import NamedTuple

from auditor.judge.checks import Check
from auditor.judge.conditions import Closure, UnknownError
from auditor.judge.joins import Tables
from auditor.judge.rules import Rule
from auditor.model.findings import RuleState
from auditor.model.tables import Coverage, Row
from auditor.parse.patterns import Patterns


class Hit(NamedTuple):
    row: Row
    check: Check


class Outcome(NamedTuple):
    rule: Rule
    hits: list[Hit]
    # What could not be read, and a sentence for each.
    unread: dict[str, str]
    # Of each table that the rule ran on.
    coverage: list[Coverage]
    # Why some or all of its checks did not run.
    skipped: str = ""
    lacks: Sequence[str] = ()

    @property
    def state(self) -> RuleState:
        rule, bounds = self.rule, [each.only for each in self.coverage]
        state = RuleState(id=rule.id, state="fired" if self.hits else "clean", title=rule.file.title)
        state.exclude, state.allow, state.reason = rule.exclude, rule.allow, self.skipped or None
        state.lacks, state.never_fires = list(self.lacks), bool(self.skipped) and not self.lacks
        if None not in bounds:
            state.only = list(dict.fromkeys(each for bound in bounds for each in bound or ()))
        if self.unread:
            more = f" (and {len(self.unread) - 1} more)" if len(self.unread) > 1 else ""
            state.state, state.unread = "incomplete", list(self.unread)
            state.reason = self.unread[state.unread[0]] + more
        elif not self.hits and all(each.lacking for each in self.coverage):
            state.state, state.reason = "not_executed", self.skipped or self.coverage[0].lacking.format(id=rule.id)
        elif not self.hits and self.skipped:
            state.state = "not_executed"
        return state


def apply_rule(rule: Rule, running: Mapping[str, Rule], tables: Tables) -> Outcome:
    """A rule yields only to those that are `running`, or the defect would go unreported."""
    facts = tables.context.facts
    if not rule.builtin:  # examples show that a built-in check fires, which saves this search at every start
        from auditor.judge.never_fires import why_it_never_fires

        if reason := why_it_never_fires(rule.file, rule.params):
            return Outcome(rule, [], {}, [], reason)
    lacked = {part for part in rule.reads if facts.lacks(part)}
    checks = [check for check in rule.checks if lacked.isdisjoint(check.reads)]
    names = list(dict.fromkeys(check.table for check in checks))
    read = {*names, *(part for check in checks for part in check.reads)}
    search = _Search(rule, {each.path: each.reason for each in facts.unread})
    search.unread |= {each.path: f"{each.path}: {each.reason}" for each in facts.unread if read & set(each.tables)}
    rivals = [_Search(running[id], {}) for id in rule.file.yields_to if id in running]
    hits = [
        hit
        for name in names
        for hit in search.hits(tables[name][0], [check for check in checks if check.table == name])
        if not any(rival.claims(hit) for rival in rivals)
    ]
    unread = {path: reason for path, reason in sorted(search.unread.items()) if not search.excluded.covers(path)}
    skipped = f"the facts lack {', '.join(sorted(lacked))}; collect them again" if lacked else ""
    return Outcome(
        rule, list(_first_of_each(hits)), unread, [tables[name][1] for name in names], skipped, sorted(lacked)
    )


class _Search:
    def __init__(self, rule: Rule, reasons: Mapping[str, str]) -> None:
        self._rule = rule
        self._reasons = reasons
        self._allow = rule.allow
        self.excluded = Patterns(rule.exclude)
        self.unread: dict[str, str] = {}

    def hits(self, rows: Sequence[Row], checks: Sequence[Check]) -> Iterator[Hit]:
        """For each row, the first check that holds."""
        for row in _candidates(rows, checks[0].shared) if rows else ():
            try:
                for check in checks:
                    if check.when(row):
                        if not self._leaves_alone(row):
                            yield Hit(row, check)
                        break
            except UnknownError as error:
                if not self._leaves_alone(row):
                    reason = self._reasons.get(row.path) or f"`{error}` cannot be told"
                    what, why = row.gap() or (row.path, f"{row.path}: {reason}")
                    self.unread[what] = why

    def claims(self, hit: Hit) -> bool:
        checks = [check for check in self._rule.checks if check.table == hit.check.table]
        return bool(checks) and any(self.hits([hit.row], checks))

    def _leaves_alone(self, row: Row) -> bool:
        if self._allow and is_allowed(self._allow, row.subject):
            return True
        return bool(self.excluded) and is_excluded(self.excluded, row.path, row.folder)


def _candidates(rows: Sequence[Row], shared: Closure | None) -> Sequence[Row]:
    with suppress(UnknownError):
        return list(filter(shared, rows)) if shared else rows
    return rows


def _first_of_each(hits: Iterable[Hit]) -> Iterator[Hit]:
    seen = set()
    for hit in hits:
        key = tuple(str(getattr(hit.row, name)) for name in hit.check.once_per)
        if not key or key not in seen:
            seen.add(key)
            yield hit


def is_excluded(patterns: Patterns, path: str, folder: str | None) -> bool:
    """A finding goes with its skill, even when it is anchored elsewhere."""
    return patterns.covers(path) or (folder is not None and patterns.covers(f"{folder}/SKILL.md"))


def is_allowed(globs: Iterable[str], subject: str) -> bool:
    return any(fnmatchcase(subject, glob) or fnmatchcase(subject.removeprefix("./"), glob) for glob in globs)
