"""The outputs of an audit, which `judge` and `audit` share."""

import sys
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from auditor.cli import options

if TYPE_CHECKING:
    from auditor.model.facts import Facts
    from auditor.pipeline.rulebook import Rulebook


def add_outputs(parser: ArgumentParser) -> None:
    formats = {
        "json": "findings.json",
        "report": "the Markdown report",
        "sarif": "SARIF 2.1.0",
        "html": "one HTML page",
    }
    for name, what in formats.items():
        parser.add_argument(f"--{name}", metavar="FILE", help=f"write {what}; - is standard output")
    options.add_selection(parser)
    parser.add_argument("--new-only", action="store_true", help="do not count findings that the baseline knows")
    options.add_force(parser)
    options.add_volume(parser)
    options.add_result(parser)


def paths_of(args: Namespace) -> list[str | None]:
    return [args.json, args.report, args.sarif, args.html, getattr(args, "out", None)]


def deliver(args: Namespace, rulebook: "Rulebook", facts: "Facts", shown_root: str) -> int:
    """Judges, writes what was asked for, and prints the summary."""
    from auditor.parse.data import pretty_json
    from auditor.report.console import show
    from auditor.report.terminal import render_terminal, render_verdict
    from auditor.system.outputs import write_outputs

    audit = rulebook.judge(facts, new_only=args.new_only)
    outputs: dict[str, str | bytes] = {}
    if args.json:
        outputs[args.json] = pretty_json(audit)
    if args.report:
        from auditor.report.markdown import render_report

        outputs[args.report] = render_report(audit)
    if args.sarif:
        from auditor.report.sarif import render_sarif

        outputs[args.sarif] = render_sarif(audit, rulebook.selected)
    if args.html:
        from auditor.report.page import render_page

        outputs[args.html] = render_page(audit)
    if getattr(args, "out", None):
        outputs[args.out] = pretty_json(facts)
    if args.result_dir:
        from auditor.evaluate.audit_result import audit_result
        from auditor.evaluate.results import result_output

        partial = bool(facts.narrowed_by or args.select or args.ignore)
        result = audit_result(audit, args.phase, isolated=facts.isolated, partial=partial)
        outputs |= result_output(args.result_dir, result)
    write_outputs(outputs)
    configured = facts.config_file is not None or facts.isolated
    lines = (
        [render_verdict(audit)]
        if args.quiet
        else render_terminal(audit, shown_root, verbose=args.verbose, configured=configured)
    )
    show(lines, sys.stderr if "-" in outputs else sys.stdout)
    if audit.exit_code == 2:
        from auditor.model.errors import InputError

        raise InputError(f"{', '.join(rule.id for rule in audit.incomplete)} incomplete: {audit.incomplete[0].reason}")
    return audit.exit_code
