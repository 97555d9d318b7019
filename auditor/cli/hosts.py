"""Shows whether each install command works and what it gives, and then what each agent host does with each skill.

No host is started: their behaviour was measured, and ships as data. It exits 0 whatever they do; `auditor check` fails.
"""

from argparse import ArgumentParser, Namespace

from auditor.cli import options
from auditor.model.errors import InputError
from auditor.pipeline.collector import Collector

EXAMPLES = (
    "auditor hosts",
    "auditor hosts skills/pdf",
    "auditor hosts --hosts claude,codex",
    "auditor hosts --json -",
)


def configure(parser: ArgumentParser) -> None:
    options.add_paths(parser)
    options.add_names(parser, "--hosts", "only these hosts")
    options.add_view(parser, "show every route, and every skill that does not load everywhere")
    options.add_configuration(parser)
    options.add_jobs(parser)


def run(args: Namespace) -> int:
    with Collector() as collector:
        from msgspec.structs import replace

        from auditor.judge.context import Context
        from auditor.judge.loading.states import host_table
        from auditor.parse.configuration import load_settings, repository_root
        from auditor.parse.data import pretty_json
        from auditor.pipeline.roots import for_paths
        from auditor.report.console import deliver
        from auditor.report.hosts import hosts_json, render_hosts
        from auditor.system.outputs import check_outputs

        check_outputs([args.json], force=args.force)
        request = for_paths(
            replace(options.request_of(args), gates=False, house_rules=False), args.paths, args.repo_root
        )
        root = repository_root(request.root)
        config = load_settings(root, request.config, isolated=request.isolated).config
        facts = collector.collect(request)
    table = host_table(Context(facts, config, replace(request, root=root)))
    if not facts.skills and not table.routes:
        raise InputError(f"no skills found in {', '.join(args.paths) or root}: a skill is a folder with a SKILL.md")
    table = table.only(args.hosts) if args.hosts else table
    folders = [skill.folder or "." for skill in facts.skills]
    lines = render_hosts(table, folders, facts.left_out, verbose=args.verbose)
    deliver(lines, {args.json: lambda: pretty_json(hosts_json(table, folders))})
    for folder, states in table.exceptions.items():
        if unknown := next((each for each in states.values() if each.state == "unknown"), None):
            raise InputError(f"{folder}: {unknown.reason}")
    return 0
