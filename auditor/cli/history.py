"""Audits a sample of commits by today's rules, and shows how findings and sizes changed.

For each rule, it also counts the findings that appeared, were fixed or were dismissed.
"""

from argparse import ArgumentParser, Namespace

from msgspec.structs import replace

from auditor.cli import options
from auditor.judge.cost import cost_of
from auditor.model.errors import InputError
from auditor.model.tables.sizes import COUNTED
from auditor.parse.data import pretty_json
from auditor.pipeline.collector import Collector
from auditor.pipeline.revisions import audit_revisions
from auditor.pipeline.rulebook import Rulebook
from auditor.report.chart import render_chart
from auditor.report.console import deliver
from auditor.report.history import render_history
from auditor.system.outputs import check_outputs
from auditor.system.progress import with_progress
from auditor.track.commits import sample_commits
from auditor.track.history import summarise

EXAMPLES = (
    "auditor history",
    "auditor history --skills pdf",
    "auditor history v1.0..HEAD --points 10 --svg /tmp/history.svg",
)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("range", nargs="?", default="HEAD", metavar="RANGE", help="a revision or A..B (default: HEAD)")
    parser.add_argument(
        "--points", type=options.positive, default=30, metavar="N", help="commits to audit (default: 30)"
    )
    options.add_json(parser, "the figures as JSON")
    parser.add_argument("--svg", metavar="FILE", help="write a chart")
    options.add_names(parser, "--skills", "only these skills, by name or path")
    options.add_root(parser)
    options.add_jobs(parser)
    options.add_selection(parser)
    options.add_configuration(parser)
    options.add_force(parser)


def run(args: Namespace) -> int:
    with Collector() as collector:
        check_outputs([args.json, args.svg], force=args.force)
        rulebook = Rulebook(replace(options.request_of(args), wanted=[*COUNTED]))
        commits = sample_commits(rulebook.root, args.range, args.points)
        audits = audit_revisions(collector, rulebook, [commit.name for commit in commits])
        sides = zip(commits, with_progress(audits, len(commits), "Auditing commits"), strict=True)
        steps = ((commit, side, cost_of(rulebook.context(side.facts))) for commit, side in sides if side.facts)
        history = summarise(rulebook.root, steps, rulebook.stored.baseline if rulebook.stored else None)
    if args.skills and not any(point.skills for point in history.points):
        raise InputError(f"--skills: none of those commits has a skill called {' or '.join(map(repr, args.skills))}")
    deliver(render_history(history), {args.json: lambda: pretty_json(history), args.svg: lambda: render_chart(history)})
    return 0
