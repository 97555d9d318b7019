"""Shows what enters an agent's context, largest first: always, when a skill is used, and on demand.

It also shows files that nothing refers to, passages that stand in several places, and copies of a skill that differ.
It judges none of this, and exits 0 unless something could not be counted.
"""

from argparse import ArgumentParser, Namespace

from auditor.cli import options
from auditor.model.errors import InputError
from auditor.pipeline.collector import Collector

EXAMPLES = (
    "auditor cost",
    "auditor cost plugins/tables",
    "auditor cost -v --skills pdf",
    "auditor cost --json /tmp/cost.json",
    "auditor cost --isolated path/to/clone",
)


def configure(parser: ArgumentParser) -> None:
    options.add_root(parser, positional=True)
    options.add_names(parser, "--skills", "only these skills, by name or path")
    options.add_hosts(parser)
    options.add_view(parser, "list everything, not only the largest")
    options.add_configuration(parser)
    options.add_jobs(parser)


def run(args: Namespace) -> int:
    with Collector() as collector:
        from msgspec.structs import replace

        from auditor.judge.context import Context
        from auditor.judge.cost import WANTED, cost_of, with_contributors_of
        from auditor.parse.configuration import load_settings, repository_root
        from auditor.parse.data import pretty_json
        from auditor.pipeline.roots import for_paths
        from auditor.report.console import deliver
        from auditor.report.cost import render_cost
        from auditor.system.outputs import check_outputs

        check_outputs([args.json], force=args.force)
        request = replace(options.request_of(args), gates=False, house_rules=False, wanted=list(WANTED))
        request = for_paths(replace(request, skills=None), [args.folder] if args.folder else [], args.repo_root)
        if args.skills:
            request = replace(request, skills=args.skills, paths=None)
        root = repository_root(request.root)
        config = load_settings(root, request.config, isolated=request.isolated).config
        cost = cost_of(Context(collector.collect(request), config, replace(request, root=root)))
        if request.paths and "." not in request.paths:
            whole = replace(request, paths=None, root=root)
            cost = with_contributors_of(cost_of(Context(collector.collect(whole), config, whole)), cost)
    deliver(render_cost(cost, verbose=args.verbose), {args.json: lambda: pretty_json(cost)})
    for path, reason in cost.unread.items():
        raise InputError(f"the figures are incomplete: {path}: {reason}")
    return 0
