"""One side of a comparison: its findings, and what it looked at."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from auditor.judge.engine import is_excluded
from auditor.model.baseline import Baseline, Entry
from auditor.model.findings import Audit, Finding, PromptSize, Release, SkillProfile
from auditor.parse.names import parent
from auditor.parse.patterns import Patterns

Recorded = Finding | Entry


class Side(NamedTuple):
    findings: Sequence[Recorded]
    # None for a minimal baseline, which knows nothing of skills.
    profiles: dict[str, SkillProfile] | None
    other_skills: frozenset[str]
    root_prompts: list[PromptSize]
    # Whether this side would have reported the finding, had it stood.
    looked_at: Callable[[Recorded], bool]
    # Whether a path is known to be still there, and so cannot have moved.
    has: Callable[[str], bool]
    # None for a baseline.
    audit: Audit | None = None
    # None where that side did not measure them.
    always: dict[str, int] | None = None
    releases: dict[str, Release] | None = None
    edition: int = 1


def audit_side(audit: Audit, has: Callable[[str], bool] | None = None) -> Side:
    """`has` tells which paths exist, where the tree is at hand."""
    rules = {rule.id: (rule, Patterns(rule.exclude), set(rule.unread)) for rule in audit.rules}
    others, excluded = frozenset(audit.other_skills), Patterns(audit.exclude)

    def looked_at(finding: Recorded) -> bool:
        if finding.criterion not in rules or finding.folder in others or audit.untouched:
            return False
        rule, own_exclude, unread = rules[finding.criterion]
        path = finding.path
        if is_excluded(excluded, path, finding.folder) or is_excluded(own_exclude, path, finding.folder):
            return False
        if rule.only is not None and path not in rule.only and finding.subject not in rule.only:
            return has is not None and not has(path)
        while path not in unread and path != ".":
            path = parent(path)
        return path not in unread and finding.subject not in unread

    profiles = audit.profiles or {folder: SkillProfile(None, "") for folder in audit.skills}
    return Side(
        audit.findings,
        profiles,
        others,
        audit.root_prompts,
        looked_at,
        has or _entries_of(profiles),
        audit,
        always=audit.always,
        releases=audit.releases,
        edition=audit.edition,
    )


def baseline_side(baseline: Baseline) -> Side:
    others, rules = frozenset(baseline.unaudited_skills), set(baseline.audited_rules)
    return Side(
        baseline.known_findings,
        baseline.audited_skills if rules else None,
        others,
        baseline.root_prompts,
        lambda finding: finding.criterion in rules and finding.folder not in others,
        _entries_of(baseline.audited_skills),
        always=baseline.always,
        releases=baseline.releases,
        edition=baseline.edition,
    )


def _entries_of(profiles: dict[str, SkillProfile]) -> Callable[[str], bool]:
    return lambda path: path.endswith("SKILL.md") and parent(path) in profiles
