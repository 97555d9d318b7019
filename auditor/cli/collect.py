"""Writes facts.json: what is in a repository, with no judgement."""

from argparse import ArgumentParser, Namespace

from msgspec.structs import replace

from auditor.cli import options
from auditor.cli.consent import require_consent, with_consent
from auditor.judge.powers import WANTED as POWERS
from auditor.judge.rules import Rule, load_rules, select_rules
from auditor.model.errors import InputError
from auditor.model.request import Request
from auditor.model.tables.review import PARTS
from auditor.model.tables.sizes import SIZES
from auditor.parse.configuration import Settings, load_settings, repository_root
from auditor.parse.data import pretty_json
from auditor.pipeline.collector import Collector
from auditor.system.outputs import check_outputs, write_outputs
from auditor.system.snapshot import take_snapshot

EXAMPLES = (
    "auditor collect --gates --out /tmp/facts.json",
    "auditor collect --no-gates --skills pdf,docx --out /tmp/facts.json",
)


def configure(parser: ArgumentParser) -> None:
    options.add_root(parser)
    parser.add_argument("--out", default="-", metavar="FILE", help="where to write (default: standard output)")
    options.add_scope(parser)
    options.add_configuration(parser)
    options.add_selection(parser)
    options.add_force(parser)


def run(args: Namespace) -> int:
    with Collector() as collector:
        check_outputs([args.out], force=args.force)
        request = options.request_of(args)
        root = repository_root(request.root)
        settings = load_settings(root, request.config, isolated=request.isolated)
        selected, built_in = _rules(root, settings, request)
        reads = {part for rule in (*selected, *built_in) for part in rule.reads}
        request = replace(request, wanted=sorted(reads.union(SIZES, POWERS, PARTS)))
        facts = collector.collect(with_consent(request, settings.config.gates, selected))
    facts.files_digest = take_snapshot(request.root).digest
    write_outputs({args.out: pretty_json(facts.as_json())})
    require_consent(facts)
    return 0


def _rules(root: str, settings: Settings, request: Request) -> tuple[list[Rule], list[Rule]]:
    """The rules that `judge` would run, and the built-in ones. A faulty rule is for `judge` to report."""
    try:
        rules = load_rules(root, settings)
        selected = select_rules(rules, settings, request)
    except InputError:
        rules = load_rules(root, load_settings(root, isolated=True))
        selected = list(rules.values())
    return selected, [rule for rule in rules.values() if rule.builtin]
