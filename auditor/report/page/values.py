"""What the page shows beside the findings: the values of `auditor hosts`, `auditor cost` and `auditor powers`."""

from typing import NamedTuple

from auditor.judge.context import Context
from auditor.judge.cost import cost_of
from auditor.judge.powers import not_read
from auditor.model.cost import Cost
from auditor.model.findings import Audit
from auditor.model.hosts import HostTable
from auditor.model.tables.plugins import Plugin
from auditor.model.tables.sizes import COUNTED


class Values(NamedTuple):
    hosts: HostTable
    # None for facts without sizes. If `is_narrowed`, only its figures for single skills are complete.
    cost: Cost | None
    is_narrowed: bool
    powers_not_read: list[str]
    # By folder: the name of each plugin and of a skill at the root, and the plugin that each skill is in.
    plugin_names: dict[str, str]
    root_skill: str
    plugins_of_skills: dict[str, str]


def page_values(audit: Audit, context: Context) -> Values:
    facts, chosen = context.facts, context.request.hosts
    whole = facts.whole or facts
    excluded = [f"{pattern}: excluded by the configuration; `auditor powers` reads it" for pattern in audit.exclude]
    return Values(
        hosts=audit.hosts.only(chosen) if chosen else audit.hosts,
        cost=cost_of(context._replace(facts=whole)) if all(map(whole.has, COUNTED)) else None,
        is_narrowed=bool(whole.narrowed_by),
        powers_not_read=[] if audit.powers is None else [*not_read(facts), *excluded],
        plugin_names={plugin.root: plugin.name for plugin in whole.rows(Plugin) if plugin.name},
        root_skill=next((skill.name or skill.skill for skill in facts.skills if skill.folder in (".", None)), ""),
        plugins_of_skills={skill.folder or ".": skill.plugin for skill in facts.skills if skill.plugin},
    )
