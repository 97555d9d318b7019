"""Surveys a machine for each host that was asked about."""

import os
import re

from msgspec.structs import replace

from auditor.collect.machine.disk import Disk
from auditor.collect.machine.locks import locked_skills
from auditor.collect.machine.plugins import PluginSearch
from auditor.collect.machine.start import Start, is_projects
from auditor.model.installed import Found, FoundPlugin, HostSurvey, Survey, SurveyRequest, Use
from auditor.model.machine import Folder, Lock, Lookup, Machine, Scope, Usage
from auditor.parse.data import convert
from auditor.parse.knowledge import load_each
from auditor.parse.names import from_disk
from auditor.parse.redaction import redacted
from auditor.system.clock import now


def survey(request: SurveyRequest) -> Survey:
    disk, known = Disk(), load_each("hosts")
    # What cannot be read of a host that was not asked about is no fault.
    aside = Disk()
    starts = {
        id: Start(_machine(id), disk if id in request.hosts else aside, request.folder, request.home)
        for id in known
        if "machine" in known[id] and request.hosts
    }
    hosts = {id: _of_host(starts[id], id) for id in request.hosts}
    shelved = list({each.path: each for start in starts.values() for each in _shelved(start)}.values())
    installer = Start(Machine(folders=[], walks_to="home"), disk, request.folder, request.home)
    locks = (convert(lock, Lock, f"rules/hosts/{id}.toml") for id in known for lock in known[id].get("locks", ()))
    locked = {path: each for lock in locks for path, each in locked_skills(installer, lock, shelved)} if hosts else {}
    variables = installer.variables.union(*(starts[id].variables for id in request.hosts))
    found = Survey(hosts, redacted(disk.pages), sorted(variables), redacted(disk.unread), shelved, locked)
    if request.powers:
        from auditor.collect.machine.powers import HostPowers

        own = HostPowers(Start(Machine(folders=[]), disk, request.folder, request.home))
        found.powers, found.powers_not_read = redacted(own.powers), redacted(own.not_read)
    return found


def _machine(id: str) -> Machine:
    return convert(load_each("hosts")[id]["machine"], Machine, f"rules/hosts/{id}.toml")


def _shelved(start: Start) -> list[Found]:
    """The skills that lie directly in a host's folders."""
    found = (each for folder, scope in _folders(start) for each in _found(start, folder, scope))
    return [each for each in found if not (each.is_command or each.is_broken or each.inner == "." or "/" in each.inner)]


def _of_host(start: Start, id: str) -> HostSurvey:
    machine, folders = start.machine, _folders(start)
    of_skills = {folder.path: scope for folder, scope in folders if folder.holds == "skills"}
    found = [each for folder, scope in folders for each in _found(start, folder, scope)]
    for path, scope in of_skills.items():
        found += [replace(each, shelf=from_disk(path), scope=scope) for each in start.disk.loose_pages(path)]
    plugins = list(PluginSearch(start, id, machine.plugins)) if machine.plugins else []
    found += [each for plugin, parts in plugins for part in parts for each in _found(start, part, "plugin", plugin)]
    extra = [*start.variable(machine.extra_variable).split(","), *(s.subject for s in start.settings(machine.extra))]
    for path in filter(None, extra):
        found += _found(start, Folder(path=start.absolute(path)), "extra")
    trust = machine.trust if start.awaits_trust("folders") else None
    facts = HostSurvey(
        folders={from_disk(path): scope for path, scope in of_skills.items()},
        found=found,
        plugins=[plugin for plugin, _ in plugins],
        switches=[start.settings(switch) for switch in machine.switches],
        switch_files=[from_disk(start.paths((each.files or machine.settings)[0])[0]) for each in machine.switches],
        awaited_trust=from_disk(start.paths(trust.files[0])[0]) if trust else "",
        budget=int(_number(start.variable(machine.budget_variable))) or None,
        budget_share=_number(start.last(machine.budget_share)) or None,
    )
    if machine.usage:
        _add_usage(facts, start, machine.usage)
    return facts


def _add_usage(facts: HostSurvey, start: Start, usage: Usage) -> None:
    counts, times, of_plugins = (
        {name: int(_number(value)) for name, value in start.values(Lookup(key=key, files=usage.files)).items()}
        for key in (usage.count, usage.last_used, usage.plugin_count)
    )
    days_ago = {name: max(now().timestamp() - times.get(name, 0) / 1000, 0) / 86400 for name in counts}
    facts.usage = {name: Use(count, days_ago[name]) for name, count in counts.items()} or None
    facts.plugin_uses = of_plugins


def _folders(start: Start) -> list[tuple[Folder, Scope]]:
    read: dict[str, tuple[Folder, Scope]] = {}
    for folder in start.machine.folders:
        if not any(map(start.holds, folder.unless)) and not any(map(os.path.exists, start.paths(folder.unless_there))):
            for path in start.paths(folder.path):
                # In the home, a project's folders are the user's own.
                if not (is_projects(folder.path) and path in read):
                    read[path] = replace(folder, path=path), "project" if is_projects(folder.path) else "user"
    return list(read.values())


def _found(start: Start, folder: Folder, scope: Scope, plugin: FoundPlugin | None = None) -> list[Found]:
    found = start.disk.search(folder.path, folder.holds == "commands")
    if folder.name:
        found = [replace(each, inner=folder.name) for each in found]
    return [
        replace(each, shelf=from_disk(folder.path), scope=scope, search=folder.search, plugin=plugin) for each in found
    ]


def _number(text: str) -> float:
    """A host passes over a value that is no number."""
    return float(text) if re.fullmatch(r"\d{1,15}(?:\.\d+)?", text) else 0
