"""The `host_listings` rows: a plugin's or folder's names and descriptions against each host's budget for them."""

from collections import defaultdict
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
from auditor.judge.installs import Install
from auditor.judge.installs.hiding import hidden_skills
from auditor.judge.loading.places import Places
from auditor.judge.loading.skills import affected_skills
from auditor.model.tables import Coverage
from auditor.model.tables.hosts import Listing
from auditor.model.tables.plugins import Plugin
from auditor.model.tables.sizes import Introduction
from auditor.model.tables.skills import Skill
from auditor.parse.names import basename, parent, within


@dataclass
class Kit:
    """What is installed together: a plugin, or a host's folder."""

    root: str
    anchor: str
    name: str
    part: str = ""
    # For a plugin, what each of its hosts gets.
    installs: list[Install] = field(default_factory=list)
    skills: list[Skill] = field(default_factory=list)
    others: list[Introduction] = field(default_factory=list)

    @property
    def is_plugin(self) -> bool:
        return bool(self.installs)

    @property
    def prefix(self) -> str:
        return self.name if self.is_plugin else ""


class Listings:
    def __init__(self, context: Context) -> None:
        self._context, self.places = context, Places(context)

    def kits(self) -> list[Kit]:
        """Those whose skills are all audited."""
        facts = self._context.facts
        kits: dict[str, Kit] = {}
        for skill in facts.skills:
            shelf = self.places.shelf(skill.folder or ".")
            if shelf and shelf.own:
                kits.setdefault(shelf.folder, Kit(shelf.folder, shelf.folder, shelf.folder)).skills.append(skill)
        every = [*kits.values(), *self._plugin_kits()]
        return [kit for kit in every if not any(within(folder, kit.root) for folder in facts.other_skills)]

    def _plugin_kits(self) -> Iterator[Kit]:
        facts, installs = self._context.facts, self.places.installs
        audited = {skill.path: skill for skill in facts.skills}
        by_root, introductions = defaultdict(list), defaultdict(list)
        for install in installs.plugins:
            by_root[install.plugin_root].append(install)
        for row in facts.rows(Introduction):
            introductions[row.plugin].append(row)
        for plugin in facts.rows(Plugin):
            for part, own in _divided(by_root[plugin.root]).items():
                paths = sorted({path for install in own for path in _listed_skills(install)})
                if all(path in audited or parent(path) not in facts.other_skills for path in paths):
                    kit = Kit(plugin.root, plugin.path, part or plugin.name or plugin.root, part, own)
                    kit.skills = [audited[path] for path in paths if path in audited]
                    given = {each.path for install in own for each in install.parts}
                    kit.others = [
                        r for r in introductions[plugin.root] if r.path in given or not installs.giving(r.path)
                    ]
                    yield kit

    def listed(self, kit: Kit, id: str) -> list[Skill]:
        """The skills that a host shows the model. One for which the plugin has no route is taken to get them all."""
        own = [install for install in kit.installs if id in install.hosts]
        given = {path for install in own for path in _listed_skills(install)}
        return [skill for skill in kit.skills if (not own or skill.path in given) and self._shows(skill, id)]

    def _shows(self, skill: Skill, id: str) -> bool:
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
                own = list(entries(host, self.listed(kit, id), kit.others, kit.prefix))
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


def _divided(installs: list[Install]) -> dict[str, list[Install]]:
    """The installs of one folder: by name if a marketplace makes different plugins of it, and otherwise as one."""
    named = defaultdict(list)
    for install in installs:
        named[install.route.name].append(install)
    if len(named) > 1 and len({frozenset(install.searches) for install in installs}) > 1:
        return named
    return {"": installs} if installs else {}


def _listed_skills(install: Install) -> list[str]:
    hidden = hidden_skills(install)
    return [part.path for part in install.parts if part.kind == "skill" and part not in hidden]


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
