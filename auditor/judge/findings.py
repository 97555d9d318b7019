"""Turns facts into an audit: findings with proven anchors, in a fixed order."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress

from auditor.judge.anchors import AnchorError, Disk, write_anchor
from auditor.judge.conditions import UnknownError
from auditor.judge.engine import Hit, apply_rule, build_tables
from auditor.judge.rules import Rule
from auditor.judge.templates import shell_word
from auditor.model.config import Config
from auditor.model.errors import InputError
from auditor.model.facts import Facts
from auditor.model.findings import (
    FINDINGS_VERSION,
    RANK,
    Audit,
    Finding,
    GateResult,
    PromptSize,
    SkillProfile,
    fingerprint,
)
from auditor.parse.names import basename, to_disk
from auditor.parse.text import sketch


def judge(
    facts: Facts,
    home: str,
    config: Config,
    rules: Mapping[str, Rule],
    selected: Sequence[Rule],
    recorded: Sequence[PromptSize] | None,
) -> Audit:
    """`home` is where the configuration and its clauses live, which for an old revision is not the facts' root.

    `recorded` holds the baseline's prompt sizes, or is None when there is no baseline.
    """
    baseline = None if recorded is None else config.baseline
    tables = build_tables(facts, baseline, recorded or [])
    writer = _FindingWriter(facts)
    findings, states = [], []
    for rule in selected:
        hits, state = apply_rule(rule, rules, tables, facts)
        states.append(state)
        findings += writer.findings(rule, hits)
    findings.sort(key=lambda f: (RANK[f.severity], f.skill or "", f.criterion, f.path, f.line or 0, f.subject))
    disk = Disk(to_disk(facts.root), [])
    _prove_anchors(disk, Disk(home, config.root_prompts), findings)
    _sketch_files(disk, facts, findings)
    for number, finding in enumerate(findings, 1):
        finding.id = f"F-{number:02}"
    gates = [GateResult(gate.name, gate.outcome, gate.exit_code == 0, gate.tail) for gate in facts.gates or ()]
    chosen = {rule.id for rule in selected}
    return Audit(
        schema_version=FINDINGS_VERSION,
        skills=[skill.folder or "." for skill in facts.skills],
        rules=states,
        findings=findings,
        narrowed_by=facts.narrowed_by,
        untouched=facts.untouched,
        other_skills=facts.other_skills,
        rules_off=[id for id in rules if id not in chosen],
        exclude=config.exclude,
        unread={each.path: each.reason for each in sorted(facts.unread, key=lambda each: each.path)},
        surfaces=facts.surfaces,
        gates=None if facts.gates is None else gates,
        baseline=baseline,
        root_prompts=[PromptSize(prompt.path, prompt.lines, prompt.bytes) for prompt in facts.prompts],
        profiles={skill.folder or ".": SkillProfile(skill.description_chars, skill.sketch) for skill in facts.skills},
    )


class _FindingWriter:
    def __init__(self, facts: Facts) -> None:
        self._names = {skill.folder: skill.skill for skill in facts.skills}
        self._namesakes = Counter([*self._names.values(), *map(basename, facts.other_skills)])
        self._sketches = {skill.path: skill.sketch for skill in facts.skills}
        self._flags = " --isolated" if facts.isolated else ""
        if facts.config_given and facts.config_file:
            self._flags = f" --config={shell_word(facts.config_file)}"

    def findings(self, rule: Rule, hits: list[Hit]) -> list[Finding]:
        findings = []
        seen: dict[tuple[str, str], int] = {}
        remedy = " ".join(rule.file.remedy.split())
        for hit in hits:
            row, check = hit
            path, subject, line = row.path, row.subject, getattr(row, check.line)
            occurrence = seen[path, subject] = seen.get((path, subject), 0) + 1
            skill = self._names.get(row.folder) or (row.folder and basename(row.folder))
            observed, advice = check.observed(row), check.advice(row) if check.advice else remedy
            finding = Finding(
                id="",
                criterion=rule.id,
                severity=rule.severity,
                skill=skill,
                path=path,
                line=line,
                anchor=write_anchor(path, line, row.folder, unique=self._namesakes[skill or ""] == 1),
                rule=f"[RULE:{rule.clause}]" if rule.clause else None,
                observed=observed,
                expected=check.expected(row),
                message=f"{rule.file.title}: {observed}. {advice}".rstrip(),
                evidence_cmd=_plain_evidence(hit) or self._reproduce(rule, hit, occurrence),
                fingerprint=fingerprint(rule.id, path, subject, occurrence),
                remedy=advice,
                folder=row.folder,
                subject=subject,
                occurrence=occurrence,
                sketch=self._sketches.get(path, ""),
            )
            if check.measure:
                with suppress(UnknownError):
                    finding.measure = int(check.measure(row))
            findings.append(finding)
        return findings

    def _reproduce(self, rule: Rule, hit: Hit, occurrence: int) -> str:
        row = hit.row
        command = f"auditor reproduce {rule.id} {shell_word('./' + row.path if row.path[0] == '-' else row.path)}"
        if row.subject:
            command += f" --subject={shell_word(row.subject)}"
        return command + (f" --occurrence={occurrence}" if occurrence > 1 else "") + self._flags


def _plain_evidence(hit: Hit) -> str:
    row, check = hit
    try:
        return check.evidence(row) if check.evidence and (not check.evidence_when or check.evidence_when(row)) else ""
    except UnknownError:
        return ""


def _prove_anchors(disk: Disk, home: Disk, findings: list[Finding]) -> None:
    faults = {}
    for finding in sorted(findings, key=lambda finding: finding.path):  # so that each file is read once
        try:
            finding.excerpt = disk.place(finding.path, finding.line)
        except AnchorError as error:
            faults[finding.anchor] = f"{error}; collect the facts again"
    for anchor in {finding.rule for finding in findings if finding.rule}:
        try:
            home.anchor(anchor, {})
        except AnchorError as error:
            faults[anchor] = str(error)
    if faults:
        raise InputError(*(f"anchor {anchor} does not resolve: {fault}" for anchor, fault in sorted(faults.items())))


def _sketch_files(disk: Disk, facts: Facts, findings: list[Finding]) -> None:
    """Only the few files that have a finding need to be recognised after a move."""
    sketches = {}
    for path in {file.path for file in facts.files if file.lines} & {each.path for each in findings if not each.sketch}:
        with suppress(AnchorError):
            sketches[path] = sketch(disk.text(path))
    for finding in findings:
        finding.sketch = finding.sketch or sketches.get(finding.path, "")
