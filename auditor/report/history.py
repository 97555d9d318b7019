"""History as tables for the terminal."""

from auditor.parse.text import shorten
from auditor.report.console import Line, Piece, line, table
from auditor.track.history import History

_MEASURES = {"always_chars": "always loaded", "skill_chars": "skills"}
_MOST_FILES = 10


def render_history(history: History) -> list[Line]:
    return [*_points(history), *_steps(history), *_unread(history), *_rules(history)]


def _points(history: History) -> list[Line]:
    header = ["Date", "Commit", "Skills", "HIGH", "MID", "Contributors", "Users", "SKILL.md", "Other files", "Subject"]
    rows = [
        [
            point.date,
            point.commit[:8] + ("*" if point.unread else ""),
            point.skills,
            point.findings["BLOCKER"] + point.findings["HIGH"],
            point.findings["MID"],
            *(
                f"{size:,}"
                for size in (point.contributor_chars, point.user_chars, point.entry_chars, point.other_chars)
            ),
            shorten(point.subject, 30),
        ]
        for point in history.points
    ]
    note = (
        "Sizes are in characters. Contributors and Users: what is always loaded for those who work in the repository, "
        "and for those who install all of it."
    )
    return [*table(header, rows, right=range(2, 9)), line(Piece(note, "dim"))]


def _steps(history: History) -> list[Line]:
    lines = [line(), line(Piece("Largest steps:", "bold"))] if history.steps else []
    for step in history.steps:
        among = f"over {step.commits} commits, led by" if step.commits > 1 else "by"
        commit = f"{step.commit[:8]} ({step.date}) {shorten(step.subject, 60)}"
        lines.append(line(f"{_MEASURES[step.measure]} {step.change:+,} {among} {commit}", indent=2))
        lines.append(line(Piece(f"most in {step.path}", "dim"), indent=4))
    return lines


def _unread(history: History) -> list[Line]:
    commits: dict[tuple[str, str], list[str]] = {}
    for point in history.points:
        for gap in point.unread.items():
            commits.setdefault(gap, []).append(point.commit[:8])
    lines = [line(), line(Piece("* Not read, and so missing from the figures:", "bold"))] if commits else []
    for (path, reason), names in list(commits.items())[:_MOST_FILES]:
        when = f"at {names[0]}" if len(names) == 1 else f"at {len(names)} points, {names[0]} to {names[-1]}"
        lines.append(line(f"{path}: {reason} ({when})", indent=2))
    if len(commits) > _MOST_FILES:
        lines.append(line(Piece(f"… and {len(commits) - _MOST_FILES} more (--json)", "dim"), indent=2))
    return lines


def _rules(history: History) -> list[Line]:
    active = [rule for rule in history.rules if rule.fired or rule.dismissed]
    records = [[rule.id, rule.fired, rule.fixed, rule.dismissed, rule.standing, rule.title] for rule in active]
    lines = [line(), *table(["Rule", "Fired", "Fixed", "Dismissed", "Standing", "Title"], records, right=range(1, 5))]
    for label, executed in (("Never fired", True), ("Not executed", False)):
        if ids := [rule.id for rule in history.rules if rule not in active and rule.executed == executed]:
            lines.append(line(Piece(f"{label}: ", "bold"), ", ".join(ids)))
    return lines
