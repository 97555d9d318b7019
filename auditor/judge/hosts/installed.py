"""What a host lists of all that lies in its folders on a machine."""

from collections import defaultdict
from fnmatch import fnmatchcase

from auditor.judge.hosts.arrivals import Arrival, arrivals
from auditor.judge.hosts.budget import rank, without_room
from auditor.judge.hosts.profile import Host
from auditor.model.installed import SEEN, HostSurvey, InstalledHost, InstalledSkill, Setting, Survey
from auditor.model.machine import Switch


def installed_in(host: Host, survey: Survey, window: int | None) -> InstalledHost:
    facts = survey.hosts[host.id]
    every = arrivals(host, survey)
    for each in _standing(every):
        _switch(each, host, facts)
    _settle_names(_standing(every, hidden=host.listing.hidden_wins), host)
    # Of those that race, one is listed; the first stands for it.
    listed = list({each.key: each for each in reversed(_standing(every))}.values())
    budget = _budget(host, facts, window)
    if budget is not None:
        listed.sort(
            key=lambda each: (-facts.uses.get(each.row.name, 0), rank(host.listing, each.entry.group), each.row.name)
        )
        for index in without_room(host.listing, [each.entry for each in listed], budget):
            row = listed[index].row
            row.state = "past_budget" if host.listing.cuts == "entries" else "name_only"
            row.reason = f"the listing has room for {budget:,} characters"
            row.remedy = "Turn off skills that you do not use."
    chars = sum(each.entry.chars for each in listed)
    return InstalledHost(host.version, [each.row for each in every], facts.plugins, chars, budget)


def _standing(every: list[Arrival], *, hidden: bool = False) -> list[Arrival]:
    return [each for each in every if each.row.state in SEEN or (hidden and each.row.state == "hidden")]


def _switch(arrival: Arrival, host: Host, facts: HostSurvey) -> None:
    row = arrival.row
    for switch, settings in zip(host.machine.switches if host.machine else (), facts.switches, strict=True):
        last = next((each for each in reversed(settings) if _is_about(row, switch, each)), None)
        if last and last.value in switch.states:
            row.state, row.reason, arrival.entry = switch.states[last.value], str(last), arrival.entry.bare
            return


def _is_about(row: InstalledSkill, switch: Switch, setting: Setting) -> bool:
    if row.name in switch.spares or row.scope not in (switch.scopes or [row.scope]):
        return False
    if setting.subject in ("", row.name, row.path, row.real_path):
        return True
    if switch.matches == "pattern":
        return fnmatchcase(row.name, setting.subject)
    return switch.matches == "any case" and row.name.lower() == setting.subject.lower()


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
