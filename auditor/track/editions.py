"""An upgrade turns nobody red: what only a later edition of the built-in rules finds does not count yet."""

from collections import Counter
from collections.abc import Mapping

from msgspec.structs import replace

from auditor.model.baseline import is_worse
from auditor.model.findings import RANK, Finding
from auditor.track.matching import Old
from auditor.track.sides import Recorded, Side


def rated_as_today(pairs: Mapping[str, Old], edition: int, new: Side) -> dict[str, Old]:
    """The old findings, at today's severity where we raised it: since their `edition`, or as a spare skill is named."""
    rated = dict(pairs)
    ours = {rule.id for rule in new.audit.rules if rule.builtin_severity} if new.audit else set()
    named = {skill.folder for skill in new.facts.skills if skill.spare and skill.asked_for} if new.facts else set()
    for finding in new.findings:
        old = pairs.get(finding.fingerprint)
        is_our_doing = finding.criterion in ours and (edition < new.edition or finding.folder in named)
        if old and is_our_doing and RANK[finding.severity] <= RANK[old.severity]:
            rated[finding.fingerprint] = replace(old, severity=finding.severity, level=finding.level)
    return rated


def pending_of(pairs: Mapping[str, Recorded], edition: int, new: Side) -> set[str]:
    """The fingerprints of the new and worse findings that the old side's `edition` could not have found."""
    findings = [finding for finding in new.findings if isinstance(finding, Finding)] if edition < new.edition else []
    # A later check's finding can take the number, and so the entry, of a known one with the same subject.
    taken = Counter(_place(f) for f in findings if f.edition > edition and f.fingerprint in pairs)
    pending = set()
    for finding in findings:
        old = pairs.get(finding.fingerprint)
        if finding.edition > edition and (old is None or is_worse(old, finding)):
            pending.add(finding.fingerprint)
        elif old is None and taken[_place(finding)]:
            taken[_place(finding)] -= 1
            pending.add(finding.fingerprint)
    return pending


def _place(finding: Finding) -> tuple[str, str, str]:
    return finding.criterion, finding.path, finding.subject
