"""History as tables for the terminal."""

from auditor.parse.text import shorten
from auditor.report.console import Line, Piece, line, table
from auditor.track.history import History


def render_history(history: History) -> list[Line]:
    header = ["Date", "Commit", "Skills", "HIGH", "MID", "Prompt bytes", "Descriptions", "Subject"]
    rows = [
        [
            point.date,
            point.commit[:8] + ("*" if point.incomplete else ""),
            point.skills,
            point.findings["BLOCKER"] + point.findings["HIGH"],
            point.findings["MID"],
            point.root_prompt_bytes,
            point.description_chars,
            shorten(point.subject, 40),
        ]
        for point in history.points
    ]
    lines = table(header, rows, right=range(2, 7))
    if any(point.incomplete for point in history.points):
        lines.append(line(Piece("* some files could not be read, so some rules were incomplete", "dim")))
    active = [rule for rule in history.rules if rule.fired or rule.dismissed]
    records = [[rule.id, rule.fired, rule.fixed, rule.dismissed, rule.standing, rule.title] for rule in active]
    lines += [line(), *table(["Rule", "Fired", "Fixed", "Dismissed", "Standing", "Title"], records, right=range(1, 5))]
    for label, executed in (("Never fired", True), ("Not executed", False)):
        if ids := [rule.id for rule in history.rules if rule not in active and rule.executed == executed]:
            lines.append(line(Piece(f"{label}: ", "bold"), ", ".join(ids)))
    return lines
