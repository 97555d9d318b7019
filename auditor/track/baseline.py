"""The two ways a baseline follows the findings: update accepts them, prune only tightens."""

from collections.abc import Mapping
from typing import TypeVar

from msgspec.structs import replace

from auditor.model.baseline import Adjudication, Baseline, Entry
from auditor.model.findings import LEVELS, RANK, Audit, Finding, SkillProfile
from auditor.model.powers import StoredPower
from auditor.parse.names import lineage, parent
from auditor.track.levels import comparable_levels
from auditor.track.matching import after_moves, match, steady_sketch
from auditor.track.powers import powers_between
from auditor.track.sides import Side, baseline_side
from auditor.track.sizes import is_partly_absent, keeping_sizes, lower, lowered_sizes, with_totals

Kept = TypeVar("Kept", bound=Entry)


def update(old: Baseline, audit: Audit, side: Side, *, every_rule: bool) -> Baseline:
    """`every_rule` is False when flags chose among the rules. The root prompts' sizes stay as they are in `old`."""
    known = match(old.known_findings, old.audited_skills, side)
    judged = match(old.adjudications, old.audited_skills, side)
    current = {finding.fingerprint: finding for finding in audit.findings}
    verdicts = comparable_levels(judged.pairs, old.written_by, side)
    followed = [_follow(each, current[key]) for key, each in verdicts.items()]
    unchecked_folders = {entry.folder for entry in (*known.unchecked, *judged.unchecked)} - known.moved_skills.keys()
    kept = {f: p for f, p in old.audited_skills.items() if side.hides(f) or f in unchecked_folders}
    entries = [_entry(finding, known.pairs.get(key)) for key, finding in current.items()]
    whole = every_rule and not audit.narrowed_by

    def carried_over(entry: Kept) -> Kept:
        """An entry that was not looked at must not pass another release's level off as this one's."""
        moved = after_moves(entry, known.moved_skills, {})
        return replace(moved, level=None) if whole and old.written_by != audit.written_by else moved

    return replace(
        with_totals(old, audit, whole=whole),
        written_by=audit.written_by if whole else old.written_by,
        powers=_powers(old, side) if whole and side.powers is not None else old.powers,
        gaps=_gaps(audit) if whole else sorted({*old.gaps, *_gaps(audit)}),
        audited_rules=sorted({rule.id for rule in audit.rules if rule.only != []}.union(old.audited_rules)),
        audited_skills=kept | _profiles(old, audit, every_rule=every_rule),
        unaudited_skills=sorted(side.other_skills - kept.keys()),
        known_findings=[*entries, *map(carried_over, known.unchecked)],
        adjudications=[*followed, *map(carried_over, judged.unchecked)],
    )


def _powers(old: Baseline, side: Side) -> list[StoredPower]:
    """As digests, since a private file may declare them. What was not seen stays as it is."""
    # Without lines, an edit above one does not change the baseline.
    covered = filter(side.covers, side.powers or ())
    seen = [replace(power, line=None, content="", value=power.hashed_value) for power in covered]
    return sorted([*seen, *(power for power in old.powers or () if not side.covers(power))], key=lambda p: p.owner)


def _gaps(audit: Audit) -> list[str]:
    """Not those that come from what this clone has not checked out, since the next clone may have it."""
    partly_absent = {folder for path in audit.unchecked for folder in lineage(path)} - {"."}
    return [path for path in audit.gaps if partly_absent.isdisjoint([path, parent(path)])]


def _entry(finding: Finding, before: Entry | None) -> Entry:
    entry = Entry.of(finding)
    return replace(entry, sketch=steady_sketch(before.sketch, entry.sketch)) if before else entry


def _profiles(old: Baseline, audit: Audit, *, every_rule: bool) -> dict[str, SkillProfile]:
    profiles = dict(audit.profiles)
    for folder in profiles.keys() & old.audited_skills.keys():
        then, now = old.audited_skills[folder], profiles[folder]
        sized = now if every_rule and not is_partly_absent(folder, audit) else keeping_sizes(then, now)
        profiles[folder] = replace(sized, sketch=steady_sketch(then.sketch, now.sketch))
    return profiles


def _follow(verdict: Adjudication, now: Finding) -> Adjudication:
    """A verdict moves with its finding, but keeps the measure and severity that the person saw."""
    place = ("path", "subject", "occurrence", "about", "folder", "fingerprint")
    return replace(
        verdict, sketch=steady_sketch(verdict.sketch, now.sketch), **{name: getattr(now, name) for name in place}
    )


def prune(old: Baseline, audit: Audit, side: Side, aliases: Mapping[str, str]) -> Baseline:
    """`aliases` gives the real path of each linked root prompt."""
    known = match(old.known_findings, old.audited_skills, side)
    judged = match(old.adjudications, old.audited_skills, side)
    current = {finding.fingerprint: finding for finding in audit.findings}
    entries = [*(_lowered(entry, current[key]) for key, entry in known.pairs.items()), *known.unchecked]
    verdicts = [*(_lowered(verdict, current[key]) for key, verdict in judged.pairs.items()), *judged.unchecked]
    alive = {*audit.profiles, *known.moved_skills, *(each.folder for each in (*entries, *verdicts))}
    given_up = set(map(id, (powers_between(baseline_side(old), side, known.moved_skills) or ([], []))[1]))
    lowered = lowered_sizes(old, audit, aliases)
    return replace(
        lowered,
        audited_skills={
            folder: profile
            for folder, profile in lowered.audited_skills.items()
            if folder in alive or side.hides(folder)
        },
        powers=old.powers and [power for power in old.powers if id(power) not in given_up],
        gaps=old.gaps if audit.narrowed_by else [path for path in old.gaps if path in audit.gaps],
        known_findings=entries,
        adjudications=verdicts,
    )


def _lowered(entry: Kept, now: Finding) -> Kept:
    severity = max(entry.severity, now.severity, key=RANK.__getitem__)
    level = entry.level and max(entry.level, now.level, key=LEVELS.index)
    return replace(entry, measure=lower(entry.measure, now.measure), severity=severity, level=level, about=now.about)
