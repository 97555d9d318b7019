"""What a host lists of all that lies in its folders on a machine."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator

from auditor.judge.hosts.arrivals import Arrival, arrivals
from auditor.judge.hosts.budget import rank, without_room
from auditor.judge.hosts.profile import Host
from auditor.judge.hosts.savings import savings
from auditor.judge.hosts.switches import deciding_setting
from auditor.judge.hosts.updates import installed_plugin, lock_state
from auditor.model.installed import SEEN, Elsewhere, HostSurvey, InstalledHost, InstalledSkill, Survey
from auditor.model.machine import Machine, Plugins, Usage


def installed_in(host: Host, survey: Survey, window: int | None) -> InstalledHost:
    facts, machine = survey.hosts[host.id], host.machine or Machine(folders=[])
    every = arrivals(host, survey)
    for each in _standing(every):
        _switch(each, machine, facts)
    _settle_names(_standing(every, hidden=host.listing.hidden_wins), host)
    # Of those that race, one is listed; the first stands for it.
    listed = list({each.key: each for each in reversed(_standing(every))}.values())
    budget = _budget(host, facts, window)
    if budget is not None:
        _cut(listed, host, budget, _claims(facts, machine.usage))
    of_plugins: Counter[str] = Counter()
    for each in listed:
        each.row.chars = each.entry.chars
        of_plugins[each.plugin.id + each.plugin.folder if each.plugin else ""] += each.entry.chars
    rows = [each.row for each in every]
    for row in rows:
        row.lock = lock_state(locked) if (locked := survey.locked.get(row.real_path or "")) else None
    known = machine.plugins or Plugins()
    return InstalledHost(
        version=host.version,
        skills=rows,
        plugins=[installed_plugin(each, known, of_plugins[each.id + each.folder]) for each in facts.plugins],
        chars=sum(row.chars for row in rows),
        budget=budget,
        turn_off=savings(host, machine, facts, listed, budget) if budget is not None else [],
        elsewhere=list(_elsewhere(rows, facts, survey)),
    )


def _claims(facts: HostSurvey, usage: Usage | None) -> dict[str, float]:
    """By name, the claim to room in the listing that use has earned a skill."""
    if not (usage and facts.usage):
        return {}
    return {
        name: use.count * max(0.5 ** (use.days_ago / usage.half_life_days), usage.least_weight)
        for name, use in facts.usage.items()
    }


def _cut(listed: list[Arrival], host: Host, budget: int, claims: dict[str, float]) -> None:
    listing = host.listing

    def turn(each: Arrival) -> tuple[bool, float, int, str]:
        """Use does not put a skill ahead of built-in ones that come first."""
        is_first = each.entry.group == "built-in" and rank(listing, "built-in") == 0
        return not is_first, -claims.get(each.row.name, 0), rank(listing, each.entry.group), each.row.name

    in_order = sorted(listed, key=turn)
    for index in without_room(listing, [each.entry for each in in_order], budget):
        row = in_order[index].row
        row.state = "past_budget" if listing.cuts == "entries" else "name_only"
        row.reason = f"the listing has room for {budget:,} characters"
        row.remedy = "Turn off others until the listing fits."


def _elsewhere(rows: list[InstalledSkill], facts: HostSurvey, survey: Survey) -> Iterator[Elsewhere]:
    """The skills that lie only in other hosts' folders."""
    had = {mark for row in rows if row.path for mark in (row.real_path, *row.names)}
    for found in survey.shelved:
        name = os.path.basename(os.path.dirname(found.path))
        if found.shelf not in facts.folders and had.isdisjoint((found.real, name)):
            had.add(found.real)
            in_scope = (path for path, scope in facts.folders.items() if scope == found.scope)
            yield Elsewhere(name, found.path, found.real, found.shelf, next(in_scope, ""))


def _standing(every: list[Arrival], *, hidden: bool = False) -> list[Arrival]:
    return [each for each in every if each.row.state in SEEN or (hidden and each.row.state == "hidden")]


def _switch(arrival: Arrival, machine: Machine, facts: HostSurvey) -> None:
    row = arrival.row
    for switch, settings in zip(machine.switches, facts.switches, strict=True):
        setting = deciding_setting(switch, settings, row)
        if setting and setting.value in switch.states:
            row.state, row.reason, arrival.entry = switch.states[setting.value], str(setting), arrival.entry.bare
            return


def _settle_names(standing: list[Arrival], host: Host) -> None:
    """They come in the order in which they win."""
    by_file: dict[str, Arrival] = {}
    by_name: dict[str, list[Arrival]] = defaultdict(list)
    for each in standing:
        first = by_file.setdefault(each.row.real_path, each) if each.row.real_path else each
        if first is each:
            by_name[each.key].append(each)
        else:
            each.row.state, each.row.reason = "shadowed", f"it is the same file as {first.row.path}"
    for rivals in by_name.values():
        if rivals[0].row.scope == "project" and rivals[0].row.name in host.search.built_in_wins:
            rivals.sort(key=lambda each: each.row.scope != "built-in")
        if rivals[0].plugin and (host.in_plugin or host).listing.one_part_per_name:
            rivals.sort(key=lambda each: each.row.kind != "command")
        winner = rivals[0]
        for each in rivals[1:]:
            each.row.state, each.row.reason = "shadowed", f"{winner.row.path or 'a built-in skill'} wins"
            each.row.differs = each.digest != winner.digest
        racers = [each for each in rivals if each.row.path] if host.search.races else []
        for each in racers if len(racers) > 1 else ():
            others = [other for other in racers if other is not each]
            each.row.state, each.row.differs = "either", any(other.digest != each.digest for other in others)
            each.row.reason = f"it races with {', '.join(str(other.row.path) for other in others)}"


def _budget(host: Host, facts: HostSurvey, window: int | None) -> int | None:
    listing, budget = host.listing, host.listing_budget
    if facts.budget or budget is None:
        return facts.budget
    if window and listing.per_token:
        budget = min(round(window * listing.per_token), listing.most or window)
    return round(budget * facts.budget_share / listing.share) if facts.budget_share else budget
