"""Words a rule's hits as findings."""

from collections import Counter
from typing import Any

from auditor.judge.anchors import write_anchor
from auditor.judge.conditions import Closure, UnknownError
from auditor.judge.context import Context
from auditor.judge.engine import Hit, Outcome
from auditor.judge.grade import Grader
from auditor.judge.rules import Rule
from auditor.judge.templates import shell_word
from auditor.model.findings import Finding, fingerprint
from auditor.model.tables import Row
from auditor.model.tables.gates import GateRun
from auditor.parse.names import basename
from auditor.parse.secrets import redact


class FindingWriter:
    def __init__(self, context: Context, grader: Grader) -> None:
        facts, hosts = context.facts, context.request.hosts
        self._grader = grader
        self._base = context.earlier.commit if context.earlier else ""
        self._consent = context.request.consent
        self._names = {skill.folder: skill.skill for skill in facts.skills}
        self._namesakes = Counter([*self._names.values(), *map(basename, facts.other_skills)])
        self._sketches = {skill.path: skill.sketch for skill in facts.skills}
        self._flags = " --isolated" if facts.isolated else ""
        if facts.config_given and facts.config_file:
            self._flags = f" --config={shell_word(facts.config_file)}"
        self._flags += f" --hosts={shell_word(','.join(hosts))}" if hosts else ""

    def findings(self, outcome: Outcome) -> list[Finding]:
        seen: dict[tuple[str, str], int] = {}
        remedy = " ".join(outcome.rule.file.remedy.split())
        findings = []
        for hit in outcome.hits:
            place = hit.row.path, redact(hit.row.subject)
            seen[place] = seen.get(place, 0) + 1
            findings.append(self._finding(outcome.rule, hit, seen[place], remedy))
        return findings

    def _finding(self, rule: Rule, hit: Hit, occurrence: int, remedy: str) -> Finding:
        row, check = hit
        path, subject, line = row.path, redact(row.subject), getattr(row, check.line)
        skill = self._names.get(row.folder) or (row.folder and basename(row.folder))
        measure, grade = _value(check.measure, row), self._grader.grade(rule, hit)
        observed, advice = check.observed(row) + grade.lowered, check.advice(row) if check.advice else remedy
        return Finding(
            id="",
            criterion=rule.id,
            check=check.name,
            severity=grade.severity,
            level=grade.level,
            skill=skill,
            path=path,
            line=line,
            anchor=write_anchor(path, line, row.folder, unique=self._namesakes[skill or ""] == 1),
            rule=f"[RULE:{clause}]" if (clause := rule.chosen.get("clause")) else None,
            observed=observed,
            expected=check.expected(row),
            message=f"{rule.file.title}: {observed}. {advice}".rstrip(),
            evidence_cmd=self._evidence(rule, hit, occurrence),
            fingerprint=fingerprint(rule.id, path, subject, occurrence),
            remedy=advice,
            folder=row.folder,
            subject=subject,
            occurrence=occurrence,
            measure=None if measure is None else int(measure),
            sketch=self._sketches.get(path, ""),
            hosts=_value(check.hosts, row) or [],
            house=rule.file.house,
            about=check.about(row) if check.about else "",
            cause=check.cause(row) if check.cause else "",
        )

    def _evidence(self, rule: Rule, hit: Hit, occurrence: int) -> str:
        """The evidence that a repository's own rule gives is a stranger's command, so it is offered only on request."""
        is_trusted = rule.builtin or self._consent
        return (_plain_evidence(hit) if is_trusted else "") or self._reproduce(rule, hit.row, occurrence)

    def _reproduce(self, rule: Rule, row: Row, occurrence: int) -> str:
        command = f"auditor reproduce {rule.id} {shell_word('./' + row.path if row.path[0] == '-' else row.path)}"
        if row.subject:
            command += f" --subject={shell_word(redact(row.subject))}"
        if rule.file.compares and self._base:
            command += f" --since={self._base}"
        if self._consent and GateRun.table in rule.reads:
            command += " --gates"
        return command + (f" --occurrence={occurrence}" if occurrence > 1 else "") + self._flags


def _value(closure: Closure | None, row: Row) -> Any:
    try:
        return closure(row) if closure else None
    except UnknownError:
        return None


def _plain_evidence(hit: Hit) -> str:
    row, check = hit
    return (_value(check.evidence, row) or "") if not check.evidence_when or _value(check.evidence_when, row) else ""
