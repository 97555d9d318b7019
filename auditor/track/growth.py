"""How the sizes of two sides differ, in characters: what is always loaded, and each skill."""

from collections.abc import Mapping

from msgspec import Struct

from auditor.model.findings import SkillProfile
from auditor.track.sides import Side
from auditor.track.sizes import is_partly_absent, is_unseen


class Shift(Struct):
    """A size on each side; None where that side does not know it."""

    old: int | None
    new: int | None

    @property
    def step(self) -> int:
        return 0 if self.old is None or self.new is None else self.new - self.old


def is_slight(old: int | None, new: int | None) -> bool:
    """Whether a size has changed, but by less than a twentieth."""
    return old is not None and new is not None and 0 < abs(new - old) * 20 < old


class SkillChange(Struct, kw_only=True):
    folder: str
    description_chars: Shift
    entry_chars: Shift
    other_chars: Shift
    description_changed: bool
    # Of a description that changed. A stored side has no text.
    old_description: str | None = None
    description: str | None = None

    @property
    def step(self) -> int:
        return self.entry_chars.step + self.other_chars.step


def always_shifts(old: Side, new: Side) -> tuple[Shift, dict[str, Shift]]:
    """The total, and the files that changed, largest growth first. A file that a side could not see is in neither."""
    audits = [side.audit for side in (old, new) if side.audit]
    then, now = (
        None
        if side.always is None
        else {path: size for path, size in side.always.items() if not any(is_unseen(path, each) for each in audits)}
        for side in (old, new)
    )
    total = Shift(*(None if sizes is None else sum(sizes.values()) for sizes in (then, now)))
    if then is None or now is None:
        return total, {}
    files = {path: Shift(then.get(path, 0), now.get(path, 0)) for path in sorted({*then, *now})}
    return total, dict(sorted(((p, shift) for p, shift in files.items() if shift.step), key=lambda item: -item[1].step))


def changed_skills(old: Side, new: Side, moved: Mapping[str, str]) -> list[SkillChange]:
    """Of the skills that both sides have, those with another size or description, largest growth first."""
    changes = []
    for before, then in (old.profiles or {}).items():
        folder = moved.get(before, before)
        if now := (new.profiles or {}).get(folder):
            change = SkillChange(
                folder=folder,
                description_chars=Shift(then.description_chars, now.description_chars),
                entry_chars=Shift(then.entry_chars, now.entry_chars),
                other_chars=Shift(_other_chars(old, before, then), _other_chars(new, folder, now)),
                description_changed=_is_redescribed(then, now),
            )
            if change.description_changed:
                change.old_description, change.description = old.description_of(before), new.description_of(folder)
            if change.description_changed or change.entry_chars.step or change.other_chars.step:
                changes.append(change)
    return sorted(changes, key=lambda change: (-change.step, change.folder))


def _other_chars(side: Side, folder: str, profile: SkillProfile) -> int | None:
    return None if side.audit and is_partly_absent(folder, side.audit) else profile.other_chars


def _is_redescribed(then: SkillProfile, now: SkillProfile) -> bool:
    if then.description_hash and now.description_hash:
        return then.description_hash != now.description_hash
    return bool(Shift(then.description_chars, now.description_chars).step)


def sizes_of(side: Side, folders: list[str]) -> dict[str, int]:
    """All the text of each of those skills that the side measured."""
    profiles = [(folder, (side.profiles or {}).get(folder)) for folder in folders]
    return {f: p.entry_chars + (p.other_chars or 0) for f, p in profiles if p and p.entry_chars is not None}


def has_sizes(side: Side) -> bool:
    return side.always is not None or any(each.entry_chars is not None for each in (side.profiles or {}).values())
