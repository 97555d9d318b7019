"""A diff, for the terminal and as Markdown."""

from collections import Counter
from collections.abc import Container
from itertools import zip_longest

from auditor.model.findings import LAST_HEADING
from auditor.parse.text import counted
from auditor.report.console import STYLES, Line, Piece, line, verdict_line
from auditor.report.escapes import code, prose
from auditor.report.growth import growth_in_brief, growth_sections, render_growth
from auditor.report.powers import Wording, render_gained
from auditor.report.review import parts_in_brief, render_review, review_sections
from auditor.report.summary import gravity, is_shown, label
from auditor.track.diff import CHANGE_KINDS, Change, Diff
from auditor.track.growth import Shift, is_slight

_STYLES = {"new": "red", "worse": "red", "fixed": "green", "better": "green", "moved": "blue"}
_MOST = 5


def _verdict(diff: Diff) -> tuple[str, str]:
    kinds = Counter(change.change for change in diff.changes if change.level != "note")
    notes = [f"{counted(count, 'note')} changed (--all)"] if (count := len(diff.changes) - kinds.total()) else []
    counts = (
        ", ".join(f"{kinds[kind]} {kind}" for kind in CHANGE_KINDS if kinds[kind])
        or f"no {'error or warning' if notes else 'finding'} changed"
    )
    counts = "; ".join([counts, *parts_in_brief(diff), *notes, *growth_in_brief(diff)])
    if diff.regressions:
        return "FAIL", f"{counts}; {counted(len(diff.regressions), 'failing regression')}"
    if diff.incomplete:
        return "INCOMPLETE", f"{counts}; {counted(len(diff.incomplete), 'rule')} could not look everywhere"
    if diff.unchecked:
        return "INCOMPLETE", f"{counts}; {counted(len(diff.unchecked), 'path')} could not be compared"
    return "PASS", counts


def _notes(diff: Diff) -> list[str]:
    notes = [f"The {side} side has no sizes, so growth cannot be shown." for side in diff.without_sizes]
    notes += ["One side was stored without its powers, so what was gained is unknown."] * (diff.powers_added is None)
    if diff.regressions and diff.old_written_by != diff.new_written_by:
        notes.append(f"Auditor {diff.old_written_by} wrote the old side, so the upgrade may have found the new errors.")
    if diff.powers_added and diff.old_written_by != diff.new_written_by:
        notes.append(f"Auditor {diff.old_written_by} listed fewer kinds of power, so some of these gains may be old.")
    return [*notes, "If that side is the baseline, run `auditor baseline update`."] if notes else []


def _shift(shift: Shift, unit: str) -> str:
    if shift.old is None or shift.new is None:
        return (
            f"{'unknown' if shift.old is None else shift.old} → {'unknown' if shift.new is None else shift.new} {unit}"
        )
    return f"{shift.old} → {shift.new} {unit} ({shift.new - shift.old:+})"


def _figures(diff: Diff, most: int | None) -> dict[str, str]:
    """With `most`, only those that say something, and at most so many items in each."""

    def listed(items: list[str]) -> str:
        rest = f" and {len(items) - most} more" if most and len(items) > most else ""
        return ", ".join(items[:most]) + rest or ("" if most else "none")

    def shifted(*shifts: tuple[Shift, str]) -> str:
        return ", ".join(_shift(*each) for each in shifts) if not most or any(each.step for each, _ in shifts) else ""

    gaps = [] if diff.gates_run or most else ["gates"]
    gaps += [listed(list(dict.fromkeys(diff.incomplete.values())))] if diff.incomplete else []
    gaps += [listed([f"{path} ({why})" for path, why in diff.unchecked.items()])] if diff.unchecked else []
    moves = [f"{old} → {new}" for old, new in diff.skills_moved.items()]
    has_parts = most and diff.parts_added is not None
    figures = {
        "Skills added": "" if has_parts else listed(diff.skills_added),
        "Skills removed": "" if has_parts else listed(diff.skills_removed),
        "Skills moved": listed(moves) if moves else "",
        "Always loaded": "" if diff.always_changed else shifted((diff.always_chars, "characters")),
        "Root prompts": shifted((diff.root_prompt_lines, "lines"), (diff.root_prompt_bytes, "bytes")),
        "Descriptions": shifted((diff.description_chars, "characters")),
        "Not checked": "; ".join(gaps),
    }
    return {name: value for name, value in figures.items() if value}


def _place(change: Change) -> str:
    return f"{change.path}:{change.line}" if change.line else change.path


def _is_slight(change: Change) -> bool:
    """Such as a long file that has gained two lines."""
    return change.level != "error" and is_slight(change.old_measure, change.measure)


def _detail(change: Change) -> str:
    parts = [change.observed or change.subject]
    if None not in (change.old_measure, change.measure) and change.old_measure != change.measure:
        parts.append(f"{change.old_measure} → {change.measure}")
    if change.old_path not in (None, change.path):
        parts.append(f"was at {change.old_path}")
    return "; ".join(filter(None, [*parts, "dismissed" if change.dismissed else ""]))


def render_changes(
    diff: Diff, titles: dict[str, str], sides: str, notes: Container[str] | None, *, verbose: bool
) -> list[Line]:
    changes = [change for change in diff.changes if is_shown(change, notes) and (verbose or not _is_slight(change))]
    groups: dict[tuple[str, str, str], list[Change]] = {}
    for change in sorted(
        changes, key=lambda change: (change.house, CHANGE_KINDS.index(change.change), gravity(change))
    ):
        groups.setdefault((change.change, label(change), change.criterion), []).append(change)
    lines = render_review(diff, verbose=verbose)
    if gained := render_gained(diff.powers_added or (), diff.powers_removed or (), verbose=verbose):
        lines += [*gained, line()]
    # Where much has changed, a rule gets one line and an example, so that what grew stays on the screen.
    most = _MOST if len(changes) <= 3 * _MOST else 1
    for (kind, level, criterion), group in groups.items():
        is_news = kind in ("new", "worse")
        shown = group if verbose else group[: most if is_news or most > 1 else 0]
        title = Piece(f" {criterion} {titles.get(criterion, '')}", "bold")
        count = Piece(f": {counted(len(group), 'finding')} (--verbose)" if shown != group else "", "dim")
        lines.append(line(Piece(f"{kind} ", _STYLES.get(kind, "yellow")), Piece(level, STYLES[level]), title, count))
        for each, following in zip_longest(shown, shown[1:]):
            lines.append(line(Piece(_place(each), "underline"), _detail(each) and f": {_detail(each)}", indent=2))
            if is_news and each.remedy and (not following or following.remedy != each.remedy):
                lines.append(line(Piece("remedy: ", "green"), each.remedy, indent=2))
    lines += [line()] if groups else []
    lines += render_growth(diff, verbose=verbose)
    lines += [
        line(Piece(f"{name}: ", "bold"), value) for name, value in _figures(diff, None if verbose else 10).items()
    ]
    lines += [line(" ".join(remarks))] if (remarks := _notes(diff)) else []
    word, counts = _verdict(diff)
    return [*lines, verdict_line(word, f"{counts} ({sides})")]


def render_changes_report(diff: Diff, titles: dict[str, str]) -> str:
    word, counts = _verdict(diff)
    lines = ["# Skills audit: what changed", "", f"**{word}**: {counts}."]
    lines += ["", " ".join(notes)] if (notes := _notes(diff)) else []
    lines += review_sections(diff)
    lines += _powers_section(diff)
    lines += [*growth_sections(diff), "", "## Totals", ""]
    lines += [f"- {name}: {prose(value)}" for name, value in _figures(diff, None).items()]
    for kind in CHANGE_KINDS:
        changes = [change for change in diff.changes if change.change == kind]
        lines += ["", f"## {kind.capitalize()}", ""] if changes else []
        for change in changes:
            title = prose(f"{change.criterion} {titles.get(change.criterion, '')}".strip())
            lines.append(f"- {change.level} ({change.severity}) {title}, at {code(_place(change))}")
            lines += [f"  - {prose(_detail(change))}"] if _detail(change) else []
            lines += [f"  - Evidence: {code(change.evidence_cmd)}"] if change.evidence_cmd else []
    note = "Notes may go below. Verdicts that a baseline should keep go in the report of `auditor audit --report`."
    return "\n".join([*lines, "", note, "", LAST_HEADING, ""])


def _powers_section(diff: Diff) -> list[str]:
    wording = Wording(diff.powers_removed or ())
    items = [
        f"- {code(power.path)}: {wording.kind(power.kind)} {code(wording.value(power))}"
        + "".join(f" ({mark})" for mark in wording.marks(power))
        for power in diff.powers_added or ()
        if power.reached
    ]
    return ["", "## Powers gained", "", *items] if items else []
