"""What a change adds to the powers of skills, plugins and the project, and what it takes away."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from operator import attrgetter

from auditor.judge.powers import widest_first
from auditor.model.powers import EVERY_TOOL, StoredPower, hashed
from auditor.parse.names import basename, relative
from auditor.track.sides import Side

Powers = list[StoredPower]


def compare_powers(
    old: Sequence[StoredPower], new: Sequence[StoredPower], moved_skills: Mapping[str, str]
) -> tuple[Powers, Powers]:
    """What was gained, and what was lost. A limit that goes is a gain, and a power that changed is in both lists."""
    moved = {("skill", before): after for before, after in moved_skills.items()} | _moved_plugins(old, new)

    def owner_now(power: StoredPower) -> str:
        return moved.get((power.owner_kind, power.owner), power.owner)

    come, gone = list(new), list(old)
    # First those that stayed in their file, so that a gain is shown in the file that made it.
    for identity in (_in_its_file, _in_any_file, _under_any_name):
        waiting = defaultdict(list)
        for power in gone:
            waiting[owner_now(power), identity(power)].append(power)
        come = [power for power in come if not _take_same(waiting[power.owner, identity(power)], power)]
        gone = [power for powers in waiting.values() for power in powers]
    before, after = _Holdings(old, owner_now), _Holdings(new, attrgetter("owner"))
    gained = [*before.lacking(come, after), *after.lifted(gone, before)]
    lost = [*after.lacking(gone, before), *before.lifted(come, after)]
    return widest_first(gained), lost


def _take_same(old: Powers, new: StoredPower) -> bool:
    """Takes from `old` the power that `new` still is. One that has no digest of its declaration stands for any."""
    for place, each in enumerate(old):
        is_same = each.declaration == new.declaration or not (each.declaration and new.declaration)
        if is_same and (each.reached or not new.reached):
            del old[place]
            return True
    return False


class _Holdings:
    """The powers of one side, by file."""

    def __init__(self, powers: Sequence[StoredPower], owner_of: Callable[[StoredPower], str]) -> None:
        self._owner_of = owner_of
        self._held = defaultdict(set)
        for power in powers:
            self._held[self.file_of(power)].add((power.kind, power.hashed_value, power.approved))

    def file_of(self, power: StoredPower) -> tuple[str, str]:
        return self._owner_of(power), relative(power.path, power.owner)

    def lacking(self, powers: Powers, theirs: "_Holdings") -> Powers:
        """Those of the other side's powers that no wider power of the same file includes on this side."""
        return [power for power in powers if power.kind != "limit" and not self._includes(power, theirs)]

    def lifted(self, powers: Powers, theirs: "_Holdings") -> Powers:
        """Those of the other side's limits that matter on this side. A page's limit is on that page alone."""
        return [
            power
            for power in powers
            if power.kind == "limit"
            and (not power.path.endswith(".md") or theirs.file_of(power) in self._held)
            and not self._includes(power, theirs)
        ]

    def _includes(self, power: StoredPower, theirs: "_Holdings") -> bool:
        return not self._held.get(theirs.file_of(power), set()).isdisjoint(_wider_than(power))


def _wider_than(power: StoredPower) -> set[tuple[str, str, bool]]:
    """For `Bash(git:*)`: `Bash`, `Bash(*)` and every tool. A limit that denies includes one that asks."""
    if power.kind not in ("tool", "permission", "limit"):
        return set()
    bare, bracket, _ = power.value.partition("(")
    values = {*([EVERY_TOOL] if power.kind == "tool" else []), *([bare, f"{bare}(*)"] if bracket else [])}
    if power.kind == "limit":
        values |= {re.sub(r"\bask\b", "deny", value, count=1) for value in (power.value, *values)}
    return {(power.kind, hashed(power.kind, value), power.approved) for value in values - {power.value}}


def powers_between(old: Side, new: Side, moved_skills: Mapping[str, str]) -> tuple[Powers, Powers] | None:
    """Of the owners that both sides looked at. None if a side does not know its powers."""
    if old.powers is None or new.powers is None:
        return None
    before, after = (
        [each for each in side if old.covers(each) and new.covers(each)] for side in (old.powers, new.powers)
    )
    return compare_powers(before, after, moved_skills)


def _in_any_file(power: StoredPower) -> Hashable:
    """A page's limit holds for that page alone, so it counts as moved only with its name."""
    page = basename(power.path) if power.kind == "limit" and power.path.endswith(".md") else ""
    return power.owner_kind, power.kind, power.hashed_value, power.approved, power.digest, page


def _in_its_file(power: StoredPower) -> Hashable:
    return _in_any_file(power), relative(power.path, power.owner)


def _under_any_name(power: StoredPower) -> Hashable:
    """A program that was only renamed is the same program."""
    return (power.owner_kind, power.kind, power.content) if power.content else _in_any_file(power)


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
