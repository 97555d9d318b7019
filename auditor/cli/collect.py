"""Writes facts.json: what is in a repository, with no judgement."""

from argparse import ArgumentParser, Namespace

from auditor.cli import options
from auditor.collect.repository import collect
from auditor.parse.data import pretty_json
from auditor.system.outputs import check_outputs, write_outputs

EXAMPLES = (
    "auditor collect --out /tmp/facts.json",
    "auditor collect --no-gates --skills pdf,docx --out /tmp/facts.json",
)


def configure(parser: ArgumentParser) -> None:
    options.add_root(parser)
    parser.add_argument("--out", default="-", metavar="FILE", help="where to write (default: standard output)")
    options.add_scope(parser)
    options.add_configuration(parser)
    options.add_force(parser)


def run(args: Namespace) -> int:
    check_outputs([args.out], force=args.force)
    write_outputs({args.out: pretty_json(collect(options.request_of(args)))})
    return 0
