"""Shows the parts that users gain and lose, what got better or worse, and what grew.

Each side is a git revision, a findings file or a baseline; or both are folders or archives.
Exits 1 for a new or worse error, and 2 if the new side could not be read where the old one could.
Gates run only with consent, on the working tree, and not against a revision.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from auditor.cli import options
from auditor.model.errors import InputError
from auditor.pipeline.collector import Collector

EXAMPLES = (
    "auditor diff",
    "auditor diff main",
    "auditor diff v1.0 HEAD --report /tmp/changes.md",
    "auditor diff a.json b.json",
    "auditor diff pdf-1.0.zip pdf-1.1.zip",
)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("old", nargs="?", metavar="OLD", help="default: the baseline")
    parser.add_argument("new", nargs="?", metavar="NEW", help="default: the working tree")
    options.add_root(parser)
    options.add_json(parser, "the changes as JSON")
    parser.add_argument("--report", metavar="FILE", help="write them as Markdown")
    parser.add_argument(
        "--require-complete",
        action="store_true",
        help="exit 2 even if what could not be checked is the same on both sides",
    )
    options.add_scope(parser)
    options.add_selection(parser)
    options.add_configuration(parser)
    options.add_force(parser)
    options.add_volume(parser)


def run(args: Namespace) -> int:
    with Collector() as collector:
        from msgspec.structs import replace

        from auditor.cli.consent import require_consent, with_consent
        from auditor.model.tables.sizes import SIZES
        from auditor.parse.data import pretty_json
        from auditor.pipeline.comparison import compare_named
        from auditor.report.changes import render_changes, render_changes_report
        from auditor.report.console import deliver
        from auditor.system.outputs import check_outputs

        check_outputs([args.json, args.report], force=args.force, inputs=filter(None, [args.old, args.new]))
        diff, titles, facts = compare_named(
            collector,
            replace(options.request_of(args), comparing=True, wanted=[*SIZES]),
            args.old,
            args.new,
            lambda request, rulebook: with_consent(request, rulebook.config.gates, rulebook.selected),
        )
    outputs: dict[str | None, Callable[[], str | bytes]]
    outputs = {args.json: lambda: pretty_json(diff), args.report: lambda: render_changes_report(diff, titles)}
    sides = f"{args.old or 'baseline'} → {args.new or 'working tree'}"
    lines = render_changes(diff, titles, sides, options.notes_of(args), verbose=args.verbose)
    deliver(lines[-1:] if args.quiet else lines, outputs)
    if diff.regressions:
        return 1
    require_consent(facts)
    if diff.new_gaps:
        raise InputError(f"the new side has a gap that the old one lacks: {next(iter(diff.new_gaps.values()))}")
    if args.require_complete and not diff.is_complete:
        reasons = [*diff.incomplete.values(), *(f"{path}: {why}" for path, why in diff.unchecked.items())]
        raise InputError(f"the comparison is incomplete: {reasons[0]}")
    return 0
