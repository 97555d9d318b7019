"""What a change adds to the powers of skills, plugins and the project, and what it takes away."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence

from auditor.model.powers import StoredPower
from auditor.parse.names import basename, relative
from auditor.track.sides import Side

Powers = list[StoredPower]


def compare_powers(
    old: Sequence[StoredPower], new: Sequence[StoredPower], moved_skills: Mapping[str, str]
) -> tuple[Powers, Powers]:
    """What was added, and what was removed. A command whose script changed is in both, with two digests."""
    moved = {("skill", before): after for before, after in moved_skills.items()} | _moved_plugins(old, new)
    added, removed = list(new), list(old)
    # First those that stayed in their file, so that a gain is shown in the file that made it.
    for identity in (_in_its_file, _in_any_file):
        waiting = defaultdict(list)
        for power in removed:
            waiting[moved.get((power.owner_kind, power.owner), power.owner), identity(power)].append(power)
        added = [power for power in added if not ((same := waiting[power.owner, identity(power)]) and same.pop(0))]
        removed = [power for powers in waiting.values() for power in powers]
    return added, removed


def powers_between(old: Side, new: Side, moved_skills: Mapping[str, str]) -> tuple[Powers, Powers] | None:
    """Of the owners that both sides looked at. None if a side does not know its powers."""
    if old.powers is None or new.powers is None:
        return None
    before, after = (
        [each for each in side if old.covers(each) and new.covers(each)] for side in (old.powers, new.powers)
    )
    return compare_powers(before, after, moved_skills)


def _in_any_file(power: StoredPower) -> Hashable:
    value = basename(power.value) if power.kind in ("script", "binary") else power.value
    return power.owner_kind, power.kind, value, power.approved, power.digest


def _in_its_file(power: StoredPower) -> Hashable:
    return _in_any_file(power), relative(power.path, power.owner)


def _moved_plugins(old: Sequence[StoredPower], new: Sequence[StoredPower]) -> dict[tuple[str, str], str]:
    """A plugin that has gone is the one that has come with most of the same powers in the same files."""
    before, after = _by_plugin(old), _by_plugin(new)
    come, moved = sorted(after.keys() - before.keys()), {}
    for gone in sorted(before.keys() - after.keys()):
        shared = {folder: len(before[gone] & after[folder]) for folder in come}
        if (best := max(come, key=shared.__getitem__, default=None)) and shared[best] * 2 >= len(before[gone]):
            moved["plugin", gone] = best
            come.remove(best)
    return moved


def _by_plugin(powers: Sequence[StoredPower]) -> dict[str, set[Hashable]]:
    plugins = defaultdict(set)
    for power in powers:
        if power.owner_kind == "plugin":
            plugins[power.owner].add(_in_its_file(power))
    return plugins
