"""History as a self-contained SVG: six small charts over the same dates."""

from datetime import date
from html import escape

from auditor.parse.text import visible
from auditor.track.history import History, Point
from auditor.track.steps import MEASURES, Step

_WIDTH, _HEIGHT = 340, 150
_STYLE = """
svg { --page: #fff; --ink: #1c2127; --quiet: #57606a; --grid: #e1e5ea;
  --plain: #0a5fd1; --BLOCKER: #7a1fa2; --HIGH: #b42318; --MID: #9a6700; }
@media (prefers-color-scheme: dark) { svg { --page: #12161b; --ink: #e4e8ec; --quiet: #9ba6b2; --grid: #2b333c;
  --plain: #6cb2ff; --BLOCKER: #d9a0f5; --HIGH: #ff9288; --MID: #e9bd5c; } }
rect { fill: var(--page, #fff); } rect.step { fill: var(--grid, #e1e5ea); opacity: 0.6; }
line { stroke: var(--grid, #e1e5ea); }
text { font: 11px system-ui, sans-serif; fill: var(--quiet, #57606a); }
.title { font-size: 14px; font-weight: 600; fill: var(--ink, #1c2127); }
.plain, .SKILL { color: var(--plain, #0a5fd1); } .other { color: var(--quiet, #57606a); }
.BLOCKER { color: var(--BLOCKER, #7a1fa2); }
.HIGH { color: var(--HIGH, #b42318); } .MID { color: var(--MID, #9a6700); }
polyline { fill: none; stroke: currentColor; stroke-width: 2; stroke-linejoin: round; }
circle, .last { fill: currentColor; } .last { font-weight: 600; }
"""


def render_chart(history: History) -> str:
    points = history.points
    severities = [name for name in points[0].findings if name != "BLOCKER" or any(p.findings[name] for p in points)]
    panels = {
        "Always loaded, characters": {"plain": [point.always_chars for point in points]},
        "Skills' text, characters": {
            "SKILL.md": [point.entry_chars for point in points],
            "other": [point.other_chars for point in points],
        },
        "Skills": {"plain": [point.skills for point in points]},
        "Findings": {name: [point.findings[name] for point in points] for name in severities},
        "Root prompts, bytes": {"plain": [point.root_prompt_bytes for point in points]},
        "All descriptions, characters": {"plain": [point.description_chars for point in points]},
    }
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" width="1080" height="750" viewBox="0 0 1080 750" role="img">',
        f"<title>{len(points)} commits, {points[0].date} to {points[-1].date}</title>",
        f'<style>{_STYLE}</style><rect width="1080" height="750"/>',
    ]
    for index, (title, series) in enumerate(panels.items()):
        parts.append(f'<g transform="translate({80 + index % 2 * 530} {75 + index // 2 * 235})">')
        steps = [step for step in history.steps if MEASURES.index(step.measure) == index]
        parts.append(f'<text class="title" y="{-52 if index < len(MEASURES) else -16}">{title}</text>')
        parts += [*_marks(points, steps), *_panel(points, series), "</g>"]
    return "\n".join([*parts, "</svg>", ""])


def _marks(points: list[Point], steps: list[Step]) -> list[str]:
    """A band over each step that the eye can see beside the largest. Each label has a line, so none is crowded out."""
    xs = dict(zip((point.commit for point in points), _positions(points), strict=True))
    parts, large = [], [step for step in steps if 20 * abs(step.change) >= abs(steps[0].change)]
    for row, step in enumerate(sorted(large, key=lambda step: xs[step.old])):
        left, right, y = xs[step.old], xs[step.new], 13 * row - 35
        label = f"{step.change:+,} {step.commit[:8]}"
        parts.append(
            f"<g><title>{escape(visible(f'{label}: {step.subject}'))}</title>"
            f'<rect class="step" x="{left:.1f}" y="{y + 3}" width="{max(right - left - 1, 2):.1f}" '
            f'height="{_HEIGHT - y - 3}"/><text x="{left:.1f}" y="{y}">{label}</text></g>'
        )
    return parts


def _positions(points: list[Point]) -> list[float]:
    """By date; by order where dates would pile up or run backwards."""
    days = [date.fromisoformat(point.date).toordinal() for point in points]
    if days != sorted(days) or 2 * len(set(days)) <= len(days):
        days = list(range(len(points)))
    return [_WIDTH * (day - days[0]) / max(days[-1] - days[0], 1) for day in days]


def _step(highest: int) -> int:
    """A round step of which four reach `highest`."""
    scale = 1
    while True:
        for step in (scale, 2 * scale, 5 * scale // 2, 5 * scale):
            if 4 * step >= highest:
                return step
        scale *= 10


def _panel(points: list[Point], series: dict[str, list[int]]) -> list[str]:
    step, xs = _step(max(max(values) for values in series.values())), _positions(points)
    parts = []
    for tick in range(5):
        y = _HEIGHT * (1 - tick / 4)
        parts.append(
            f'<line x2="{_WIDTH}" y1="{y}" y2="{y}"/><text x="-8" y="{y + 4}" text-anchor="end">{tick * step:,}</text>'
        )
    parts.append(f'<text y="{_HEIGHT + 20}">{points[0].date}</text>')
    parts.append(f'<text x="{_WIDTH}" y="{_HEIGHT + 20}" text-anchor="end">{points[-1].date}</text>')
    label_y = -99.0
    for name, values in sorted(series.items(), key=lambda item: -item[1][-1]):
        ys = [_HEIGHT * (1 - value / (4 * step)) for value in values]
        corners = " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(xs, ys, strict=True))
        parts.append(f'<g class="{name.removesuffix(".md")}"><polyline points="{corners}"/>')
        for point, value, x, y in zip(points, values, xs, ys, strict=True):
            tip = escape(visible(f"{value:,} at {point.commit[:8]}, {point.date}: {point.subject}"))
            parts.append(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="2.5"><title>{tip}</title></circle>')
        label_y = max(ys[-1] + 4, label_y + 13)
        label = f"{values[-1]:,}" + ("" if name == "plain" else f" {name}")
        parts.append(f'<text class="last" x="{xs[-1] + 8:.1f}" y="{label_y:.1f}">{label}</text></g>')
    return parts
