"""The `listings` rows: a plugin's or folder's names and descriptions against each host's budget for them."""

from itertools import accumulate
from math import ceil
from typing import NamedTuple

from auditor.judge.context import Context
from auditor.judge.hosts.loading import affected_skills
from auditor.judge.hosts.places import Places
from auditor.judge.hosts.profile import Host, load_hosts
from auditor.model.tables import Coverage
from auditor.model.tables.hosts import Listing
from auditor.model.tables.plugins import Plugin
from auditor.model.tables.skills import Skill
from auditor.parse.names import within


class _Set(NamedTuple):
    """Skills that are installed together."""

    root: str
    anchor: str
    name: str
    part: str = ""


def join_listings(context: Context) -> tuple[list[Listing], Coverage]:
    facts, places = context.facts, Places(context)
    plugins = {plugin.root: plugin for plugin in facts.rows(Plugin)}
    sets: dict[_Set, list[Skill]] = {}
    for skill in facts.skills:
        shelf = places.shelf(skill.folder or ".")
        if shelf and shelf.own:
            sets.setdefault(_Set(shelf.folder, shelf.folder, shelf.folder), []).append(skill)
        elif skill.listed_under and (plugin := plugins.get(skill.plugin)):
            for part in skill.listed_by or [""]:
                name = part or plugin.name or plugin.root
                sets.setdefault(_Set(plugin.root, plugin.path, name, part), []).append(skill)
    whole = {each: skills for each, skills in sets.items() if not any(within(f, each.root) for f in facts.other_skills)}
    unlisted = {
        (skill.path, id)
        for skill, _, effects in (affected_skills(context, places) if whole else ())
        for id, effect in effects
        if effect.state in ("hidden", "dropped")
    }
    rows = [_listing(each, skills, places, unlisted) for each, skills in whole.items()]
    only = [row.subject for row in rows] if facts.other_skills else None
    return rows, Coverage("" if rows else "no whole plugin or host's folder was audited", only)


def _listing(together: _Set, skills: list[Skill], places: Places, unlisted: set[tuple[str, str]]) -> Listing:
    meant_for = places.meant_for(skills[0].folder or ".", skills[0].plugin)
    unseen, percents, words = {}, {}, []
    for id, host in load_hosts().items():
        if budget := host.listing_budget:
            sizes = [entry_size(skill, host) for skill in skills if (skill.path, id) not in unlisted]
            if id in meant_for:
                percents[id] = ceil(100 * (host.listing.built_in + sum(sizes)) / budget)
            if past := sum(host.listing.built_in + total > budget for total in accumulate(sizes)):
                unseen[id] = past
                words.append(f"{id} has room for about {len(sizes) - past} and {host.listing.past_budget}")
    most = max(unseen.get(id, 0) for id in meant_for)
    fullest = max(percents, key=percents.__getitem__, default="")
    return Listing(
        path=skills[0].path if together.anchor == "." else together.anchor,
        root=together.root,
        part=together.part,
        name=together.name,
        skills=len(skills),
        meant_for=meant_for,
        hosts=list(unseen),
        fullest=fullest,
        percent=percents.get(fullest, 0),
        unseen=most,
        outcome="; ".join(words) or "all of them still fit",
    )


def entry_size(skill: Skill, host: Host) -> int:
    chars = (skill.description_chars or 0) if host.listing.descriptions else 0
    return host.listing.per_skill + len(skill.name or skill.skill) + min(chars, host.description.cut_at or chars)
