"""What one side has made better or worse than another."""

from typing import Literal

from msgspec import Struct

from auditor.model.findings import RANK, Finding, Severity
from auditor.track.matching import is_worse, match
from auditor.track.sides import Recorded, Side

DIFF_VERSION = 1

ChangeKind = Literal["new", "worse", "moved", "better", "fixed", "unchecked"]
CHANGE_KINDS: tuple[ChangeKind, ...] = ("new", "worse", "moved", "better", "fixed", "unchecked")


class Change(Struct, kw_only=True):
    change: ChangeKind
    criterion: str
    severity: Severity
    path: str
    line: int | None
    subject: str
    fingerprint: str
    old_path: str | None
    old_measure: int | None
    measure: int | None
    # Only a finding of the new side has these, and a baseline holds none.
    observed: str | None
    evidence_cmd: str | None
    dismissed: bool


class Shift(Struct):
    """A size on each side; None where that side does not know it."""

    old: int | None
    new: int | None


class Diff(Struct, kw_only=True):
    schema_version: int = DIFF_VERSION
    changes: list[Change]
    skills_added: list[str]
    skills_removed: list[str]
    skills_moved: dict[str, str]
    root_prompt_lines: Shift
    root_prompt_bytes: Shift
    description_chars: Shift
    # The new side's incomplete rules and their reasons: a regression there would not have been seen.
    incomplete: dict[str, str]
    gates_run: bool

    @property
    def regressions(self) -> list[Change]:
        return [c for c in self.changes if c.change in ("new", "worse") and c.severity != "MID" and not c.dismissed]


def compare(old: Side, new: Side) -> Diff:
    matching = match(old.findings, old.profiles, new)
    changes = [_change("fixed", finding, None) for finding in matching.fixed]
    changes += [_change("unchecked", finding, None) for finding in matching.unchecked]
    for finding in new.findings:
        before = matching.pairs.get(finding.fingerprint)
        if kind := _kind(before, finding):
            changes.append(_change(kind, before, finding))
    changes.sort(
        key=lambda c: (CHANGE_KINDS.index(c.change), RANK[c.severity], c.path, c.criterion, c.line or 0, c.subject)
    )
    moved = matching.moved_skills
    both = old.profiles is not None and new.profiles is not None
    then, now = ({*(side.profiles or ()), *side.other_skills} if both else set() for side in (old, new))
    unseen = old.other_skills | new.other_skills
    unseen |= {
        f for side in (old, new) for f, profile in (side.profiles or {}).items() if profile.description_chars is None
    }
    return Diff(
        changes=changes,
        skills_added=sorted(now - then - set(moved.values())),
        skills_removed=sorted(then - now - moved.keys()),
        skills_moved=dict(sorted(moved.items())),
        root_prompt_lines=Shift(*(sum(size.lines for size in side.root_prompts) for side in (old, new))),
        root_prompt_bytes=Shift(*(sum(size.bytes for size in side.root_prompts) for side in (old, new))),
        description_chars=Shift(_description_total(old, unseen), _description_total(new, unseen)),
        incomplete={rule.id: rule.reason or "" for rule in new.audit.incomplete} if new.audit else {},
        gates_run=new.audit is not None and new.audit.gates is not None,
    )


def _kind(old: Recorded | None, new: Recorded) -> ChangeKind | None:
    if old is None:
        return "new"
    if is_worse(old, new):
        return "worse"
    if is_worse(new, old):
        return "better"
    return "moved" if old.fingerprint != new.fingerprint else None


def _change(kind: ChangeKind, old: Recorded | None, new: Recorded | None) -> Change:
    shown = new or old
    assert shown is not None
    full = new if isinstance(new, Finding) else None
    return Change(
        change=kind,
        criterion=shown.criterion,
        severity=shown.severity,
        path=shown.path,
        line=full.line if full else None,
        subject=shown.subject,
        fingerprint=shown.fingerprint,
        old_path=old.path if old else None,
        old_measure=old.measure if old else None,
        measure=new.measure if new else None,
        observed=full.observed if full else None,
        evidence_cmd=full.evidence_cmd if full else None,
        dismissed=full is not None and full.status == "dismissed",
    )


def _description_total(side: Side, unseen: frozenset[str]) -> int | None:
    if side.profiles is None:
        return None
    return sum(profile.description_chars or 0 for folder, profile in side.profiles.items() if folder not in unseen)
