"""Audits a repository: a collector process gathers the facts, and this one judges them."""

from argparse import ArgumentParser, Namespace

from auditor.cli import audit_outputs, options
from auditor.pipeline.collector import Collector

EXAMPLES = (
    "auditor audit --report /tmp/report.md",
    "auditor audit --no-gates --skills pdf,docx",
    "auditor audit --no-gates --since main --new-only",
    "auditor audit --isolated --select L path/to/clone",
)


def configure(parser: ArgumentParser) -> None:
    options.add_root(parser, positional=True)
    options.add_scope(parser)
    options.add_configuration(parser)
    parser.add_argument("--out", metavar="FILE", help="also keep facts.json")
    audit_outputs.add_outputs(parser)


def run(args: Namespace) -> int:
    with Collector() as collector:
        from auditor.system.outputs import check_outputs

        options.check_result(args)
        check_outputs(audit_outputs.paths_of(args), force=args.force)
        rulebook = options.rulebook_of(args)
        facts = collector.collect(options.request_of(args))
    return audit_outputs.deliver(args, rulebook, facts, options.root_of(args))
