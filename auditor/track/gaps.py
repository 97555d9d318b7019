"""Tells the gaps that a change brings from those that both sides have. A gap is what could not be read or run."""

from collections.abc import Mapping

from auditor.model.findings import RuleState
from auditor.parse.names import join, lineage, relative, within
from auditor.track.sides import Side, lies_in


def new_gaps(old: Side, new: Side, moved_skills: Mapping[str, str]) -> dict[str, str]:
    """The gaps that only the new side has, each with its reason."""
    if new.audit is None:
        return {}
    gaps = {
        path: f"{path}: {new.audit.unread[path]}" if path in new.audit.unread else rule.reason or path
        for rule in new.audit.incomplete
        for path in newly_unread(rule, old, moved_skills)
    }
    absent = (path for path in new.audit.unchecked if _was_checked_out(_earlier_path(path, moved_skills), old))
    return gaps | {path: f"{path}: {new.audit.unchecked[path]}" for path in absent}


def _was_checked_out(path: str, old: Side) -> bool:
    """A baseline does not record what one clone lacked, but it knows the skills that it has seen."""
    if old.audit:
        return not lies_in(path, old.audit.unchecked)
    return any(within(folder, path) for folder in old.profiles or ())


def newly_unread(rule: RuleState, old: Side, moved_skills: Mapping[str, str]) -> list[str]:
    """What a rule could not read, though the old side could. Empty if findings that the baseline accepts say why."""
    before = next((each for each in (old.audit.rules if old.audit else ()) if each.id == rule.id), None)
    known = set(before.unread) if before else old.gaps
    return [] if rule.excused else [path for path in rule.unread if _earlier_path(path, moved_skills) not in known]


def _earlier_path(path: str, moved_skills: Mapping[str, str]) -> str:
    origins = {now: was for was, now in moved_skills.items()}
    folder = next((each for each in lineage(path) if each in origins), None)
    return (
        path if folder is None else origins[folder] if folder == path else join(origins[folder], relative(path, folder))
    )
