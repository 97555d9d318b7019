"""Edits the baseline: a committed file of known findings, which `check --new-only` does not count.

update      records today's findings and sizes as known
prune       removes the findings that were fixed, and lowers the sizes that shrank; it never accepts anything new
adjudicate  records the answers that a person wrote below "Human Adjudication" in a report
dismiss     records that the errors and warnings at PATH or PATH:LINE do not count, with a person's reason
"""

import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from datetime import date

from msgspec.structs import replace

from auditor.cli import options
from auditor.migrate.baseline import Stored
from auditor.model.baseline import Adjudication, Baseline
from auditor.model.errors import InputError
from auditor.model.facts import Facts
from auditor.model.findings import Audit
from auditor.model.request import Request
from auditor.model.tables.powers import Power
from auditor.model.tables.sizes import SIZES, PluginRelease
from auditor.parse.configuration import inside, repository_root
from auditor.parse.names import to_disk
from auditor.parse.text import counted, read_input
from auditor.pipeline.collector import Collector
from auditor.pipeline.review import judge_facts
from auditor.pipeline.roots import for_paths
from auditor.pipeline.rulebook import Rulebook, paths_under
from auditor.report.console import line, show
from auditor.report.summary import not_checked
from auditor.system.outputs import lock_folder, write_outputs
from auditor.track.adjudication import read_adjudications
from auditor.track.baseline import prune, update
from auditor.track.dismissal import dismissals, findings_at, split_place
from auditor.track.sides import audit_side
from auditor.track.sizes import recorded_prompts, with_prompts
from auditor.track.store import load_baseline, render_baseline

EXAMPLES = (
    "auditor baseline update",
    "auditor baseline prune",
    "auditor baseline adjudicate /tmp/report.md",
    'auditor baseline dismiss skills/pdf/SKILL.md:12 --reason "the build writes that file"',
)

# The baseline to write, if any, and the lines to print.
Result = tuple[Baseline | None, list[str]]
_UNTOUCHED: Result = None, ["unchanged, as nothing was touched"]


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=["update", "prune", "adjudicate", "dismiss"])
    parser.add_argument(
        "folder",
        nargs="?",
        metavar="DIR | REPORT | PATH[:LINE]",
        help="the repository; for adjudicate, the report; for dismiss, the findings' place",
    )
    parser.add_argument("--reason", metavar="TEXT", help="for dismiss: why it is no defect")
    parser.add_argument("--until", type=_day, metavar="DAY", help="for dismiss: its last day, such as 2027-03-01")
    options.add_root(parser)
    options.add_scope(parser, gates=False)
    options.add_selection(parser)
    options.add_configuration(parser)


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError as error:
        raise ArgumentTypeError(f"{text!r} is not a date such as 2027-03-01") from error


def run(args: Namespace) -> int:
    operand = args.folder
    if args.action in ("adjudicate", "dismiss"):
        args.folder = None
    request = replace(options.request_of(args), gates=False, wanted=[*SIZES, PluginRelease.table, Power.table])
    if args.action == "dismiss":
        request = _request_to_dismiss(request, operand, args)
    elif args.reason is not None or args.until:
        raise InputError("--reason and --until are for `auditor baseline dismiss`")
    with lock_folder(repository_root(request.root)):
        rulebook = Rulebook(request)
        rulebook.stop_yielding_to_house_rules(rulebook.rules)
        path = inside(rulebook.root, to_disk(rulebook.config.baseline))
        if request.isolated:  # what people have decided is kept all the same
            rulebook.stored = load_baseline(rulebook.root, rulebook.config.baseline)
        stored = rulebook.stored or Stored(Baseline(), {}, {})
        if args.action == "adjudicate":
            baseline, notes = _adjudicate(operand, stored.baseline)
        elif args.action == "dismiss":
            baseline, notes = _dismiss(rulebook, stored.baseline, operand, args)
        else:
            baseline, notes = (_update if args.action == "update" else _prune)(rulebook, stored.baseline)
        if baseline is not None and (baseline != stored.baseline or not os.path.exists(path)):
            write_outputs({path: render_baseline(stored._replace(baseline=baseline))}, durable=True)
    show([line(f"{rulebook.config.baseline}: {notes[0]}"), *map(line, notes[1:])], sys.stdout)
    return 0


def _update(rulebook: Rulebook, old: Baseline) -> Result:
    facts = _collect(rulebook)
    sizes = recorded_prompts(old, facts)
    # Growth is recorded as sizes and never as a finding, so an update judges against today's sizes.
    audit = _judge(rulebook, facts, Baseline(other_root_prompts=sizes))
    if audit.untouched:
        return _UNTOUCHED
    every_rule = not (rulebook.request.select or rulebook.request.ignore)
    new = update(old, audit, audit_side(audit, paths_under(rulebook.root)), every_rule=every_rule)
    # A review of some skills or rules must not quietly accept the root prompt's growth.
    watched = every_rule or any("growth" in rule.tables for rule in rulebook.selected)
    new = with_prompts(new, sizes if watched and not facts.narrowed_by else old.root_prompts or sizes)
    return new, _summary(old, new, audit)


def _prune(rulebook: Rulebook, old: Baseline) -> Result:
    if rulebook.stored is None:
        raise InputError(f"there is no {rulebook.config.baseline} to prune; run `auditor baseline update` first")
    facts = _collect(rulebook)
    audit = _judge(rulebook, facts, old)
    if audit.untouched:
        return _UNTOUCHED
    aliases = {alias: prompt.path for prompt in facts.prompts for alias in prompt.aliases}
    new = prune(old, audit, audit_side(audit, paths_under(rulebook.root)), aliases)
    return new, _summary(old, new, audit)


def _collect(rulebook: Rulebook) -> Facts:
    with Collector() as collector:
        return collector.collect(rulebook.request)


def _judge(rulebook: Rulebook, facts: Facts, against: Baseline) -> Audit:
    rulebook.stored = Stored(against, {}, {})
    return rulebook.judge(facts)


def _summary(old: Baseline, new: Baseline, audit: Audit) -> list[str]:
    before = {entry.fingerprint: entry.about for entry in old.known_findings}
    after = new.known_findings
    kept = sum(before.get(entry.fingerprint) in ("", entry.about) for entry in after)
    counts = f"{counted(len(after), 'known finding')} ({len(after) - kept} added, {len(before) - kept} dropped)"
    gaps = not_checked(audit, 5) if audit.incomplete or audit.narrowed_by or audit.unchecked else []
    return [counts, *(f"not checked: {gap}" for gap in gaps)]


def _adjudicate(report: str | None, old: Baseline) -> Result:
    if not report:
        raise InputError("adjudicate needs a report, as in `auditor baseline adjudicate report.md`")
    verdicts = read_adjudications(read_input(report, sys.maxsize), report)
    if not verdicts:
        return None, ["unchanged, as the report has no verdict below Human Adjudication"]
    dismissed = sum(each.verdict == "dismiss" for each in verdicts)
    return _with_verdicts(old, verdicts), [f"{dismissed} dismissed, {len(verdicts) - dismissed} upheld"]


def _with_verdicts(old: Baseline, verdicts: list[Adjudication]) -> Baseline:
    merged = {each.fingerprint: each for each in (*old.adjudications, *verdicts)}
    return replace(old, adjudications=list(merged.values()))


def _request_to_dismiss(request: Request, place: str | None, args: Namespace) -> Request:
    """The repository is found upwards from the place, as `check` finds it."""
    if not place:
        raise InputError(f"dismiss needs a place, as in `{EXAMPLES[-1]}`")
    if not any(char.isalnum() for char in args.reason or ""):
        raise InputError("a dismissal needs a reason; give it with --reason")
    if request.skills:
        raise InputError("dismiss goes by its place; leave --skills out")
    at_place = for_paths(replace(request, wanted=[], since=None), [split_place(place)[0]], args.repo_root)
    # All is judged, since a rule may measure the whole. To name the place lets in a skill that does not ship.
    return replace(at_place, since=request.since, paths=[*(at_place.paths or ()), "."])


def _dismiss(rulebook: Rulebook, old: Baseline, place: str, args: Namespace) -> Result:
    if args.select and all(rule.file.blocks for rule in rulebook.selected):
        raise InputError(f"a BLOCKER cannot be dismissed, and {rulebook.selected[0].id} gives no other finding")
    path, facts = (rulebook.request.paths or ["."])[0], _collect(rulebook)
    audit = judge_facts(rulebook, facts)[0]
    findings = findings_at(audit.findings, path, split_place(place)[1])
    if not findings:
        lines = sorted({finding.line for finding in findings_at(audit.findings, path, None) if finding.line})
        hint = f"; lines that have one: {', '.join(map(str, lines[:10]))}" if lines else ""
        raise InputError(f"no error or warning{' of those rules' if args.select else ''} at {place}{hint}")
    verdicts = dismissals(findings, " ".join(args.reason.split()), args.until)
    notes = [f"dismissed {counted(len(findings), 'finding')}" + (f" until {args.until}" if args.until else "")]
    if args.until and args.until < facts.today:
        notes[0] += ", which is past, so the dismissal has lapsed"
    for each in findings:
        where = f"{each.path}:{each.line}" if each.line else each.path
        notes.append(f"  {each.level} {each.criterion} {where}: {each.observed}")
    return _with_verdicts(old, verdicts), notes
