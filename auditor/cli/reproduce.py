"""Exits 0 while one finding stands and 1 once it is mended: the evidence that plain tools cannot give."""

import os
import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress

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
    parser.add_argument("--occurrence", type=options.positive, default=1, metavar="N", help="among equal findings")
    options.add_root(parser)
    options.add_configuration(parser)


def run(args: Namespace) -> int:
    with Collector() as collector:
        from auditor.model.errors import InputError
        from auditor.model.request import Request
        from auditor.parse.names import from_disk, parent
        from auditor.report.console import line, show

        args.select = [args.id]
        rulebook = options.rulebook_of(args)
        path = from_disk(os.path.normpath(args.path)).replace(os.sep, "/")
        subject = None if args.subject is None else from_disk(args.subject)
        gates = any("gates" in rule.tables for rule in rulebook.selected)
        folder = subject if subject and os.path.isdir(os.path.join(rulebook.root, subject)) else parent(path)
        while folder != "." and not os.path.lexists(os.path.join(rulebook.root, folder, "SKILL.md")):
            folder = parent(folder)
        # One skill is quick to read, but only the whole repository can show that a finding is gone.
        for skills in [None] if gates or folder == "." else [[folder], None]:
            with suppress(*[InputError] if skills else []):
                request = Request(
                    root=rulebook.root, skills=skills, gates=gates, config=args.config, isolated=args.isolated
                )
                audit = rulebook.judge(collector.collect(request))
                for finding in audit.findings:
                    if (finding.path, finding.occurrence) == (path, args.occurrence) and subject in (
                        None,
                        finding.subject,
                    ):
                        show(
                            [line(f"{finding.anchor} {finding.criterion} {finding.message}", overflow="keep")],
                            sys.stdout,
                        )
                        return 0
    if any(path in rule.unread or subject in rule.unread for rule in audit.rules):
        raise InputError(
            f"cannot tell whether {args.id} stands: {audit.unread.get(path) or audit.incomplete[0].reason}"
        )
    show([line(f"{args.id} does not fire at {path}")], sys.stdout)
    return 1
