"""Runs a rule's examples through the real collector, and compares the findings with those that they state."""

import os
import tempfile
from collections.abc import Callable, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from auditor.judge.audit import apply_rules, prove_and_quote
from auditor.judge.context import Context
from auditor.judge.engine import Hit, Outcome
from auditor.judge.grade import chosen_branch
from auditor.judge.rules import Rule, as_in_check, compile_rule, override_errors
from auditor.model.errors import InputError, NoConsentError
from auditor.model.facts import Facts
from auditor.model.findings import Finding
from auditor.model.request import Request
from auditor.model.rule import Example, ExpectedFinding
from auditor.model.tables.gates import GateRun
from auditor.parse.configuration import load_settings
from auditor.pipeline.example_files import lay_out
from auditor.track.store import load_baseline

Collect = Callable[[Request], Facts]


class Trial(NamedTuple):
    """What a rule makes of one example. There is one finding for each hit, in the same order."""

    outcome: Outcome
    findings: list[Finding]


def try_example(collect: Collect, rules: Mapping[str, Rule], rule: Rule, example: Example) -> tuple[str, list[Hit]]:
    """Why the example fails, or nothing if it holds, and the hits that it reaches."""
    with tempfile.TemporaryDirectory(prefix="auditor-") as scratch:
        try:
            running = rules_to_run(rules, rule, example)
            context = collect_example(collect, running, example, os.path.realpath(scratch))
            trial = judge_example(context, running)
            prove_and_quote(context, trial.findings, running)
        except NoConsentError:
            raise
        except (InputError, OSError) as error:
            return str(error), []
    return fault_of(example, trial), trial.outcome.hits


def rules_to_run(rules: Mapping[str, Rule], rule: Rule, example: Example) -> list[Rule]:
    """The rule and then those that it yields to, as their files have them, whatever the configuration changes."""
    running = [_as_written(rule, example.params), *(_as_written(rules[id], {}) for id in rule.file.rivals)]
    if example.command == "check":
        return [as_in_check(each) for each in running if each.id == rule.id or not each.file.house]
    return running


def _as_written(rule: Rule, params: dict[str, object]) -> Rule:
    errors = list(override_errors(rule.file, params))
    compiled = compile_rule(rule.file, {} if errors else params, errors, builtin=rule.builtin)
    if errors:
        raise InputError(*errors)
    return compiled


def collect_example(collect: Collect, running: list[Rule], example: Example, root: str) -> Context:
    """Lays the example out in `root`, an empty folder, and collects what the rules read."""
    lay_out(example, root)
    wanted = sorted({part for each in running for part in each.reads})
    request = Request(
        root=root,
        gates=GateRun.table in wanted,
        consent=running[0].builtin,
        wanted=wanted,
        house_rules=bool(example.never_added),
    )
    config = load_settings(root).config
    stored = load_baseline(root, config.baseline)
    facts, earlier = _both_sides(collect, request, example) if example.earlier else (collect(request), None)
    return Context(facts, config, request, stored and stored.baseline, earlier)


def _both_sides(collect: Collect, request: Request, example: Example) -> tuple[Facts, Facts]:
    with tempfile.TemporaryDirectory(prefix="auditor-") as scratch:
        lay_out(Example(files=example.earlier), folder := os.path.realpath(scratch))
        return collect(replace(request, base_folder=folder)), collect(replace(request, root=folder))


def judge_example(context: Context, running: list[Rule]) -> Trial:
    """The example's own configuration can turn off a rule that this one yields to."""
    rule, *rivals = running
    outcomes, findings = apply_rules(
        context, [rule, *(each for each in rivals if each.id not in context.config.ignore)]
    )
    return Trial(outcomes[0], [finding for finding in findings if finding.criterion == rule.id])


def fault_of(example: Example, trial: Trial) -> str:
    state = trial.outcome.state
    if example.findings:
        return _difference(example.findings, stated_findings(trial))
    if example.fires:
        return "" if trial.findings else f"should fire, but is {state.state}"
    if trial.findings:
        return f"should not fire, but found: {trial.findings[0].observed}"
    return f"proves nothing: {state.reason}" if state.state == "incomplete" else ""


def stated_findings(trial: Trial) -> list[ExpectedFinding]:
    """The findings as an example would state them."""
    return [
        ExpectedFinding(
            level="guess" if chosen_branch(hit).level == "guess" else finding.level,
            place=f"{finding.path}:{finding.line}" if finding.line else finding.path,
            message=finding.message,
        )
        for hit, finding in zip(trial.outcome.hits, trial.findings, strict=True)
    ]


def _difference(expected: list[ExpectedFinding], given: list[ExpectedFinding]) -> str:
    unmatched = list(given)
    for stated in sorted(expected, key=lambda each: -len(each.message)):
        alike = (each for each in unmatched if (each.level, each.place) == (stated.level, stated.place))
        match = next((each for each in alike if stated.message in each.message), None)
        if match is None:
            return f"should give {stated}, but gives {'; '.join(map(str, given)) or 'nothing'}"
        unmatched.remove(match)
    return f"also gives {unmatched[0]}" if unmatched else ""
