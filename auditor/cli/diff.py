"""Shows what grew, and what got better or worse. Each side is a findings file, a baseline or a git revision.

Exits 1 for a new or worse error. Gates run only with consent, on the working tree, and not against a revision.
"""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING

from auditor.cli import options
from auditor.model.errors import InputError
from auditor.pipeline.collector import Collector

if TYPE_CHECKING:
    from auditor.pipeline.rulebook import Rulebook
    from auditor.track.sides import Side

EXAMPLES = (
    "auditor diff",
    "auditor diff main",
    "auditor diff v1.0 HEAD --report /tmp/changes.md",
    "auditor diff a.json b.json",
)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("old", nargs="?", metavar="OLD", help="default: the baseline")
    parser.add_argument("new", nargs="?", metavar="NEW", help="default: the working tree")
    options.add_root(parser)
    parser.add_argument("--json", metavar="FILE", help="write the changes as JSON; - is standard output")
    parser.add_argument("--report", metavar="FILE", help="write them as Markdown")
    parser.add_argument(
        "--require-complete", action="store_true", help="exit 2 if the comparison is incomplete and nothing gives 1"
    )
    options.add_scope(parser)
    options.add_selection(parser)
    options.add_configuration(parser)
    options.add_force(parser)
    options.add_volume(parser)


def run(args: Namespace) -> int:
    with Collector() as collector:
        from msgspec.structs import replace

        from auditor.cli.consent import require_consent
        from auditor.model.tables.sizes import SIZES
        from auditor.parse.data import pretty_json
        from auditor.pipeline.rulebook import Rulebook
        from auditor.report.changes import render_changes, render_changes_report
        from auditor.report.console import deliver
        from auditor.system.outputs import check_outputs
        from auditor.track.diff import compare

        check_outputs([args.json, args.report], force=args.force, inputs=filter(None, [args.old, args.new]))
        rulebook = Rulebook(replace(options.request_of(args), comparing=True, wanted=[*SIZES]))
        old, new = _sides(args, collector, rulebook)
    diff = compare(old, new)
    titles = {rule.id: rule.file.title for rule in rulebook.rules.values()}
    outputs: dict[str | None, Callable[[], str | bytes]]
    outputs = {args.json: lambda: pretty_json(diff), args.report: lambda: render_changes_report(diff, titles)}
    sides = f"{args.old or 'baseline'} → {args.new or 'working tree'}"
    lines = render_changes(diff, titles, sides, options.notes_of(args), verbose=args.verbose)
    deliver(lines[-1:] if args.quiet else lines, outputs)
    if not diff.regressions:
        require_consent(new.facts)
    if args.require_complete and not diff.regressions and not diff.is_complete:
        reasons = [*diff.incomplete.values(), *(f"{path}: {why}" for path, why in diff.unchecked.items())]
        raise InputError(f"the comparison is incomplete: {reasons[0]}")
    return int(bool(diff.regressions))


def _sides(args: Namespace, collector: Collector, rulebook: "Rulebook") -> tuple["Side", "Side"]:
    from msgspec.structs import replace

    from auditor.cli.consent import with_consent
    from auditor.pipeline.revisions import audit_revisions
    from auditor.pipeline.rulebook import paths_under
    from auditor.system import git
    from auditor.track.sides import audit_side, baseline_side
    from auditor.track.store import load_side

    if args.new and (args.skills or args.since):
        raise InputError("--skills and --since narrow the working tree; leave NEW out")
    names = [name for name in (args.old, args.new) if name]
    sides = {name: load_side(name) for name in names if os.path.isfile(name)}
    revisions = [name for name in names if name not in sides]
    for name in revisions:
        if name.endswith(".json"):
            raise InputError(f"{name}: no such file")
    commits = [git.commit_of(rulebook.root, name) for name in revisions]
    if args.old in sides:
        rulebook.compare_releases_with(sides[args.old].releases)
    audits = audit_revisions(collector, rulebook, commits, against_first=args.old in revisions)
    sides |= zip(revisions, audits, strict=True)
    if args.old:
        old = sides[args.old]
    elif rulebook.stored:
        old = baseline_side(rulebook.stored.baseline)
    else:
        raise InputError(f"there is no {rulebook.config.baseline}; run `auditor baseline update`, or name OLD")
    if args.new:
        return old, sides[args.new]
    gates, base = rulebook.request.gates and not revisions, commits[0] if commits else None
    request = replace(rulebook.request, gates=gates, base=base)
    facts = collector.collect(with_consent(request, rulebook.config.gates, rulebook.selected))
    return old, audit_side(rulebook.judge(facts, old.facts), paths_under(rulebook.root), facts)
