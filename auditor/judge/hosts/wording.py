"""Hosts and what they do, in words. A host goes by its id, which is what `--hosts` takes."""

from collections.abc import Iterable, Mapping

from auditor.judge.hosts.candidate import State
from auditor.judge.hosts.profile import load_hosts

_OUTCOMES: dict[State, str] = {
    "dropped": "dropped by {}",
    "altered": "left without its description in {}",
    "changed": "shown with another description in {}",
    "hidden": "hidden in {}",
}


def host_names(ids: Iterable[str]) -> str:
    titles = {id: host.title for id, host in load_hosts().items() if host.installer}
    *others, last = [titles.get(id, id) for id in ids]
    return f"{', '.join(others)} and {last}" if others else last


def outcome_of(states: Mapping[str, State], harmed: list[str], served: Mapping[str, str], *, serious: bool) -> str:
    """What the hosts do, and why that matters or may not."""
    hosts = {state: [id for id in states if states[id] == state] for state in _OUTCOMES}
    outcome = ", and ".join(words.format(host_names(hosts[each])) for each, words in _OUTCOMES.items() if hosts[each])
    if victim := next((id for id in harmed if id in served), ""):
        return f"{outcome} ({host_names([victim])} {'is' if serious else 'may be'} served: {served[victim]})"
    if not harmed or serious:
        return outcome
    if served:
        return f"{outcome}, but meant for {host_names(served)}"
    return f"{outcome} (nothing shows which hosts it is for; `hosts = [...]` in auditor.toml would)"
