"""The `host_listings` rows: a plugin's or folder's names and descriptions against each host's budget for them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from math import ceil

from auditor.judge.context import Context
from auditor.judge.hosts.budget import (
    Entry,
    built_in_entries,
    entry_chars,
    escaped_chars,
    listed_name,
    rank,
    without_room,
)
from auditor.judge.hosts.profile import Host, load_hosts
from auditor.judge.loading.places import Places
from auditor.judge.loading.skills import affected_skills
from auditor.model.tables import Coverage
from auditor.model.tables.hosts import Listing
from auditor.model.tables.plugins import Plugin
from auditor.model.tables.sizes import Introduction
from auditor.model.tables.skills import Skill
from auditor.parse.names import basename, within


@dataclass
class Kit:
    """What is installed together: a plugin, or a host's folder."""

    root: str
    anchor: str
    name: str
    part: str = ""
    is_plugin: bool = False
    skills: list[Skill] = field(default_factory=list)
    others: list[Introduction] = field(default_factory=list)

    @property
    def prefix(self) -> str:
        return self.name if self.is_plugin else ""


class Listings:
    def __init__(self, context: Context) -> None:
        self._context, self.places = context, Places(context)

    def kits(self) -> list[Kit]:
        """Those whose skills are all audited."""
        facts = self._context.facts
        plugins = {plugin.root: plugin for plugin in facts.rows(Plugin)}
        kits: dict[tuple[str, str], Kit] = {}
        for skill in facts.skills:
            shelf = self.places.shelf(skill.folder or ".")
            if shelf and shelf.own:
                kits.setdefault((shelf.folder, ""), Kit(shelf.folder, shelf.folder, shelf.folder)).skills.append(skill)
            elif skill.listed_under and (plugin := plugins.get(skill.plugin)):
                for part in skill.listed_by or [""]:
                    kits.setdefault((plugin.root, part), _kit(plugin, part)).skills.append(skill)
        with_skills = {root for root, _ in kits}
        every = [*kits.values(), *(_kit(plugin) for root, plugin in plugins.items() if root not in with_skills)]
        for kit in every:
            kit.others = [row for row in facts.rows(Introduction) if row.plugin == kit.root]
        return [kit for kit in every if not any(within(folder, kit.root) for folder in facts.other_skills)]

    def shows(self, skill: Skill, id: str) -> bool:
        return (skill.path, id) not in self._unlisted

    @cached_property
    def _unlisted(self) -> set[tuple[str, str]]:
        return {
            (skill.path, id)
            for skill, _, effects in affected_skills(self._context, self.places)
            for id, effect in effects
            if effect.state in ("hidden", "dropped")
        }

    def of(self, kit: Kit) -> Listing:
        meant_for = self.places.delivery.meant_for((kit.skills[0].folder or ".") if kit.skills else kit.root)
        unseen, percents, words = {}, {}, []
        for id, host in load_hosts().items():
            if budget := host.listing_budget:
                own = list(entries(host, (s for s in kit.skills if self.shows(s, id)), kit.others, kit.prefix))
                # Built-in skills that get room last take none from these.
                is_ahead = rank(host.listing, "built-in") < rank(host.listing, "project")
                every = [*(built_in_entries(host) if is_ahead else ()), *own]
                if id in meant_for:
                    percents[id] = ceil(100 * sum(entry.chars for entry in every) / budget)
                if past := len(without_room(host.listing, every, budget)):
                    unseen[id] = past
                    words.append(f"{id} has room for about {len(own) - past} and {host.listing.past_budget}")
        fullest = max(percents, key=percents.__getitem__, default="")
        return Listing(
            path=kit.skills[0].path if kit.anchor == "." else kit.anchor,
            root=kit.root,
            part=kit.part,
            name=kit.name,
            skills=len(kit.skills),
            meant_for=meant_for,
            hosts=list(unseen),
            fullest=fullest,
            percent=percents.get(fullest, 0),
            unseen=max((unseen.get(id, 0) for id in meant_for), default=0),
            outcome="; ".join(words) or "all of them still fit",
        )


def _kit(plugin: Plugin, part: str = "") -> Kit:
    return Kit(plugin.root, plugin.path, part or plugin.name or plugin.root, part, is_plugin=True)


def join_listings(context: Context) -> tuple[list[Listing], Coverage]:
    listings = Listings(context)
    rows = [listings.of(kit) for kit in listings.kits() if kit.skills]
    only = [row.subject for row in rows] if context.facts.other_skills else None
    return rows, Coverage("" if rows else "no whole plugin or host's folder was audited", only)


def entries(host: Host, skills: Iterable[Skill], others: Iterable[Introduction], prefix: str = "") -> Iterator[Entry]:
    for skill in skills:
        name = listed_name(host, skill.skill, skill.name, prefix)
        yield Entry(name, entry_chars(host, name, escaped_chars(host, skill), skill.skill, skill.path))
    for row in others if host.listing.commands else ():
        if row.kind == "command":
            name = listed_name(host, row.name, None, prefix)
            yield Entry(name, entry_chars(host, name, row.description_chars, basename(row.path), row.path))
