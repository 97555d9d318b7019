"""Shows what each agent host would list if it were started in a folder: which copy wins, what is off, and what is lost.

No host is started and nothing is written. It exits 0, or 2 if something could not be read.
"""

import sys
from argparse import ArgumentParser, Namespace

from auditor.cli import options
from auditor.model.errors import InputError
from auditor.pipeline.collector import Collector

EXAMPLES = (
    "auditor installed",
    "auditor installed path/to/project --hosts claude --window 200000",
    "auditor installed --json -",
)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", metavar="DIR", help="where the host starts (default: the current folder)")
    parser.add_argument("--home", metavar="DIR", help="the home folder (default: yours)")
    parser.add_argument("--hosts", type=options.comma_list, action="extend", metavar="A,B", help="only these hosts")
    parser.add_argument(
        "--window", type=options.positive, metavar="TOKENS", help="the model's window (default: each host's own model)"
    )
    parser.add_argument("--json", nargs="?", const="-", metavar="FILE", help="write JSON (default: standard output)")
    parser.add_argument("-v", "--verbose", action="store_true", help="list every path")
    options.add_force(parser)


def run(args: Namespace) -> int:
    options.take_json_for_input(args, paths=False)
    with Collector() as collector:
        from auditor.parse.data import pretty_json
        from auditor.pipeline.installed import installed
        from auditor.report.console import show
        from auditor.report.installed import render_installed
        from auditor.system.outputs import check_outputs, write_outputs

        check_outputs([args.json], force=args.force)
        found = installed(collector, args.folder or ".", args.home, args.hosts, args.window)
    if args.json:
        write_outputs({args.json: pretty_json(found)})
    show(render_installed(found, verbose=args.verbose), sys.stderr if args.json == "-" else sys.stdout)
    if found.unread:
        raise InputError(*(f"{path}: {reason}" for path, reason in found.unread.items()))
    return 0
