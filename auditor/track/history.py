"""A repository's figures over a sample of its commits, and each rule's record."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct

from auditor.model.baseline import Baseline
from auditor.model.errors import InputError
from auditor.model.findings import SEVERITIES
from auditor.system import git
from auditor.track.matching import match
from auditor.track.sides import Side

HISTORY_VERSION = 1


class Commit(NamedTuple):
    name: str
    date: str
    subject: str


class Point(Struct, kw_only=True):
    commit: str
    date: str
    subject: str
    skills: int
    findings: dict[str, int]
    root_prompt_lines: int
    root_prompt_bytes: int
    description_chars: int
    incomplete: list[str]


class RuleRecord(Struct, kw_only=True):
    id: str
    title: str
    # False for a rule that had nothing to look at in any commit, whose zeros then mean nothing.
    executed: bool
    fired: int
    fixed: int
    dismissed: int
    standing: int


class History(Struct, kw_only=True):
    schema_version: int = HISTORY_VERSION
    points: list[Point]
    rules: list[RuleRecord]


def sample_commits(root: str, span: str, points: int) -> list[Commit]:
    """Evenly spaced first-parent commits of a range, oldest first, both ends included."""
    for revision in span.replace("...", "..").split(".."):
        git.commit_of(root, revision or "HEAD")
    options = ("--first-parent", "--reverse", "--date=short", "--format=%H %cd %s")
    lines = git.demand(root, "rev-list", *options, "--end-of-options", span, "--").decode(errors="replace").split("\n")
    commits = [Commit(*line.split(" ", 2)) for line in lines if line and not line.startswith("commit ")]
    if not commits:
        raise InputError(f"{span} holds no commits")
    if len(commits) <= points or points == 1:
        return commits[-points:]
    return [commits[round(step * (len(commits) - 1) / (points - 1))] for step in range(points)]


def summarise(audits: Iterable[tuple[Commit, Side]], baseline: Baseline | None) -> History:
    points = []
    fired, fixed, executed = Counter[str](), Counter[str](), set[str]()
    before: Side | None = None
    for commit, side in audits:
        audit = side.audit
        assert audit is not None
        matching = match(before.findings if before else [], before.profiles if before else None, side)
        fired.update(finding.criterion for finding in audit.findings if finding.fingerprint not in matching.pairs)
        fixed.update(finding.criterion for finding in matching.fixed)
        executed.update(rule.id for rule in audit.rules if rule.state != "not_executed")
        # What a commit hid is carried on, so that it is not counted again when it shows.
        before = side._replace(findings=[*side.findings, *matching.unchecked])
        severities = Counter(finding.severity for finding in audit.findings)
        points.append(
            Point(
                commit=commit.name,
                date=commit.date,
                subject=commit.subject,
                skills=len(audit.skills),
                findings={severity: severities[severity] for severity in SEVERITIES},
                root_prompt_lines=sum(size.lines for size in audit.root_prompts),
                root_prompt_bytes=sum(size.bytes for size in audit.root_prompts),
                description_chars=sum(profile.description_chars or 0 for profile in audit.profiles.values()),
                incomplete=[rule.id for rule in audit.incomplete],
            )
        )
    assert audit is not None
    standing = Counter(finding.criterion for finding in audit.findings)
    dismissed = Counter(
        each.criterion for each in (baseline.adjudications if baseline else ()) if each.verdict == "dismiss"
    )
    records = [
        RuleRecord(
            id=rule.id,
            title=rule.title,
            executed=rule.id in executed,
            fired=fired[rule.id],
            fixed=fixed[rule.id],
            dismissed=dismissed[rule.id],
            standing=standing[rule.id],
        )
        for rule in audit.rules
    ]
    return History(points=points, rules=records)
