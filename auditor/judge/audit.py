"""Turns facts into an audit: findings with proven anchors, in a fixed order."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from auditor.judge.anchors import AnchorError, Disk, columns_of
from auditor.judge.context import Context
from auditor.judge.engine import Outcome, apply_rule
from auditor.judge.findings import FindingWriter
from auditor.judge.grade import Grader
from auditor.judge.installs.delivery import Delivery
from auditor.judge.installs.offer import given_parts
from auditor.judge.joins import Tables
from auditor.judge.loading.states import host_table
from auditor.judge.powers import powers_of
from auditor.judge.rules import Rule
from auditor.judge.sizes import always_loaded, releases, skill_profiles
from auditor.model.errors import InputError
from auditor.model.findings import FINDINGS_VERSION, RANK, Audit, Finding, GateResult, PromptSize
from auditor.model.tables import Coverage
from auditor.model.tables.gates import GateRun
from auditor.model.tables.plugins import Plugin
from auditor.model.tables.powers import Power
from auditor.model.tables.sizes import PluginRelease
from auditor.parse.file_kinds import kind_by_name
from auditor.parse.hidden import spelt_out
from auditor.parse.names import basename, within
from auditor.parse.secrets import redact
from auditor.parse.text import shorten, sketch


def judge(context: Context, rules: Mapping[str, Rule], selected: Sequence[Rule]) -> tuple[Audit, Audit | None]:
    """The audit and, under `--since`, that of the merge base, whose anchors are not proved."""
    facts, base = context.facts, None
    if facts.whole:
        from auditor.judge.since import narrow

        then = context._replace(facts=facts.base or facts, earlier=facts.base, inherited=None)
        before = apply_rules(then, selected) if facts.base else ([], [])
        base = _audit(then, rules, *before)
        now = context._replace(facts=facts.whole, earlier=facts.base, inherited=before[1])
        outcomes, findings = apply_rules(now, selected)
        prove_and_quote(now, findings, selected)  # a change can also break the clause of a finding that is not new
        facts, outcomes, findings = narrow(facts, (outcomes, findings), before)
        facts.untouched &= base.parts == given_parts(now)
    else:
        outcomes, findings = apply_rules(context, selected)
        if facts.focus:
            from auditor.judge.focus import keep_focus

            facts, outcomes, findings = keep_focus(context, facts.focus, outcomes, findings)
        prove_and_quote(context, findings, selected)
    if facts.untouched:
        outcomes, findings = [Outcome(rule, [], {}, [Coverage("nothing was touched", [])]) for rule in selected], []
    put_in_order(findings)
    sketch_files(context.disk(), findings)
    return _audit(context._replace(facts=facts), rules, outcomes, findings), base


def put_in_order(findings: list[Finding]) -> None:
    """Sorts and numbers them."""
    findings.sort(key=lambda f: (RANK[f.severity], f.skill or "", f.criterion, f.path, f.line or 0, f.subject))
    for number, finding in enumerate(findings, 1):
        finding.id = f"F-{number:02}"


def apply_rules(context: Context, selected: Sequence[Rule]) -> tuple[list[Outcome], list[Finding]]:
    tables, running = Tables(context), {rule.id: rule for rule in selected}
    grader = Grader(context)
    writer = FindingWriter(context, grader)
    outcomes = [_without_idle_gaps(apply_rule(rule, running, tables), grader) for rule in selected]
    outcomes = [_yielding_by_file(outcome, outcomes) for outcome in outcomes]
    return outcomes, [finding for outcome in outcomes for finding in writer.findings(outcome)]


def _without_idle_gaps(outcome: Outcome, grader: Grader) -> Outcome:
    """A file that could not fail the run if it were read does not fail it by being unread."""
    gaps = {path: reason for path, reason in outcome.unread.items() if grader.could_fail(outcome.rule, path)}
    return outcome._replace(unread=gaps)


def _yielding_by_file(outcome: Outcome, outcomes: list[Outcome]) -> Outcome:
    rule, hits = outcome.rule, outcome.hits
    for rival in (each for each in outcomes if each.rule.id in rule.file.yields_in_file_to):
        said = {path: hit.check.table for hit in rival.hits for path in hit.row.places}
        hits = [hit for hit in hits if not (hit.row.path in said and hit.row.may_repeat_finding_in(said[hit.row.path]))]
    return outcome._replace(hits=hits)


def _audit(context: Context, rules: Mapping[str, Rule], outcomes: list[Outcome], findings: list[Finding]) -> Audit:
    facts, request = context.facts, context.request
    ran = {outcome.rule.id for outcome in outcomes}
    read = {part for outcome in outcomes for part in outcome.rule.reads}
    # A rule about a change was not turned off: it has nothing to compare with.
    is_alone = facts.narrowed_by != "--since" and not request.comparing
    waiting = [id for id, rule in rules.items() if rule.file.compares and id not in ran and is_alone]
    notes = [note.text for note in facts.notes if note.table in read]
    gates = [GateResult(gate.name, gate.outcome, gate.exit_code == 0, gate.tail) for gate in facts.rows(GateRun)]
    delivery = Delivery(context)
    unread = (each.path for each in facts.unread if delivery.is_unrouted_entry(each.path))
    return Audit(
        schema_version=FINDINGS_VERSION,
        skills=[skill.folder or "." for skill in facts.skills],
        rules=[outcome.state for outcome in outcomes],
        findings=findings,
        new_only=request.new_only,
        narrowed_by=facts.narrowed_by,
        untouched=facts.untouched,
        other_skills=facts.other_skills,
        rules_off=[id for id in rules if id not in ran and id not in waiting],
        exclude=context.config.exclude,
        unread={each.path: each.reason for each in sorted(facts.unread, key=lambda each: each.path)},
        surfaces=facts.surfaces,
        gates=gates if facts.has(GateRun.table) else None,
        baseline=context.config.baseline if context.baseline else None,
        root_prompts=[PromptSize(prompt.path, prompt.lines, prompt.bytes) for prompt in facts.prompts],
        profiles=skill_profiles(facts),
        house_rules=[id for id, rule in rules.items() if rule.file.house],
        command="audit" if request.house_rules else "check",
        within=facts.within,
        left_out=facts.left_out,
        unchecked=dict.fromkeys(unread, "not read in full, in a skill that no install delivers") | facts.unchecked,
        uncommitted=facts.uncommitted,
        notes=[*notes, *delivery.not_checked()],
        rules_waiting=waiting if request.house_rules and request.select is None and facts.rows(Plugin) else [],
        plugins=[plugin.root for plugin in facts.rows(Plugin)],
        hosts=host_table(context),
        powers=powers_of(facts),
        parts=given_parts(context),
        always=always_loaded(facts),
        releases=releases(facts) if PluginRelease.table in request.wanted else None,
    )


def prove_and_quote(context: Context, findings: list[Finding], selected: Sequence[Rule]) -> None:
    """A clause lives with the configuration, which need not be that of the audited revision."""
    disk, home = context.disk(), Disk(context.request.rules_from or context.request.root, context.config.root_prompts)
    # The line of a server or a hook may hold a secret.
    faults, secretive = {}, {rule.id for rule in selected if Power.table in rule.tables}
    for finding in sorted(findings, key=lambda finding: finding.path):  # so that each file is read once
        try:
            text = disk.place(finding.path, finding.line)
            finding.excerpt = _excerpt(disk, finding, text) if finding.criterion not in secretive else ""
            if finding.line:
                finding.column, finding.end_column = columns_of(finding.subject, text)
        except AnchorError as error:
            faults[finding.anchor] = f"{error}; collect the facts again"
    for anchor in {finding.rule for finding in findings if finding.rule}:
        try:
            home.anchor(anchor, {})
        except AnchorError as error:
            faults[anchor] = str(error)
    if faults:
        raise InputError(*(f"anchor {anchor} does not resolve: {fault}" for anchor, fault in sorted(faults.items())))


def _excerpt(disk: Disk, finding: Finding, text: str) -> str:
    """The line above may hold the name by which a value shows that it is secret."""
    above = disk.place(finding.path, finding.line - 1)[-200:] if finding.line and finding.line > 1 else ""
    line = redact(f"{above}\n{shorten(text, 2000)}").rpartition("\n")[2]
    return spelt_out(shorten(line.strip(), 400))


def sketch_files(disk: Disk, findings: list[Finding]) -> None:
    """Only the few files that have a finding need to be recognised after a move."""
    sketches = {}
    in_skills = {f.path for f in findings if f.folder and not f.sketch and within(f.path, f.folder)}
    for path in (path for path in in_skills if kind_by_name(basename(path)) not in ("data", "binary")):
        with suppress(AnchorError):
            sketches[path] = sketch(disk.text(path))
    for finding in findings:
        finding.sketch = finding.sketch or sketches.get(finding.path, "")
