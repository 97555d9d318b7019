"""Lists the built-in rules and the repository's own, or tests each rule on its examples."""

import sys
from argparse import ArgumentParser, Namespace
from functools import partial

from msgspec.structs import replace

from auditor.cli import options
from auditor.cli.consent import require_consent, with_consent
from auditor.judge.never_fires import why_it_never_fires
from auditor.judge.rules import Rule, examples_of
from auditor.judge.unreached import unreached
from auditor.model.facts import Facts
from auditor.model.request import Request
from auditor.parse.configuration import load_settings
from auditor.parse.text import counted
from auditor.pipeline.collector import Collector
from auditor.pipeline.example_files import UnstorableNameError
from auditor.pipeline.examples import Collect, try_example
from auditor.pipeline.rulebook import Rulebook
from auditor.report.console import Line, Piece, line, show, table
from auditor.report.field_reference import render_field_reference
from auditor.report.rule_pages import level_range, render_checks_spec
from auditor.system.outputs import write_outputs

EXAMPLES = ("auditor rules", "auditor rules test --select X", "auditor rules --fields")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=["test"], help="run every rule's examples; exit 1 if one fails")
    pages = parser.add_mutually_exclusive_group()
    pages.add_argument("--markdown", action="store_true", help="print the rules' documentation")
    pages.add_argument("--fields", action="store_true", help="print the tables and fields that a rule can use")
    parser.add_argument("--no-examples", action="store_true", help="leave examples and conditions out of --markdown")
    parser.add_argument(
        "--gates", dest="consent", action="store_true", help="run the gates in the examples of the repository's rules"
    )
    options.add_root(parser)
    options.add_configuration(parser)
    options.add_selection(parser)


def run(args: Namespace) -> int:
    if args.fields:
        write_outputs({"-": render_field_reference()})
        return 0
    rulebook = Rulebook(options.request_of(args))
    narrowed = bool(args.select or args.ignore)
    rules = rulebook.selected if narrowed else list(rulebook.rules.values())
    if args.action == "test":
        return _test(rulebook, [rule.id for rule in rules])
    if args.markdown:
        write_outputs({"-": render_checks_spec(rules, examples=not args.no_examples)})
        return 0
    comparing = Rulebook(replace(options.request_of(args), comparing=True))
    states = {
        rule.id: state for book, state in ((comparing, "on a change"), (rulebook, "on")) for rule in book.selected
    }
    rows = [[rule.id, level_range(rule), states.get(rule.id, "off"), rule.file.title] for rule in rules]
    show(table(["Rule", "Levels", "State", "Title"], rows), sys.stdout)
    return 0


def _collect_example(collector: Collector, rulebook: Rulebook, request: Request) -> Facts:
    """An example can have gates of its own."""
    request = replace(request, consent=request.consent or rulebook.request.consent)
    facts = collector.collect(with_consent(request, load_settings(request.root).config.gates, rulebook.rules.values()))
    require_consent(facts)
    return facts


def _test(rulebook: Rulebook, ids: list[str]) -> int:
    lines: list[Line] = []
    held: list[bool] = []
    has_unfit_rule = False
    with Collector() as collector:
        collect = partial(_collect_example, collector, rulebook)
        for rule in (rulebook.rules[id] for id in ids):
            if reason := why_it_never_fires(rule.file, rule.params):
                lines.append(line(Piece(f"{rule.id} ", "bold red"), reason))
                has_unfit_rule = True
            said, results = _test_examples(collect, rulebook, rule)
            lines, held = lines + said, held + results
    total = f"{sum(held)} of {counted(len(held), 'example')} hold, in {counted(len(ids), 'rule')}"
    show([*lines, line(total)], sys.stdout)
    return int(has_unfit_rule or not all(held))


def _test_examples(collect: Collect, rulebook: Rulebook, rule: Rule) -> tuple[list[Line], list[bool]]:
    """What there is to say of a rule's examples, and whether each one that was run holds."""
    if not (examples := examples_of(rule)):
        return [line(Piece(f"{rule.id} has no examples, so it was not tested", "yellow"))], []
    lines, held, hits = [], [], []
    for number, example in enumerate(examples, 1):
        name = f"{rule.id} example {number}" + (f" ({example.title})" if example.title else "")
        try:
            fault, reached = try_example(collect, rulebook.rules, rule, example)
        except UnstorableNameError as error:
            lines.append(line(Piece(f"{name} was not run: {error}", "yellow")))
            continue
        lines += [line(Piece(f"{name} ", "bold red"), fault)] if fault else []
        held.append(not fault)
        hits += reached
    lines += [line(Piece(f"{rule.id} has no example that reaches {part}", "yellow")) for part in unreached(rule, hits)]
    return lines, held
