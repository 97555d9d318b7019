"""The collector's survey of a machine, joined to the hosts."""

import os
from collections.abc import Callable
from posixpath import normpath

from msgspec.structs import replace

from auditor.judge.hosts import chosen_hosts, load_hosts
from auditor.judge.hosts.installed import installed_in
from auditor.judge.powers import not_read, powers_of, stored_powers, widest_first
from auditor.model.errors import InputError, suggest
from auditor.model.installed import SEEN, Installed, SurveyRequest
from auditor.model.powers import StoredPower
from auditor.model.request import Request
from auditor.parse.names import from_disk, to_disk, with_slashes, within
from auditor.pipeline.collector import Collector

# A skill that the model is not shown can still be called by name.
_LOADED = (*SEEN, "hidden", "past_budget")


def installed(
    collector: Collector, folder: str, home: str | None = None, ids: list[str] | None = None, window: int | None = None
) -> Installed:
    hosts, home = load_hosts(), home or os.path.expanduser("~")
    chosen = chosen_hosts(ids, None, None) or [id for id in hosts if hosts[id].machine]
    for id in chosen:
        if not hosts[id].machine:
            raise InputError(f"--hosts: {hosts[id].title} loads no skills itself")
    for path in (folder, home):
        if not os.path.isdir(path):
            raise InputError(f"{path}: not a folder")
    request = SurveyRequest(os.path.realpath(folder), os.path.realpath(home), chosen)
    survey = collector.survey(request)
    return Installed(
        folder=from_disk(request.folder),
        home=from_disk(request.home),
        hosts={id: installed_in(hosts[id], survey, window) for id in chosen},
        variables=survey.variables,
        unread=survey.unread,
    )


def only_skills(found: Installed, names: list[str]) -> Installed:
    """With the copies of the named skills alone, and their plugins. The budgets stay those of the whole listings."""
    rows = [row for host in found.hosts.values() for row in host.skills]
    known = {name for row in rows for name in row.names}
    known |= {each.name for host in found.hosts.values() for each in host.elsewhere}
    if unknown := [name for name in names if name not in known]:
        raise InputError(*(f"--skills: no host has a skill {name!r} here{suggest(name, known)}" for name in unknown))
    # One host knows a file by its folder, and another by the name in it.
    files = {row.real_path for row in rows if row.real_path and not row.names.isdisjoint(names)}
    hosts = {}
    for id, host in found.hosts.items():
        skills = [row for row in host.skills if row.real_path in files or not row.names.isdisjoint(names)]
        hosts[id] = replace(
            host,
            skills=skills,
            plugins=[each for each in host.plugins if any(row.plugin == each.name for row in skills)],
            elsewhere=[each for each in host.elsewhere if each.real_path in files or each.name in names],
        )
    return replace(found, hosts=hosts)


def loaded_powers(
    collector: Collector, request: Request, start: str, home: str | None
) -> tuple[list[StoredPower], list[str]]:
    """The powers of the hosts' own files and of what they load in a folder, and what may hold more."""
    found = installed(collector, start, home)
    own = collector.survey(SurveyRequest(to_disk(found.folder), to_disk(found.home), [], powers=True))
    powers = stored_powers(own.powers)
    unread = [*(f"{with_slashes(path)}: {reason}" for path, reason in found.unread.items()), *own.powers_not_read]
    for folder in _loaded_folders(found):
        top = with_slashes(folder)
        try:
            facts = collector.collect(replace(request, root=folder))
        except InputError as error:
            unread.append(f"{top}: {error}")
            continue
        # A host takes a project's settings from where it starts, not from a plugin's folder.
        for power in (each for each in powers_of(facts) or () if each.owner_kind != "project"):
            powers.append(replace(power, owner=normpath(f"{top}/{power.owner}"), path=normpath(f"{top}/{power.path}")))
        unread += [f"{top}/{each}" for each in not_read(facts)]
    return widest_first(powers), list(dict.fromkeys(unread))


def path_shortener(start: str, home: str | None) -> Callable[[str], str]:
    """Writes a whole path from the folder in which the hosts start, or from `~`, whichever is nearer."""
    tops = {os.path.realpath(start): ".", os.path.realpath(home or os.path.expanduser("~")): "~"}
    nearest_first = [(with_slashes(top), tops[top]) for top in sorted(tops, key=len, reverse=True)]

    def short(path: str) -> str:
        top, name = next(((top, name) for top, name in nearest_first if within(path, top)), ("", ""))
        return (name + path.removeprefix(top)).removeprefix("./")

    return short


def _loaded_folders(found: Installed) -> list[str]:
    """The real folders of the plugins that are on, and of the skills outside them that some host loads."""
    folders = set()
    for host in found.hosts.values():
        folders |= {each.folder for each in host.plugins if each.folder and not (each.off or each.needs_trust)}
        loose = (each for each in host.skills if each.state in _LOADED and each.kind == "skill" and not each.plugin)
        folders |= {os.path.dirname(each.real_path) for each in loose if each.real_path}
    return sorted(map(to_disk, folders))
