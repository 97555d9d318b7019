"""Mutates the built-in rule files, and counts the mutants that some example of the rule fails on.

Usage: run.py [ID_OR_PREFIX...]. It lists the survivors, and exits 1 if too few of the grading mutants are killed.
"""

import os
import sys
import tempfile
from collections import Counter
from contextlib import suppress

from mutants import mutants_of

from auditor.collect.repository import collect
from auditor.judge.rules import examples_of, load_rules, matching
from auditor.model.errors import InputError
from auditor.parse.configuration import load_settings
from auditor.pipeline.example_files import UnstorableNameError
from auditor.pipeline.examples import collect_example, fault_of, judge_example, rules_to_run

LEAST_PERCENT_OF_GRADING = 90


def collected(rules, rule, scratch):
    """Each example with its facts. No mutant reads a table that its rule does not, so these serve them all."""
    for example in examples_of(rule):
        root = os.path.realpath(tempfile.mkdtemp(dir=scratch))
        with suppress(UnstorableNameError):
            yield example, collect_example(collect, rules_to_run(rules, rule, example), example, root)


def first_fault(rules, rule, examples):
    """Raises InputError if the rule does not load."""
    compiled = {}
    for example, context in examples:
        setting = example.command, str(example.params)
        if setting not in compiled:
            compiled[setting] = rules_to_run(rules, rule, example)
        if fault := fault_of(example, judge_example(context, compiled[setting])):
            return fault
    return ""


def outcomes(rules, rule):
    """Each mutant that loads, and whether it is killed."""
    with tempfile.TemporaryDirectory() as scratch:
        examples = list(collected(rules, rule, scratch))
        if fault := first_fault(rules, rule, examples):
            sys.exit(f"an example of {rule.id} fails with no mutation: {fault}")
        for mutant in mutants_of(rule.file):
            try:
                yield mutant, bool(first_fault(rules, rule._replace(file=mutant.file), examples))
            except InputError:
                continue


def main(words):
    rules = load_rules(".", load_settings(".", isolated=True))
    made, killed = Counter(), Counter()
    for id in sorted(matching(words, rules, "the arguments") or rules):
        for mutant, is_killed in outcomes(rules, rules[id]):
            kinds = ["all", "grading"] if mutant.is_grading else ["all"]
            made.update(kinds)
            killed.update(kinds if is_killed else [])
            if not is_killed:
                print(f"survives: {id} {mutant.change}" + (" (grading)" if mutant.is_grading else ""))
    for kind, count in made.items():
        print(f"{kind}: {killed[kind]} of {count} mutants killed, {100 * killed[kind] / count:.1f}%")
    return int(100 * killed["grading"] < LEAST_PERCENT_OF_GRADING * made["grading"])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
