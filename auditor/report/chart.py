"""History as a self-contained SVG: six small charts over the same dates."""

from datetime import date
from typing import NamedTuple

from auditor.report.cost import FOR_CONTRIBUTORS, FOR_USERS
from auditor.report.templates import render
from auditor.track.history import History, Point
from auditor.track.steps import MEASURES, Step

_WIDTH, _HEIGHT = 340, 150


class _Line(NamedTuple):
    name: str
    figures: list[int]
    ys: list[float]
    label_y: float


class _Panel(NamedTuple):
    title: str
    # The figure between two grid lines.
    tick: int
    lines: list[_Line]
    # Each large step, with its left and right edge.
    bands: list[tuple[Step, float, float]]


def render_chart(history: History) -> str:
    points = history.points
    severities = [name for name in points[0].findings if name != "BLOCKER" or any(p.findings[name] for p in points)]
    panels = {
        f"{FOR_CONTRIBUTORS}, characters": {"plain": [point.contributor_chars for point in points]},
        "Skills' text, characters": {
            "SKILL.md": [point.entry_chars for point in points],
            "other": [point.other_chars for point in points],
        },
        f"{FOR_USERS}, characters": {"plain": [point.user_chars for point in points]},
        "Skills": {"plain": [point.skills for point in points]},
        "Findings": {name: [point.findings[name] for point in points] for name in severities},
        "Root prompts, bytes": {"plain": [point.root_prompt_bytes for point in points]},
    }
    xs = _positions(points)
    places = dict(zip((point.commit for point in points), xs, strict=True))
    drawn = [
        _panel(title, series, _bands([s for s in history.steps if MEASURES.index(s.measure) == index], places))
        for index, (title, series) in enumerate(panels.items())
    ]
    height = 45 + 235 * -(-len(drawn) // 2)
    return render(
        "chart.svg", points=points, xs=xs, panels=drawn, height=height, panel_width=_WIDTH, panel_height=_HEIGHT
    )


def _bands(steps: list[Step], places: dict[str, float]) -> list[tuple[Step, float, float]]:
    """From left to right, the steps that the eye can see beside the largest."""
    large = [step for step in steps if 20 * abs(step.change) >= abs(steps[0].change)]
    return sorted(((step, places[step.old], places[step.new]) for step in large), key=lambda band: band[1])


def _positions(points: list[Point]) -> list[float]:
    """By date; by order where dates would pile up or run backwards."""
    days = [date.fromisoformat(point.date).toordinal() for point in points]
    if days != sorted(days) or 2 * len(set(days)) <= len(days):
        days = list(range(len(points)))
    return [round(_WIDTH * (day - days[0]) / max(days[-1] - days[0], 1), 1) for day in days]


def _tick(highest: int) -> int:
    """A round step of which four reach `highest`."""
    scale = 1
    while True:
        for step in (scale, 2 * scale, 5 * scale // 2, 5 * scale):
            if 4 * step >= highest:
                return step
        scale *= 10


def _panel(title: str, series: dict[str, list[int]], bands: list[tuple[Step, float, float]]) -> _Panel:
    tick, lines, label_y = _tick(max(max(figures) for figures in series.values())), [], -99.0
    for name, figures in sorted(series.items(), key=lambda item: -item[1][-1]):
        ys = [round(_HEIGHT * (1 - figure / (4 * tick)), 1) for figure in figures]
        label_y = round(max(ys[-1] + 4, label_y + 13), 1)  # below the label above it
        lines.append(_Line(name, figures, ys, label_y))
    return _Panel(title, tick, lines, bands)
