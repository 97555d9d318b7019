"""The sizes in a baseline: a whole update records them, and prune only lowers them."""

from collections.abc import Mapping

from msgspec.structs import replace

from auditor.model.baseline import Baseline
from auditor.model.facts import Facts
from auditor.model.findings import Audit, PromptSize, SkillProfile
from auditor.parse.names import ancestors


def recorded_prompts(old: Baseline, facts: Facts) -> list[PromptSize]:
    """The sizes to record. The prompt that stood first stays first, for programs that read `root_prompt`."""
    unseen = {*(each.path for each in facts.unread), *facts.unchecked}
    sizes = {size.path: size for size in old.root_prompts if not unseen.isdisjoint((size.path, *ancestors(size.path)))}
    sizes |= {prompt.path: PromptSize(prompt.path, prompt.lines, prompt.bytes) for prompt in facts.prompts}
    return sorted(sizes.values(), key=lambda size: not old.root_prompt or size.path != old.root_prompt.path)


def with_prompts(baseline: Baseline, prompts: list[PromptSize]) -> Baseline:
    return replace(baseline, root_prompt=prompts[0] if prompts else None, other_root_prompts=prompts[1:])


def with_totals(old: Baseline, audit: Audit, *, whole: bool) -> Baseline:
    """What is always loaded, and each plugin's release. A narrowed update only fills in what was never recorded."""
    always, releases = old.always, old.releases
    if audit.always is not None and (whole or (always is None and not audit.narrowed_by)):
        always = {path: size for path, size in (always or {}).items() if is_unseen(path, audit)} | audit.always
    if audit.releases is not None and (whole or (releases is None and not audit.narrowed_by)):
        releases = audit.releases | {path: each for path, each in (releases or {}).items() if is_unseen(path, audit)}
    return replace(old, always=always, releases=releases)


def keeping_sizes(old: SkillProfile, now: SkillProfile) -> SkillProfile:
    return old if old.entry_chars is not None else now


def lowered_sizes(old: Baseline, audit: Audit, aliases: Mapping[str, str]) -> Baseline:
    """`aliases` gives the real path of each linked root prompt."""
    sizes = {size.path: size for size in audit.root_prompts}
    prompts = [
        PromptSize(size.path, min(size.lines, now.lines), min(size.bytes, now.bytes))
        for size in old.root_prompts
        for now in [sizes.get(aliases.get(size.path, size.path), size)]
    ]
    skills = {
        folder: replace(
            then,
            entry_chars=lower(then.entry_chars, now.entry_chars),
            other_chars=lower(then.other_chars, now.other_chars),
        )
        for folder, then in old.audited_skills.items()
        for now in [then if is_partly_absent(folder, audit) else audit.profiles.get(folder, then)]
    }
    return replace(with_prompts(old, prompts), audited_skills=skills, always=_lowered_always(old.always, audit))


def lower(recorded: int | None, now: int | None) -> int | None:
    return recorded if recorded is None or now is None else min(recorded, now)


def _lowered_always(old: dict[str, int] | None, audit: Audit) -> dict[str, int] | None:
    """Text that moved from one file to another has not shrunk, so nothing is lowered while any file is larger."""
    if old is None or audit.always is None or audit.narrowed_by:
        return old
    if any(size > old.get(path, 0) for path, size in audit.always.items()):
        return old
    return {path: audit.always.get(path, old[path]) for path in old if path in audit.always or is_unseen(path, audit)}


def is_partly_absent(folder: str, audit: Audit) -> bool:
    return any(folder == "." or folder in ancestors(path) for path in audit.unchecked)


def is_unseen(path: str, audit: Audit) -> bool:
    above = (path, *ancestors(path))
    return is_partly_absent(path, audit) or any(each in audit.unread or each in audit.unchecked for each in above)
