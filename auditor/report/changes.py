"""A diff, for the terminal and as Markdown."""

from collections import Counter

from auditor.model.findings import LAST_HEADING
from auditor.parse.text import counted
from auditor.report.console import STYLES, Line, Piece, line, verdict_line
from auditor.report.escapes import code, prose
from auditor.report.growth import growth_in_brief, growth_sections, render_growth
from auditor.track.diff import CHANGE_KINDS, Change, Diff
from auditor.track.growth import Shift

_STYLES = {"new": "red", "worse": "red", "fixed": "green", "better": "green", "moved": "blue"}
_KINDS = [*CHANGE_KINDS[:2], "pending", *CHANGE_KINDS[2:]]
_MOST = 5


def _verdict(diff: Diff) -> tuple[str, str]:
    kinds = Counter(map(_kind, diff.changes))
    counts = ", ".join(f"{kinds[kind]} {kind}" for kind in _KINDS if kinds[kind]) or "no finding changed"
    counts = "; ".join([counts, *growth_in_brief(diff)])
    if diff.regressions:
        return "FAIL", f"{counts}; {counted(len(diff.regressions), 'regression')} at BLOCKER or HIGH"
    if diff.incomplete:
        return "INCOMPLETE", f"{counts}; {counted(len(diff.incomplete), 'rule')} could not look everywhere"
    if diff.unchecked:
        return "INCOMPLETE", f"{counts}; {counted(len(diff.unchecked), 'path')} could not be compared"
    return "PASS", counts


def _kind(change: Change) -> str:
    return "pending" if change.pending else change.change


def _notes(diff: Diff) -> list[str]:
    notes = [f"The {side} side has no sizes, so growth cannot be shown." for side in diff.without_sizes]
    if pending := sum(change.pending for change in diff.changes):
        notes.append(f"Pending, and not counted: {counted(pending, 'finding')} of checks newer than the old side.")
    return [*notes, "If that side is the baseline, run `auditor baseline update`."] if notes else []


def _shift(shift: Shift, unit: str) -> str:
    if shift.old is None or shift.new is None:
        return (
            f"{'unknown' if shift.old is None else shift.old} → {'unknown' if shift.new is None else shift.new} {unit}"
        )
    return f"{shift.old} → {shift.new} {unit} ({shift.new - shift.old:+})"


def _figures(diff: Diff, most: int | None) -> dict[str, str]:
    def listed(items: list[str]) -> str:
        rest = f" and {len(items) - most} more" if most and len(items) > most else ""
        return ", ".join(items[:most]) + rest or "none"

    gaps = [] if diff.gates_run else ["gates"]
    gaps += [listed(list(dict.fromkeys(diff.incomplete.values())))] if diff.incomplete else []
    gaps += [listed([f"{path} ({why})" for path, why in diff.unchecked.items()])] if diff.unchecked else []
    moved = (
        {"Skills moved": listed([f"{old} → {new}" for old, new in diff.skills_moved.items()])}
        if diff.skills_moved
        else {}
    )
    return {
        "Skills added": listed(diff.skills_added),
        "Skills removed": listed(diff.skills_removed),
        **moved,
        **({} if diff.always_changed else {"Always loaded": _shift(diff.always_chars, "characters")}),
        "Root prompts": f"{_shift(diff.root_prompt_lines, 'lines')}, {_shift(diff.root_prompt_bytes, 'bytes')}",
        "Descriptions": _shift(diff.description_chars, "characters"),
        **({"Not checked": "; ".join(gaps)} if gaps else {}),
    }


def _place(change: Change) -> str:
    return f"{change.path}:{change.line}" if change.line else change.path


def _detail(change: Change) -> str:
    parts = [change.observed or change.subject]
    if None not in (change.old_measure, change.measure) and change.old_measure != change.measure:
        parts.append(f"{change.old_measure} → {change.measure}")
    if change.old_path not in (None, change.path):
        parts.append(f"was at {change.old_path}")
    return "; ".join(filter(None, [*parts, "dismissed" if change.dismissed else ""]))


def render_changes(diff: Diff, titles: dict[str, str], sides: str, *, verbose: bool) -> list[Line]:
    groups: dict[tuple[str, str], list[Change]] = {}
    for change in sorted(diff.changes, key=lambda change: _KINDS.index(_kind(change))):
        groups.setdefault((_kind(change), change.criterion), []).append(change)
    lines = render_growth(diff, verbose=verbose)
    # Where much has changed, a rule gets one line and an example, so that what grew stays on the screen.
    most = _MOST if len(diff.changes) <= 3 * _MOST else 1
    for (kind, criterion), group in groups.items():
        severity = Piece(group[0].severity, STYLES[group[0].severity])
        shown = group if verbose else group[: most if kind in ("new", "worse") or most > 1 else 0]
        title = Piece(f" {criterion} {titles.get(criterion, '')}", "bold")
        count = Piece(f": {counted(len(group), 'finding')} (--verbose)" if shown != group else "", "dim")
        lines.append(line(Piece(f"{kind} ", _STYLES.get(kind, "yellow")), severity, title, count))
        lines += [line(Piece(_place(c), "underline"), _detail(c) and f": {_detail(c)}", indent=2) for c in shown]
    lines += [line()] if groups else []
    lines += [
        line(Piece(f"{name}: ", "bold"), value) for name, value in _figures(diff, None if verbose else 10).items()
    ]
    lines += [line(" ".join(notes))] if (notes := _notes(diff)) else []
    word, counts = _verdict(diff)
    return [*lines, verdict_line(word, f"{counts} ({sides})")]


def render_changes_report(diff: Diff, titles: dict[str, str]) -> str:
    word, counts = _verdict(diff)
    lines = ["# Skills audit: what changed", "", f"**{word}**: {counts}."]
    lines += ["", " ".join(notes)] if (notes := _notes(diff)) else []
    lines += [*growth_sections(diff), "", "## Totals", ""]
    lines += [f"- {name}: {prose(value)}" for name, value in _figures(diff, None).items()]
    for kind in _KINDS:
        changes = [change for change in diff.changes if _kind(change) == kind]
        lines += ["", f"## {kind.capitalize()}", ""] if changes else []
        for change in changes:
            title = prose(f"{change.criterion} {titles.get(change.criterion, '')}".strip())
            lines.append(f"- {change.severity} {title}, at {code(_place(change))}")
            lines += [f"  - {prose(_detail(change))}"] if _detail(change) else []
            lines += [f"  - Evidence: {code(change.evidence_cmd)}"] if change.evidence_cmd else []
    note = "Notes may go below. Verdicts that a baseline should keep go in the report of `auditor audit --report`."
    return "\n".join([*lines, "", note, "", LAST_HEADING, ""])
