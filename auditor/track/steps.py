"""The largest steps in size between one point of a history and the next, each traced to a commit."""

from itertools import pairwise
from typing import Literal, NamedTuple

from msgspec import Struct

from auditor.model.findings import Audit
from auditor.track.commits import Commit, main_commit

Measure = Literal["always_chars", "skill_chars"]
MEASURES: tuple[Measure, ...] = ("always_chars", "skill_chars")
_STEPS_EACH = 3
_MOST_PATHS = 200


class Step(Struct, kw_only=True):
    measure: Measure
    change: int
    # The two points, and how many commits lead from one to the other.
    old: str
    new: str
    commits: int
    # The one of those that did most of it, and the file or skill that changed most.
    commit: str
    date: str
    subject: str
    path: str


class Sizes(NamedTuple):
    """The characters of each file that is always loaded, and of each skill."""

    at: Commit
    always_chars: dict[str, int]
    skill_chars: dict[str, int]

    @staticmethod
    def of(commit: Commit, audit: Audit) -> "Sizes":
        skills = {folder: (each.entry_chars or 0) + (each.other_chars or 0) for folder, each in audit.profiles.items()}
        return Sizes(commit, audit.always or {}, skills)


def largest_steps(root: str, sizes: list[Sizes]) -> list[Step]:
    steps = []
    for measure in MEASURES:
        changes = [(sum(_differences(*pair, measure).values()), pair) for pair in pairwise(sizes)]
        largest = sorted(changes, key=lambda each: -abs(each[0]))[:_STEPS_EACH]
        steps += [_step(root, measure, change, *pair) for change, pair in largest if change]
    return steps


def _differences(old: Sizes, new: Sizes, measure: Measure) -> dict[str, int]:
    then, now = getattr(old, measure), getattr(new, measure)
    return {path: step for path in sorted({*then, *now}) if (step := now.get(path, 0) - then.get(path, 0))}


def _step(root: str, measure: Measure, change: int, old: Sizes, new: Sizes) -> Step:
    differences = _differences(old, new, measure)
    paths = sorted(differences, key=lambda path: -abs(differences[path]))[:_MOST_PATHS]
    commit, count = main_commit(root, old.at.name, new.at, paths, grew=change > 0)
    return Step(
        measure=measure,
        change=change,
        old=old.at.name,
        new=new.at.name,
        commits=count,
        commit=commit.name,
        date=commit.date,
        subject=commit.subject,
        path=max(differences, key=lambda path: differences[path] * change),
    )
