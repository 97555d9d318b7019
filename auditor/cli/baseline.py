"""Keeps the baseline.

update      records today's findings and prompt sizes as known
prune       drops what is fixed and lowers measures; never adds or raises anything
adjudicate  records the verdicts that a person wrote below a report's last heading
"""

import os
import sys
from argparse import ArgumentParser, Namespace

from msgspec.structs import replace

from auditor.cli import options
from auditor.model.baseline import Baseline
from auditor.model.errors import InputError
from auditor.parse.configuration import inside, repository_root
from auditor.parse.names import to_disk
from auditor.parse.text import counted, read_input
from auditor.pipeline.collector import Collector
from auditor.pipeline.rulebook import Rulebook, paths_under
from auditor.report.console import line, show
from auditor.report.summary import not_checked
from auditor.system.outputs import taking_turns, write_outputs
from auditor.track.adjudication import read_adjudications
from auditor.track.baseline import prune, recorded_prompts, update
from auditor.track.sides import audit_side
from auditor.track.store import Stored, render_baseline

EXAMPLES = (
    "auditor baseline update",
    "auditor baseline prune --no-gates",
    "auditor baseline adjudicate /tmp/report.md",
)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=["update", "prune", "adjudicate"])
    parser.add_argument("folder", nargs="?", metavar="DIR | REPORT", help="the repository; for adjudicate, the report")
    options.add_root(parser)
    options.add_scope(parser)
    options.add_selection(parser)
    options.add_configuration(parser, isolated=False)


def run(args: Namespace) -> int:
    if args.action == "adjudicate":
        args.report, args.folder = args.folder, None
    with taking_turns(repository_root(options.root_of(args))):
        rulebook = Rulebook(options.request_of(args))
        path = inside(rulebook.root, to_disk(rulebook.config.baseline))
        stored = rulebook.stored or Stored(Baseline(), {}, {})
        baseline, notes = (_adjudicate if args.action == "adjudicate" else _follow)(args, rulebook, stored.baseline)
        if baseline is not None and (baseline != stored.baseline or not os.path.exists(path)):
            write_outputs({path: render_baseline(stored._replace(baseline=baseline))}, durable=True)
    show(
        [line(f"{rulebook.config.baseline}: {notes[0]}"), *(line(f"not checked: {note}") for note in notes[1:])],
        sys.stdout,
    )
    return 0


def _follow(args: Namespace, rulebook: Rulebook, old: Baseline) -> tuple[Baseline | None, list[str]]:
    if args.action == "prune" and rulebook.stored is None:
        raise InputError(f"there is no {rulebook.config.baseline} to prune; run `auditor baseline update` first")
    with Collector() as collector:
        facts = collector.collect(rulebook.request)
    # Growth is recorded as the prompts' sizes and never as a finding, so an update judges against today's sizes.
    sizes = recorded_prompts(old, facts) if args.action == "update" else old.root_prompts
    rulebook.stored = Stored(Baseline(other_root_prompts=sizes), {}, {})
    audit = rulebook.judge(facts)
    if audit.untouched:
        return None, ["unchanged, as nothing was touched"]
    side = audit_side(audit, paths_under(rulebook.root))
    if args.action == "update":
        # A review of some skills or rules must not quietly accept the root prompt's growth.
        watched = any("growth" in rule.tables for rule in rulebook.selected) or not (args.select or args.ignore)
        new = update(old, audit, side, sizes if watched and not facts.narrowed_by else old.root_prompts or sizes)
    else:
        new = prune(old, audit, side, {alias: prompt.path for prompt in facts.prompts for alias in prompt.aliases})
    before, after = ({entry.fingerprint for entry in each.known_findings} for each in (old, new))
    summary = f"{counted(len(after), 'known finding')} ({len(after - before)} added, {len(before - after)} dropped)"
    return new, [summary, *(not_checked(audit, 5) if audit.incomplete or audit.narrowed_by else ())]


def _adjudicate(args: Namespace, rulebook: Rulebook, old: Baseline) -> tuple[Baseline | None, list[str]]:
    if not args.report:
        raise InputError("adjudicate needs a report, as in `auditor baseline adjudicate report.md`")
    verdicts = read_adjudications(read_input(args.report, sys.maxsize), args.report)
    if not verdicts:
        return None, ["unchanged, as the report has no verdict below Human Adjudication"]
    merged = {each.fingerprint: each for each in (*old.adjudications, *verdicts)}
    dismissed = sum(each.verdict == "dismiss" for each in verdicts)
    return replace(old, adjudications=list(merged.values())), [
        f"{dismissed} dismissed, {len(verdicts) - dismissed} upheld"
    ]
