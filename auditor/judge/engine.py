"""Applies one rule to the rows of the facts, and says how much of them it could see."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import asdict

from auditor.judge.conditions import Closure, UnknownError
from auditor.judge.rules import Check, Rule
from auditor.model.facts import Facts
from auditor.model.findings import PromptSize, RuleState
from auditor.model.tables import TABLES, GateRun, Growth, Row
from auditor.parse.patterns import Patterns


class Table(NamedTuple):
    rows: Sequence[Row]
    # Why there is nothing to look at, with a place for the rule's id.
    lacking: str = ""
    # The only paths or subjects that it covers, if it is bounded.
    only: list[str] | None = None


class Hit(NamedTuple):
    row: Row
    check: Check


def build_tables(facts: Facts, baseline: str | None, recorded: Sequence[PromptSize]) -> dict[str, Table]:
    """`baseline` is the baseline's path if it exists, and `recorded` the prompts' sizes in it."""
    if facts.untouched:
        return dict.fromkeys(TABLES, Table([], "nothing was touched", []))
    no_skill = "" if facts.skills or facts.symlinks else "no skill was audited"
    tables = {name: Table(getattr(facts, name, None) or [], no_skill) for name in TABLES}
    surfaces = [surface.path for surface in facts.surfaces]
    no_surface = "" if surfaces else "no registration surface is configured or detected"
    tables["registrations"] = Table(facts.registrations, no_surface or no_skill, surfaces)
    tables["listings"] = Table(facts.listings, "" if surfaces or facts.manifests else "no manifest or surface")
    no_prompt = "" if facts.prompts else "no root prompt"
    tables["prompts"] = Table(facts.prompts, no_prompt)
    sizes = {size.path: size for size in recorded}
    growth = [
        Growth(**asdict(prompt), baseline=baseline, baseline_lines=size.lines, baseline_bytes=size.bytes)
        for prompt in facts.prompts
        if baseline and (size := next((sizes[path] for path in (prompt.path, *prompt.aliases) if path in sizes), None))
    ]
    no_record = "" if growth else "the baseline records no such root prompt"
    lacking = no_prompt or no_record if baseline else "no baseline — {id} not executed"
    tables["growth"] = Table(growth, lacking, [row.path for row in growth])
    no_gate = "gate facts not collected" if facts.gates is None else "" if facts.gates else "no gates configured"
    gates = facts.gates or []
    tables["gates"] = Table(gates, no_gate and no_gate + " — {id} not executed", [gate.name for gate in gates])
    return tables


def apply_rule(
    rule: Rule, rules: Mapping[str, Rule], tables: Mapping[str, Table], facts: Facts
) -> tuple[list[Hit], RuleState]:
    excluded = Patterns(rule.exclude)
    reasons = {each.path: each.reason for each in facts.unread}
    unread = {each.path: f"{each.path}: {each.reason}" for each in facts.unread if set(each.tables) & set(rule.tables)}
    hits = []
    for table in rule.tables:
        checks = [check for check in rule.checks if check.table == table]
        rivals = [check.when for id in rule.file.yields_to for check in rules[id].checks if check.table == table]
        for row in _candidates(tables[table].rows, checks[0].shared):
            try:
                for check in checks:
                    if check.when(row):
                        if not (excluded and is_excluded(excluded, row.path, row.folder)) and not (
                            rivals and any(when(row) for when in rivals)
                        ):
                            hits.append(Hit(row, check))
                        break
            except UnknownError as error:
                if isinstance(row, GateRun):
                    unread[row.name] = f"gate {row.name} {row.outcome}"
                elif not is_excluded(excluded, row.path, row.folder):
                    unread[row.path] = f"{row.path}: {reasons.get(row.path) or f'`{error}` cannot be told'}"
    unread = {path: reason for path, reason in sorted(unread.items()) if not excluded.covers(path)}
    used = [tables[table] for table in rule.tables]
    state = RuleState(id=rule.id, state="fired" if hits else "clean", title=rule.file.title, exclude=rule.exclude)
    if all(table.only is not None for table in used):
        state.only = [each for table in used for each in table.only or ()]
    if unread and not facts.untouched:
        state.state, state.unread = "incomplete", list(unread)
        state.reason = next(iter(unread.values())) + (f" (and {len(unread) - 1} more)" if len(unread) > 1 else "")
    elif not hits and all(table.lacking for table in used):
        state.state, state.reason = "not_executed", used[0].lacking.format(id=rule.id)
    return hits, state


def _candidates(rows: Sequence[Row], shared: Closure | None) -> Sequence[Row]:
    with suppress(UnknownError):
        return list(filter(shared, rows)) if shared else rows
    return rows


def is_excluded(patterns: Patterns, path: str, folder: str | None) -> bool:
    """A finding goes with its skill, even when it is anchored elsewhere."""
    return patterns.covers(path) or (folder is not None and patterns.covers(f"{folder}/SKILL.md"))
