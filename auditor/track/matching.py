"""Pairs old findings with new ones: by fingerprint, then through moved skills, then through moved files."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

from msgspec.structs import replace

from auditor.model.findings import SkillProfile, fingerprint
from auditor.parse.names import basename, join, relative, within
from auditor.track.sides import Recorded, Side

Old = TypeVar("Old", bound=Recorded)

_COMMONEST_HASH = 200
_ALIKE = 0.5


class Matching(NamedTuple, Generic[Old]):
    # The old finding for each new one, by the new one's fingerprint.
    pairs: dict[str, Old]
    fixed: list[Old]
    unchecked: list[Old]
    moved_skills: dict[str, str]


def match(old: Sequence[Old], old_profiles: Mapping[str, SkillProfile] | None, new: Side) -> Matching[Old]:
    profiles, before = new.profiles or {}, old_profiles or {}
    moved = _pair_places(
        {folder: p.sketch for folder, p in before.items() if folder not in profiles and not new.hides(folder)},
        {folder: p.sketch for folder, p in profiles.items() if folder not in before},
    )
    pairing = _Pairing[Old](new)
    left = pairing.pair(old, lambda finding: finding)
    left = pairing.pair(left, lambda finding: after_moves(finding, moved, {})) if moved else left
    # A skill that has gone may have moved to a folder outside a narrowed audit.
    vanished = before.keys() - profiles.keys() - moved.keys() if new.other_skills - before.keys() else set()
    seen = [finding.folder not in vanished and new.looked_at(after_moves(finding, moved, {})) for finding in left]
    unchecked = [finding for finding, looked in zip(left, seen, strict=True) if not looked]
    left = [finding for finding, looked in zip(left, seen, strict=True) if looked]
    known_paths = {finding.path for finding in old}
    moved_files = _pair_places(
        {f.path: f.sketch for f in left if f.sketch and not new.has(_path_after(f, moved))},
        {f.path: f.sketch for f in pairing.waiting.values() if f.sketch and f.path not in known_paths},
    )
    left = pairing.pair(left, lambda finding: after_moves(finding, moved, moved_files)) if moved_files else left
    return Matching(pairing.pairs, left, unchecked, moved)


class _Pairing(Generic[Old]):
    def __init__(self, new: Side) -> None:
        self.waiting = {finding.fingerprint: finding for finding in new.findings}
        self.pairs: dict[str, Old] = {}

    def pair(self, findings: Sequence[Old], today: Callable[[Old], Old]) -> list[Old]:
        """Gives those that find no counterpart at the place where `today` puts them."""
        left = [old for old in findings if not self._take(old, self.waiting.get(today(old).fingerprint))]
        # Mending one of several defects at a place renumbers the others.
        by_defect = {_defect(new): new.fingerprint for new in self.waiting.values() if new.about}
        return [old for old in left if not self._take(old, self.waiting.get(by_defect.get(_defect(today(old)), "")))]

    def _take(self, old: Old, new: Recorded | None) -> bool:
        if new is None or (old.about and new.about not in (None, old.about)):
            return False
        self.pairs[self.waiting.pop(new.fingerprint).fingerprint] = old
        return True


def _defect(finding: Recorded) -> tuple[str, str, str, str | None]:
    return finding.criterion, finding.path, finding.subject, finding.about


def _path_after(finding: Recorded, moved_skills: Mapping[str, str]) -> str:
    if finding.folder and finding.folder in moved_skills and within(finding.path, finding.folder):
        return join(moved_skills[finding.folder], relative(finding.path, finding.folder))
    return finding.path


def after_moves(finding: Old, moved_skills: Mapping[str, str], moved_files: Mapping[str, str]) -> Old:
    """The same finding where its skill or file now is."""
    path = moved_files.get(finding.path) or _path_after(finding, moved_skills)
    folder = moved_skills.get(finding.folder or "", finding.folder)
    subject = (folder or "") if finding.subject == finding.folder else finding.subject
    key = fingerprint(finding.criterion, path, subject, finding.occurrence)
    return replace(finding, path=path, folder=folder, subject=subject, fingerprint=key)


def _pair_places(gone: dict[str, str], come: dict[str, str]) -> dict[str, str]:
    """Pairs paths that went with paths that came, by their sketches. A name only decides between equals.

    Each is used once, so a copy is new.
    """
    pairs: dict[str, str] = {}
    keys: list[Callable[[str, str], Hashable]] = [
        lambda path, sketch: (basename(path), sketch),
        lambda _, sketch: sketch,
    ]
    for key in keys:
        arrivals = defaultdict(list)
        for path in sorted(come, reverse=True):
            arrivals[key(path, come[path])].append(path)
        for path in sorted(gone):
            if gone[path] and arrivals[wanted := key(path, gone[path])]:
                pairs[path] = arrivals[wanted].pop()
                del gone[path], come[pairs[path]]
    holders = defaultdict(list)
    for path, sketch in come.items():
        for value in _hashes(sketch):
            holders[value].append(path)
    scores = []
    for path, sketch in gone.items():
        others = {p for value in _hashes(sketch) if len(holders[value]) < _COMMONEST_HASH for p in holders[value]}
        scores += [(-_likeness(sketch, come[p]), basename(path) != basename(p), path, p) for p in others]
    for score, _, path, other in sorted(scores):
        if -score > _ALIKE and path in gone and other in come:
            pairs[path] = other
            del gone[path], come[other]
    return pairs


def _hashes(sketch: str) -> list[str]:
    return [sketch[start : start + 4] for start in range(0, len(sketch), 4)]


def _likeness(one: str, other: str) -> float:
    first, second = set(_hashes(one)), set(_hashes(other))
    return len(first & second) / min(len(first), len(second)) if first and second else 0


def steady_sketch(old: str, new: str) -> str:
    """The recorded sketch for as long as it still recognises its file, so that edits do not churn the baseline."""
    return old if _likeness(old, new) > _ALIKE else new
