"""A repository's figures over a sample of its commits, and each rule's record."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from auditor.model.baseline import Baseline
from auditor.model.cost import Cost
from auditor.model.findings import SEVERITIES, Audit
from auditor.track.commits import Commit
from auditor.track.matching import match
from auditor.track.sides import Side
from auditor.track.steps import Sizes, Step, largest_steps

HISTORY_VERSION = 1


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
    always_chars: int
    # What is always loaded, for the two audiences of `auditor cost`.
    contributor_chars: int
    user_chars: int
    # Of all skills together.
    entry_chars: int
    other_chars: int
    # What could not be read or is in a submodule, and so is missing from the figures, each with the reason.
    unread: dict[str, str]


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
    steps: list[Step]


def summarise(root: str, audits: Iterable[tuple[Commit, Side, Cost]], baseline: Baseline | None) -> History:
    points, sizes = [], []
    fired, fixed, executed = Counter[str](), Counter[str](), set[str]()
    before: Side | None = None
    for commit, side, cost in audits:
        audit = side.audit
        assert audit is not None
        matching = match(before.findings if before else [], before.profiles if before else None, side)
        fired.update(finding.criterion for finding in audit.findings if finding.fingerprint not in matching.pairs)
        fixed.update(finding.criterion for finding in matching.fixed)
        executed.update(rule.id for rule in audit.rules if rule.state != "not_executed")
        # What a commit hid is carried on, so that it is not counted again when it shows.
        before = side._replace(findings=[*side.findings, *matching.unchecked])
        points.append(_point(commit, audit, cost))
        sizes.append(Sizes.of(commit, audit))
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
    return History(points=points, rules=records, steps=largest_steps(root, sizes))


def _point(commit: Commit, audit: Audit, cost: Cost) -> Point:
    severities, profiles = Counter(finding.severity for finding in audit.findings), audit.profiles.values()
    gaps = {path: "cannot be read" for rule in audit.incomplete for path in rule.unread}
    return Point(
        commit=commit.name,
        date=commit.date,
        subject=commit.subject,
        skills=len(audit.skills),
        findings={severity: severities[severity] for severity in SEVERITIES},
        root_prompt_lines=sum(size.lines for size in audit.root_prompts),
        root_prompt_bytes=sum(size.bytes for size in audit.root_prompts),
        description_chars=sum(profile.description_chars or 0 for profile in profiles),
        incomplete=[rule.id for rule in audit.incomplete],
        always_chars=sum((audit.always or {}).values()),
        contributor_chars=cost.contributor_chars,
        user_chars=cost.user_chars,
        entry_chars=sum(profile.entry_chars or 0 for profile in profiles),
        other_chars=sum(profile.other_chars or 0 for profile in profiles),
        unread=dict(sorted((gaps | audit.unchecked | audit.unread).items())),
    )
