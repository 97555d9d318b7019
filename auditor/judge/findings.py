"""Words a rule's hits as findings."""

from collections import Counter
from typing import Any

from auditor.judge.anchors import write_anchor
from auditor.judge.conditions import Closure, UnknownError
from auditor.judge.context import Context
from auditor.judge.editions import edition_of
from auditor.judge.engine import Hit, Outcome
from auditor.judge.hosts.profile import files_of_others
from auditor.judge.rules import Rule
from auditor.judge.templates import shell_word
from auditor.model.findings import LEVELS, Finding, Level, Severity, fingerprint
from auditor.model.tables import Row
from auditor.parse.names import basename


class FindingWriter:
    def __init__(self, context: Context) -> None:
        facts, hosts = context.facts, context.request.hosts
        self._of_other_hosts = files_of_others(hosts or context.config.hosts or [])
        self._names = {skill.folder: skill.skill for skill in facts.skills}
        self._namesakes = Counter([*self._names.values(), *map(basename, facts.other_skills)])
        self._sketches = {skill.path: skill.sketch for skill in facts.skills}
        self._editions = {skill.folder: skill.found_since for skill in facts.skills}
        self._spare = {skill.folder for skill in facts.skills if skill.spare and not skill.asked_for}
        self._flags = " --isolated" if facts.isolated else ""
        if facts.config_given and facts.config_file:
            self._flags = f" --config={shell_word(facts.config_file)}"
        self._flags += f" --hosts={shell_word(','.join(hosts))}" if hosts else ""

    def findings(self, outcome: Outcome) -> list[Finding]:
        seen: dict[tuple[str, str], int] = {}
        remedy = " ".join(outcome.rule.file.remedy.split())
        findings = []
        for hit in outcome.hits:
            place = hit.row.path, hit.row.subject
            seen[place] = seen.get(place, 0) + 1
            findings.append(self._finding(outcome.rule, hit, seen[place], remedy))
        return findings

    def _finding(self, rule: Rule, hit: Hit, occurrence: int, remedy: str) -> Finding:
        row, check = hit
        path, subject, line = row.path, row.subject, getattr(row, check.line)
        skill = self._names.get(row.folder) or (row.folder and basename(row.folder))
        observed, advice = check.observed(row), check.advice(row) if check.advice else remedy
        measure, level = _value(check.measure, row), _level(rule, hit)
        if level != "note" and _harms_only_users(rule, hit):
            if f"/{path}".endswith(self._of_other_hosts):
                level, observed = "note", f"{observed}, in a file that no served host reads"
            elif row.folder in self._spare:
                level = LEVELS[LEVELS.index(level) + 1]
                observed += ", in a skill that no install seems to deliver"
        return Finding(
            id="",
            criterion=rule.id,
            severity=_severity(rule, level),
            level=level,
            skill=skill,
            path=path,
            line=line,
            anchor=write_anchor(path, line, row.folder, unique=self._namesakes[skill or ""] == 1),
            rule=f"[RULE:{clause}]" if (clause := rule.chosen.get("clause")) else None,
            observed=observed,
            expected=check.expected(row),
            message=f"{rule.file.title}: {observed}. {advice}".rstrip(),
            evidence_cmd=_plain_evidence(hit) or self._reproduce(rule, row, occurrence),
            fingerprint=fingerprint(rule.id, path, subject, occurrence),
            remedy=advice,
            folder=row.folder,
            subject=subject,
            occurrence=occurrence,
            measure=None if measure is None else int(measure),
            sketch=self._sketches.get(path, ""),
            hosts=_value(check.hosts, row) or [],
            house=rule.file.audit_only,
            about=_about(rule, hit),
            cause=check.cause(row) if check.cause else "",
            edition=max(edition_of(rule, hit), self._editions.get(row.folder, 1)),
        )

    def _reproduce(self, rule: Rule, row: Row, occurrence: int) -> str:
        command = f"auditor reproduce {rule.id} {shell_word('./' + row.path if row.path[0] == '-' else row.path)}"
        if row.subject:
            command += f" --subject={shell_word(row.subject)}"
        return command + (f" --occurrence={occurrence}" if occurrence > 1 else "") + self._flags


def _value(closure: Closure | None, row: Row) -> Any:
    try:
        return closure(row) if closure else None
    except UnknownError:
        return None


def _level(rule: Rule, hit: Hit) -> Level:
    row, check = hit
    if check.doubt:
        return "note"
    if rule.fixed_level:
        return rule.fixed_level
    if _value(check.error_when, row):
        return "error"
    if _value(check.note_when, row):
        return "note"
    usual = check.level or rule.level
    return "warning" if usual == "error" and _value(check.advisory_when, row) else usual


def _harms_only_users(rule: Rule, hit: Hit) -> bool:
    """What the house asks for, and what a change removes, counts wherever it lies."""
    return rule.builtin and not (rule.fixed_level or hit.check.audit_only or getattr(hit.row, "removed", False))


def _severity(rule: Rule, level: Level) -> Severity:
    return "MID" if level != "error" else "HIGH" if rule.severity == "MID" else rule.severity


def _about(rule: Rule, hit: Hit) -> str:
    """Unless a user's rule says otherwise, each of its checks is a defect of its own."""
    row, check = hit
    if check.about:
        return check.about(row)
    return "" if rule.builtin or len(rule.file.checks) < 2 else check.condition


def _plain_evidence(hit: Hit) -> str:
    row, check = hit
    return (_value(check.evidence, row) or "") if not check.evidence_when or _value(check.evidence_when, row) else ""
