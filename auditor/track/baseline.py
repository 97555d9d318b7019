"""The two ways a baseline follows the findings: update accepts them, prune only tightens."""

from collections.abc import Mapping

from msgspec.structs import replace

from auditor.model.baseline import Adjudication, Baseline, Entry
from auditor.model.facts import Facts
from auditor.model.findings import RANK, Audit, PromptSize
from auditor.track.matching import after_moves, match, steady_sketch
from auditor.track.sides import Recorded, Side


def recorded_prompts(old: Baseline, facts: Facts) -> list[PromptSize]:
    """The sizes to record. The prompt that stood first stays first, for programs that read `root_prompt`."""
    unread = {each.path for each in facts.unread}
    sizes = [PromptSize(prompt.path, prompt.lines, prompt.bytes) for prompt in facts.prompts]
    sizes += [size for size in old.root_prompts if size.path in unread]
    return sorted(sizes, key=lambda size: not old.root_prompt or size.path != old.root_prompt.path)


def update(old: Baseline, audit: Audit, side: Side, prompts: list[PromptSize]) -> Baseline:
    known = match(old.known_findings, old.audited_skills, side)
    judged = match(old.adjudications, old.audited_skills, side)
    current = {finding.fingerprint: finding for finding in audit.findings}
    followed = [_follow(verdict, current[key]) for key, verdict in judged.pairs.items()]
    unchecked_folders = {entry.folder for entry in (*known.unchecked, *judged.unchecked)} - known.moved_skills.keys()
    kept = {f: p for f, p in old.audited_skills.items() if f in side.other_skills or f in unchecked_folders}
    entries, profiles = list(map(Entry.of, audit.findings)), dict(audit.profiles)
    for entry in entries:
        if before := known.pairs.get(entry.fingerprint):
            entry.sketch = steady_sketch(before.sketch, entry.sketch)
    for folder in profiles.keys() & old.audited_skills.keys():
        sketch = steady_sketch(old.audited_skills[folder].sketch, profiles[folder].sketch)
        profiles[folder] = replace(profiles[folder], sketch=sketch)
    ran = {rule.id for rule in audit.rules if rule.only != []}
    return Baseline(
        root_prompt=prompts[0] if prompts else None,
        other_root_prompts=prompts[1:],
        audited_rules=sorted(ran.union(old.audited_rules)),
        audited_skills=kept | profiles,
        unaudited_skills=sorted(side.other_skills - kept.keys()),
        known_findings=[*entries, *(after_moves(entry, known.moved_skills, {}) for entry in known.unchecked)],
        adjudications=[*followed, *(after_moves(verdict, known.moved_skills, {}) for verdict in judged.unchecked)],
    )


def _follow(verdict: Adjudication, now: Recorded) -> Adjudication:
    """A verdict moves with its finding, but keeps the measure and severity that the person saw."""
    place = ("path", "subject", "occurrence", "folder", "fingerprint")
    return replace(
        verdict, sketch=steady_sketch(verdict.sketch, now.sketch), **{name: getattr(now, name) for name in place}
    )


def prune(old: Baseline, audit: Audit, side: Side, aliases: Mapping[str, str]) -> Baseline:
    """`aliases` gives the real path of each linked root prompt."""
    known = match(old.known_findings, old.audited_skills, side)
    judged = match(old.adjudications, old.audited_skills, side)
    current = {finding.fingerprint: finding for finding in audit.findings}
    sizes = {size.path: size for size in audit.root_prompts}
    prompts = [
        PromptSize(size.path, min(size.lines, now.lines), min(size.bytes, now.bytes))
        for size in old.root_prompts
        for now in [sizes.get(aliases.get(size.path, size.path), size)]
    ]
    entries = [*(replace(e, **_lowered(e, current[key])) for key, e in known.pairs.items()), *known.unchecked]
    verdicts = [*(replace(v, **_lowered(v, current[key])) for key, v in judged.pairs.items()), *judged.unchecked]
    alive = {*audit.profiles, *side.other_skills, *known.moved_skills, *(each.folder for each in (*entries, *verdicts))}
    return replace(
        old,
        root_prompt=prompts[0] if prompts else None,
        other_root_prompts=prompts[1:],
        audited_skills={folder: profile for folder, profile in old.audited_skills.items() if folder in alive},
        known_findings=entries,
        adjudications=verdicts,
    )


def _lowered(entry: Entry, now: Recorded) -> dict[str, object]:
    measures = [measure for measure in (entry.measure, now.measure) if measure is not None]
    return {
        "measure": None if entry.measure is None else min(measures),
        "severity": max(entry.severity, now.severity, key=RANK.__getitem__),
    }
