"""Applies one rule again, to confirm a finding that plain tools such as grep cannot.

Exits 0 if the finding is still there, 1 if it is gone, and 2 if it cannot tell.
"""

import os
import sys
from argparse import ArgumentParser, Namespace

from auditor.cli import options
from auditor.pipeline.collector import Collector

EXAMPLES = (
    "auditor reproduce L-14 skills/pdf/scripts/fill.py",
    "auditor reproduce L-16 skills/pdf/fill.py --subject=lxml",
)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="the rule")
    parser.add_argument("path", metavar="PATH", help="the finding's file, from the root")
    parser.add_argument("--subject", help="the finding's subject, such as a link or a module (default: any)")
    parser.add_argument(
        "--occurrence",
        type=options.positive,
        default=1,
        metavar="N",
        help="which of several equal findings (default: the first)",
    )
    parser.add_argument("--since", metavar="REV", help="look among the findings of `audit --since REV`")
    options.add_root(parser)
    options.add_configuration(parser)
    options.add_hosts(parser)
    options.add_gates(parser, runs_them=True)


def run(args: Namespace) -> int:
    with Collector() as collector:
        from msgspec.structs import replace

        from auditor.cli.consent import with_consent
        from auditor.parse.names import from_disk
        from auditor.pipeline.reproduction import Claim, reproduce, reproduce_in_change
        from auditor.pipeline.rulebook import Rulebook
        from auditor.report.console import line, show

        path = from_disk(os.path.normpath(args.path)).replace(os.sep, "/")
        claim = Claim(args.id, path, None if args.subject is None else from_disk(args.subject), args.occurrence)
        request = replace(options.request_of(args), progress=False)
        if args.since:
            finding = reproduce_in_change(collector, request, claim)
        else:
            rulebook = Rulebook(replace(request, select=[claim.rule]))
            rulebook.request = with_consent(rulebook.request, rulebook.config.gates, rulebook.selected)
            finding = reproduce(collector, rulebook, claim)
    text = (
        f"{finding.anchor} {finding.criterion} {finding.message}" if finding else f"{args.id} does not fire at {path}"
    )
    show([line(text, overflow="keep")], sys.stdout)
    return int(finding is None)
