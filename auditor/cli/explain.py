"""Shows why a rule exists, how to mend its findings, its source, its parameters and its examples."""

import sys
from argparse import ArgumentParser, Namespace

from auditor.cli import options
from auditor.model.errors import InputError, suggest
from auditor.pipeline.rulebook import Rulebook
from auditor.report.console import show
from auditor.report.rule_pages import explain

EXAMPLES = ("auditor explain L-11",)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a rule, as `auditor rules` lists it")
    options.add_root(parser)
    options.add_configuration(parser)


def run(args: Namespace) -> int:
    rules = {id.upper(): rule for id, rule in Rulebook(options.request_of(args)).rules.items()}
    if args.id.upper() not in rules:
        raise InputError(f"no rule {args.id!r}{suggest(args.id, rules) or '; see `auditor rules`'}")
    show(explain(rules[args.id.upper()]), sys.stdout)
    return 0
