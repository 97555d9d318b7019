"""Lists what each skill, plugin and project can make a host do: hooks, servers, commands, tools and programs.

It reads what an install would copy, whatever the repository's configuration and ignore files say. It gives no verdict.
"""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from auditor.cli import options
from auditor.model.errors import InputError
from auditor.pipeline.collector import Collector

if TYPE_CHECKING:
    from auditor.model.request import Request

EXAMPLES = (
    "auditor powers",
    "auditor powers path/to/clone",
    "auditor powers -v skills/pdf",
    "auditor powers --installed",
    "auditor powers --json -",
)


def configure(parser: ArgumentParser) -> None:
    options.add_paths(parser)
    parser.add_argument("--installed", action="store_true", help="list what hosts load here, and their own settings")
    parser.add_argument("--home", metavar="DIR", help="with --installed: the home folder (default: yours)")
    options.add_view(parser, "list everything in full, each with its line")
    options.rare(parser).add_argument(
        "--isolated", action="store_true", help="has no effect, since this command reads no configuration"
    )
    options.add_jobs(parser)


def run(args: Namespace) -> int:
    with Collector() as collector:
        from msgspec.structs import replace

        from auditor.judge.powers import WANTED, not_read, powers_of
        from auditor.pipeline.roots import for_paths
        from auditor.report.console import deliver
        from auditor.report.powers import powers_json, render_powers
        from auditor.system.outputs import check_outputs

        check_outputs([args.json], force=args.force)
        request = replace(options.request_of(args), gates=False, house_rules=False, wanted=list(WANTED))
        request = replace(request, isolated=True, every_file=True)
        if args.installed:
            return _of_this_machine(args, collector, request)
        if args.home:
            raise InputError("--home needs --installed")
        facts = collector.collect(for_paths(request, args.paths, args.repo_root))
    powers, unread = powers_of(facts) or [], not_read(facts)
    deliver(render_powers(powers, unread, verbose=args.verbose), {args.json: lambda: powers_json(powers, unread)})
    return 0


def _of_this_machine(args: Namespace, collector: Collector, request: "Request") -> int:
    """The terminal shows short paths, and JSON has whole ones."""
    from msgspec.structs import replace

    from auditor.pipeline.installed import loaded_powers, path_shortener
    from auditor.report.console import deliver
    from auditor.report.powers import powers_json, render_powers

    if len(args.paths) > 1 or args.repo_root:
        raise InputError("--installed takes one folder: the one in which the hosts start")
    start = args.paths[0] if args.paths else "."
    powers, unread = loaded_powers(collector, request, start, args.home)
    short = path_shortener(start, args.home)
    shown = [replace(power, owner=short(power.owner), path=short(power.path)) for power in powers]
    lines = render_powers(shown, list(map(short, unread)), verbose=args.verbose)
    deliver(lines, {args.json: lambda: powers_json(powers, unread)})
    return 0
