"""What one side has made better or worse than another."""

from typing import Literal

from msgspec import Struct

from auditor.model.baseline import is_worse
from auditor.model.findings import RANK, Audit, Finding, Level, Severity, usual_level
from auditor.model.powers import StoredPower
from auditor.model.review import PartChange, RuleEdit
from auditor.parse.names import within
from auditor.track.gaps import new_gaps
from auditor.track.growth import Shift, SkillChange, always_shifts, changed_skills, has_sizes, sizes_of
from auditor.track.levels import comparable_levels
from auditor.track.matching import Matching, match
from auditor.track.parts import parts_between
from auditor.track.powers import powers_between
from auditor.track.sides import Recorded, Side, needs_what_is_absent

DIFF_VERSION = 1

ChangeKind = Literal["new", "worse", "moved", "better", "fixed", "unchecked"]
CHANGE_KINDS: tuple[ChangeKind, ...] = ("new", "worse", "moved", "better", "fixed", "unchecked")


class Change(Struct, kw_only=True):
    change: ChangeKind
    criterion: str
    severity: Severity
    level: Level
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
    remedy: str | None = None
    house: bool = False


class Diff(Struct, kw_only=True):
    schema_version: int = DIFF_VERSION
    changes: list[Change]
    # None where a side does not know its parts, as a baseline does not.
    parts_added: list[PartChange] | None
    parts_removed: list[PartChange] | None
    parts_changed: list[PartChange] | None
    # Against a revision: the edits to the configuration, the rules and the baseline.
    rule_edits: list[RuleEdit] = []
    skills_added: list[str]
    skills_removed: list[str]
    skills_moved: dict[str, str]
    root_prompt_lines: Shift
    root_prompt_bytes: Shift
    description_chars: Shift
    # The new side's incomplete rules and their reasons: a regression there would not have been seen.
    incomplete: dict[str, str]
    # The paths and gates that the new side could not read or run, though the old side could, each with the reason.
    new_gaps: dict[str, str]
    gates_run: bool
    # The paths that either side has not checked out, or that rely on such a path, each with the reason.
    unchecked: dict[str, str]
    always_chars: Shift
    always_changed: dict[str, Shift]
    skills_changed: list[SkillChange]
    # All the text of each skill that was added or removed.
    added_chars: dict[str, int]
    removed_chars: dict[str, int]
    # `old` or `new`, for a side that was stored before sizes were measured.
    without_sizes: list[str]
    # None where a side was stored without its powers.
    powers_added: list[StoredPower] | None
    powers_removed: list[StoredPower] | None
    # The release that wrote each side.
    old_written_by: str
    new_written_by: str

    @property
    def regressions(self) -> list[Change]:
        counted = [change for change in self.changes if not change.dismissed]
        return [change for change in counted if change.change in ("new", "worse") and change.severity != "MID"]

    @property
    def is_complete(self) -> bool:
        return not (self.incomplete or self.unchecked or self.new_gaps)


def compare(old: Side, new: Side) -> Diff:
    matching = match(old.findings, old.profiles, new)
    moved = matching.moved_skills
    both = old.profiles is not None and new.profiles is not None
    then, now = ({*(side.profiles or ()), *side.other_skills} if both else set() for side in (old, new))
    added = sorted(folder for folder in now - then - set(moved.values()) if not old.hides(folder))
    removed = sorted(folder for folder in then - now - moved.keys() if not new.hides(folder))
    unseen = {
        folder
        for side in (old, new)
        for folder, profile in (side.profiles or {}).items()
        if profile.description_chars is None or old.hides(folder) or new.hides(folder)
    }
    always_chars, always_changed = always_shifts(old, new)
    powers_added, powers_removed = powers_between(old, new, moved) or (None, None)
    parts_added, parts_removed, parts_changed = parts_between(old, new, moved) or (None, None, None)
    return Diff(
        parts_added=parts_added,
        parts_removed=parts_removed,
        parts_changed=parts_changed,
        new_gaps=new_gaps(old, new, moved),
        changes=_changes(old, new, matching),
        skills_added=added,
        skills_removed=removed,
        skills_moved=dict(sorted(moved.items())),
        root_prompt_lines=Shift(*(sum(size.lines for size in side.root_prompts) for side in (old, new))),
        root_prompt_bytes=Shift(*(sum(size.bytes for size in side.root_prompts) for side in (old, new))),
        description_chars=Shift(_description_total(old, unseen), _description_total(new, unseen)),
        incomplete={rule.id: rule.reason or "" for rule in new.audit.incomplete} if new.audit else {},
        gates_run=new.audit is not None and new.audit.ran_gates,
        unchecked={path: why for side in (old, new) if side.audit for path, why in side.audit.unchecked.items()},
        always_chars=always_chars,
        always_changed=always_changed,
        skills_changed=changed_skills(old, new, moved),
        added_chars=sizes_of(new, added),
        removed_chars=sizes_of(old, removed),
        without_sizes=[name for name, side in (("old", old), ("new", new)) if not has_sizes(side)],
        powers_added=powers_added,
        powers_removed=powers_removed,
        old_written_by=old.written_by,
        new_written_by=new.written_by,
    )


def _changes(old: Side, new: Side, matching: Matching[Recorded]) -> list[Change]:
    pairs = comparable_levels(matching.pairs, old.written_by, new)
    changes = [_change("fixed", finding, None) for finding in matching.fixed]
    changes += [_change("unchecked", finding, None) for finding in matching.unchecked]
    for finding in new.findings:
        before = pairs.get(finding.fingerprint)
        if before is None and old.audit and _could_not_be_told(finding, old.audit):
            changes.append(_change("unchecked", None, finding))
        elif kind := _kind(before, finding):
            changes.append(_change(kind, before, finding))
    return in_order(changes)


def in_order(changes: list[Change]) -> list[Change]:
    return sorted(
        changes,
        key=lambda c: (CHANGE_KINDS.index(c.change), RANK[c.severity], c.path, c.criterion, c.line or 0, c.subject),
    )


def _could_not_be_told(finding: Recorded, audit: Audit) -> bool:
    """Whether the old side lacked something that is not checked out, and that the finding depends on."""
    is_gap = any(rule.id == finding.criterion and finding.path in rule.unread for rule in audit.incomplete)
    in_its_skill = finding.folder is not None and any(within(path, finding.folder) for path in audit.unchecked)
    return (is_gap and in_its_skill) or needs_what_is_absent(finding, audit)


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
        level=shown.level or usual_level(shown.severity),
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
        remedy=full.remedy if full else None,
        house=isinstance(shown, Finding) and shown.house,
    )


def _description_total(side: Side, unseen: set[str]) -> int | None:
    if side.profiles is None:
        return None
    return sum(profile.description_chars or 0 for folder, profile in side.profiles.items() if folder not in unseen)
