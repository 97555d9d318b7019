"""One side of a comparison: its findings, and what it looked at."""

from collections.abc import Callable, Container, Sequence
from posixpath import normpath
from typing import NamedTuple

from auditor.judge.engine import is_allowed, is_excluded
from auditor.model.baseline import Baseline, Entry
from auditor.model.facts import Facts
from auditor.model.findings import Audit, Finding, PromptSize, Release, SkillProfile
from auditor.model.powers import StoredPower
from auditor.parse.names import join, lineage, parent, within
from auditor.parse.patterns import Patterns
from auditor.parse.secrets import redact
from auditor.version import __version__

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
    powers: list[StoredPower] | None = None
    written_by: str = __version__
    # None for a stored side.
    facts: Facts | None = None

    # The paths and gates that it could not read or run.
    gaps: frozenset[str] = frozenset()

    def description_of(self, folder: str) -> str | None:
        skills = self.facts.skills if self.facts else []
        description = next((skill.description for skill in skills if skill.folder == folder), None)
        return description and redact(description)

    def covers(self, power: StoredPower) -> bool:
        """Whether this side looked at the power's file."""
        if self.audit and lies_in(power.path, self.audit.unchecked):
            return False
        if power.owner_kind == "skill":
            return not self.hides(power.owner)
        return self.audit is None or self.audit.narrowed_by in ("", "--since")

    def hides(self, folder: str) -> bool:
        """Whether a skill may be at `folder` although this side has none there."""
        audit = self.audit
        unseen = audit is not None and (lies_in(folder, audit.unchecked) or lies_in(folder, audit.left_out))
        return unseen or folder in self.other_skills


def lies_in(path: str, places: Container[str]) -> bool:
    return bool(places) and any(each in places for each in lineage(path))


def needs_what_is_absent(finding: Recorded, audit: Audit) -> bool:
    """Whether the finding is in, or about, a folder or file that was not checked out."""
    if not audit.unchecked:
        return False
    folder, home = finding.folder or ".", parent(finding.path)
    named = [normpath(join(base, finding.subject)) for base in (home, folder, ".") if finding.subject]
    # The finding's own file is listed for merely referring to such a path, which does not hide its other defects.
    return any(lies_in(path, audit.unchecked) for path in (home, folder, *named) if path != finding.path)


def audit_side(audit: Audit, has: Callable[[str], bool] | None = None, facts: Facts | None = None) -> Side:
    """`has` tells which paths exist, where the tree is at hand."""
    rules = {rule.id: (rule, Patterns(rule.exclude), set(rule.unread)) for rule in audit.rules}
    others, excluded = frozenset(audit.other_skills), Patterns(audit.exclude)
    profiles = audit.profiles or {folder: SkillProfile(None, "") for folder in audit.skills}
    partly_absent = {folder for path in audit.unchecked for folder in lineage(path)} - {"."}

    def is_unseen(finding: Recorded) -> bool:
        path = finding.path
        if path in audit.unchecked or finding.folder in partly_absent or needs_what_is_absent(finding, audit):
            return True
        if finding.folder is None and audit.within is not None and not any(within(path, each) for each in audit.within):
            return True
        return finding.folder not in profiles and lies_in(finding.folder or path, audit.left_out)

    def looked_at(finding: Recorded) -> bool:
        if finding.criterion not in rules or finding.folder in others or audit.untouched:
            return False
        rule, own_exclude, unread = rules[finding.criterion]
        path = finding.path
        if is_unseen(finding) or is_allowed(rule.allow, finding.subject):
            return False
        if is_excluded(excluded, path, finding.folder) or is_excluded(own_exclude, path, finding.folder):
            return False
        if rule.only is not None and path not in rule.only and finding.subject not in rule.only:
            return has is not None and not has(path)
        return not lies_in(path, unread) and finding.subject not in unread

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
        powers=audit.powers,
        written_by=audit.written_by,
        facts=facts,
        gaps=frozenset(audit.gaps),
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
        gaps=frozenset(baseline.gaps),
        powers=baseline.powers,
        written_by=baseline.written_by,
    )


def _entries_of(profiles: dict[str, SkillProfile]) -> Callable[[str], bool]:
    return lambda path: path.endswith("SKILL.md") and parent(path) in profiles
