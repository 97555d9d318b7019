"""Shows what each agent host would list if it were started in a folder: which copy wins, what is off, and what is lost.
Also what is out of date, and what to turn off when the listing is over its budget.

No host is started and nothing is written. It exits 0, or 2 if something could not be read.
"""

from argparse import ArgumentParser, Namespace

from auditor.cli import options
from auditor.model.errors import InputError
from auditor.pipeline.collector import Collector

EXAMPLES = (
    "auditor installed",
    "auditor installed path/to/project --hosts claude --window 200000",
    "auditor installed --skills pdf,docx",
    "auditor installed --json -",
)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", metavar="DIR", help="where the host starts (default: the current folder)")
    parser.add_argument("--home", metavar="DIR", help="the home folder (default: yours)")
    options.add_names(parser, "--hosts", "only these hosts")
    options.add_names(parser, "--skills", "only these skills: where each copy is, which wins, and why")
    parser.add_argument(
        "--window",
        type=options.positive,
        metavar="TOKENS",
        help="the size of the model's context window (default: that of each host's own model)",
    )
    options.add_view(parser, "list every path")


def run(args: Namespace) -> int:
    with Collector() as collector:
        from auditor.parse.data import pretty_json
        from auditor.pipeline.installed import installed, only_skills
        from auditor.report.console import deliver
        from auditor.report.installed import render_installed
        from auditor.system.outputs import check_outputs

        check_outputs([args.json], force=args.force)
        found = installed(collector, args.folder or ".", args.home, args.hosts, args.window)
    if args.skills:
        found = only_skills(found, args.skills)
    lines = render_installed(found, verbose=args.verbose, is_narrowed=bool(args.skills))
    deliver(lines, {args.json: lambda: pretty_json(found)})
    if found.unread:
        raise InputError(*(f"{path}: {reason}" for path, reason in found.unread.items()))
    return 0
