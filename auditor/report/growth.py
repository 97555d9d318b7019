"""What grew between two sides, and which descriptions changed, for the terminal and as Markdown."""

from auditor.parse.text import counted, shorten
from auditor.report.console import Line, Piece, line, table
from auditor.report.escapes import code, prose
from auditor.track.diff import Diff
from auditor.track.growth import Shift, SkillChange, is_slight

_MOST = 8
_HEADER = ["Skill", "Change", "SKILL.md", "Other files"]


def growth_in_brief(diff: Diff) -> list[str]:
    parts = [f"always loaded {diff.always_chars.step:+,} characters"] if diff.always_chars.step else []
    if grown := [change.step for change in diff.skills_changed if change.step > 0]:
        parts.append(f"{counted(len(grown), 'skill')} grew by {sum(grown):,} characters")
    return parts


def _span(shift: Shift) -> str:
    old, new = ("unknown" if size is None else f"{size:,}" for size in (shift.old, shift.new))
    return old if shift.old == shift.new else f"{old} → {new}"


def _span_and_step(shift: Shift) -> str:
    return f"{_span(shift)} characters" + (f" ({shift.step:+,})" if shift.step else "")


def _skill_rows(diff: Diff, *, verbose: bool = True) -> list[list[str]]:
    """A skill that came or went is growth too."""
    resized = [change for change in diff.skills_changed if change.entry_chars.step or change.other_chars.step]
    resized = [change for change in resized if verbose or not _is_slight(change)]
    rows = [(each.step, each.folder, _span(each.entry_chars), _span(each.other_chars)) for each in resized]
    rows += [(size, folder, "added", "") for folder, size in diff.added_chars.items()]
    rows += [(-size, folder, "removed", "") for folder, size in diff.removed_chars.items()]
    return [[folder, f"{step:+,}", *rest] for step, folder, *rest in sorted(rows, key=lambda row: (-row[0], row[1]))]


def _is_slight(change: SkillChange) -> bool:
    return all(not each.step or is_slight(each.old, each.new) for each in (change.entry_chars, change.other_chars))


def _redescribed(diff: Diff) -> list[SkillChange]:
    changes = [change for change in diff.skills_changed if change.description_changed]
    return sorted(changes, key=lambda change: (-abs(change.description_chars.step), change.folder))


def _rest(count: int, most: int | None) -> list[Line]:
    return [line(Piece(f"… and {count - most} more (--verbose)", "dim"), indent=2)] if most and count > most else []


def render_growth(diff: Diff, *, verbose: bool) -> list[Line]:
    most, lines = None if verbose else _MOST, []
    if diff.always_changed:
        files = list(diff.always_changed.items())
        lines.append(line(Piece("Always loaded: ", "bold"), _span_and_step(diff.always_chars)))
        lines += [line(f"{path}: {_span_and_step(shift)}", indent=2) for path, shift in files[:most]]
        lines += _rest(len(files), most)
    if rows := _skill_rows(diff, verbose=verbose):
        lines.append(line(Piece("Skills, largest growth first, in characters:", "bold")))
        lines += [each._replace(indent=2) for each in table(_HEADER, rows[:most], right=range(1, 4))]
        lines += _rest(len(rows), most)
    if diff.parts_changed is None and (changes := _redescribed(diff)):
        lines.append(line(Piece("Descriptions that changed, and with them when a skill triggers:", "bold")))
        for change in changes[:most]:
            lines.append(line(f"{change.folder}: {_span_and_step(change.description_chars)}", indent=2))
            texts = _texts(change) if verbose or len(changes) <= 3 else []
            lines += [
                line(Piece(f"{when}: {text if verbose else shorten(text, 200)}", "dim"), indent=4)
                for when, text in texts
            ]
        lines += _rest(len(changes), most)
    return [*lines, line()] if lines else []


def _texts(change: SkillChange) -> list[tuple[str, str]]:
    texts = (("was", change.old_description), ("now", change.description))
    return [(when, " ".join(text.split())) for when, text in texts if text]


def growth_sections(diff: Diff) -> list[str]:
    lines = []
    if diff.always_changed:
        lines += ["", "## Always loaded", "", f"{_span_and_step(diff.always_chars)}.", ""]
        lines += [f"- {code(path)}: {_span_and_step(shift)}" for path, shift in diff.always_changed.items()]
    if rows := _skill_rows(diff):
        lines += ["", "## Skills, largest growth first", "", "In characters.", ""]
        lines += [f"| {' | '.join(_HEADER)} |", "|---|--:|--:|--:|"]
        lines += [f"| {prose(folder)} | {' | '.join(sizes)} |" for folder, *sizes in rows]
    if changes := _redescribed(diff):
        lines += ["", "## Descriptions that changed", ""]
        for change in changes:
            lines.append(f"- {code(change.folder)}: {_span_and_step(change.description_chars)}")
            lines += [f"  - {when.capitalize()}: {prose(text)}" for when, text in _texts(change)]
    return lines
