"""The page's ranked bars of what enters an agent's context, under the headings of `auditor cost`."""

from typing import NamedTuple

from auditor.model.cost import Cost
from auditor.report.cost import FOR_CONTRIBUTORS, FOR_USERS, HOSTS_FOLDERS, LOOSE_SKILLS

_MOST_BARS = 10


class Bar(NamedTuple):
    # A path, or words for what has none.
    name: str
    chars: int


class Figure(NamedTuple):
    kind: str
    title: str
    total: int
    bars: list[Bar]
    rest: list[Bar]
    not_counted: list[str]


def cost_figures(cost: Cost, *, is_narrowed: bool) -> list[Figure]:
    """What is always loaded is left out for a part of a repository, where it would be too low."""
    plugins = [plugin for plugin in cost.plugins if plugin.is_plugin]
    files = [*(Bar(file.path, file.chars) for file in cost.always), Bar(HOSTS_FOLDERS, cost.project_chars)]
    installs = [*(Bar(f"the plugin {p.name}", p.always_chars) for p in plugins), Bar(LOOSE_SKILLS, cost.loose_chars)]
    hooks = list(dict.fromkeys(hook for plugin in plugins for hook in plugin.not_counted))
    always = [
        _figure("contributors", FOR_CONTRIBUTORS, cost.contributor_chars, files, cost.not_counted),
        _figure("users", FOR_USERS, cost.user_chars, installs, hooks),
    ]
    entries = [Bar(skill.folder, skill.entry_chars or 0) for skill in cost.skills]
    others = [Bar(skill.folder, skill.other_chars) for skill in cost.skills]
    skills = [
        _figure("used", "When a skill is used", sum(bar.chars for bar in entries), entries, []),
        _figure("on-demand", "On demand", sum(bar.chars for bar in others), others, []),
    ]
    return [figure for figure in (skills if is_narrowed else always + skills) if figure.bars or figure.not_counted]


def _figure(kind: str, title: str, total: int, bars: list[Bar], not_counted: list[str]) -> Figure:
    ranked = sorted((bar for bar in bars if bar.chars), key=lambda bar: (-bar.chars, bar.name))
    return Figure(kind, title, total, ranked[:_MOST_BARS], ranked[_MOST_BARS:], not_counted)
