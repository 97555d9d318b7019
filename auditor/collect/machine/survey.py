"""Surveys a machine for each host that was asked about."""

import os
import re

from msgspec.structs import replace

from auditor.collect.machine.disk import Disk
from auditor.collect.machine.plugins import PluginSearch
from auditor.collect.machine.start import Start, is_projects
from auditor.model.installed import Found, FoundPlugin, HostSurvey, Survey, SurveyRequest
from auditor.model.machine import Folder, Machine, Scope
from auditor.parse.data import convert
from auditor.parse.knowledge import load_knowledge
from auditor.parse.names import from_disk
from auditor.parse.redaction import redacted


def survey(request: SurveyRequest) -> Survey:
    disk, hosts, variables = Disk(), {}, set()
    for id in request.hosts:
        machine = convert(load_knowledge(f"hosts/{id}")["machine"], Machine, f"rules/hosts/{id}.toml")
        start = Start(machine, disk, request.folder, request.home)
        hosts[id] = _of_host(start)
        variables |= start.variables
    found = Survey(hosts, redacted(disk.pages), sorted(variables), redacted(disk.unread))
    if request.powers:
        from auditor.collect.machine.powers import HostPowers

        own = HostPowers(Start(Machine(folders=[]), disk, request.folder, request.home))
        found.powers, found.powers_not_read = redacted(own.powers), redacted(own.not_read)
    return found


def _of_host(start: Start) -> HostSurvey:
    machine = start.machine
    found = [each for folder, scope in _folders(start) for each in _found(start, folder, scope)]
    plugins = list(PluginSearch(start, machine.plugins)) if machine.plugins else []
    found += [each for plugin, parts in plugins for part in parts for each in _found(start, part, "plugin", plugin)]
    extra = [*start.variable(machine.extra_variable).split(","), *(s.subject for s in start.settings(machine.extra))]
    for path in filter(None, extra):
        found += _found(start, Folder(path=start.absolute(path)), "extra")
    trust = machine.trust if start.awaits_trust("folders") else None
    return HostSurvey(
        found=found,
        plugins=[plugin for plugin, _ in plugins],
        switches=[start.settings(switch) for switch in machine.switches],
        awaited_trust=from_disk(start.paths(trust.files[0])[0]) if trust else "",
        budget=int(_number(start.variable(machine.budget_variable))) or None,
        budget_share=_number(start.last(machine.budget_share)) or None,
        uses={each.subject: _number(each.value) for each in start.settings(machine.uses)},
    )


def _folders(start: Start) -> list[tuple[Folder, Scope]]:
    read: dict[str, tuple[Folder, Scope]] = {}
    for folder in start.machine.folders:
        if not start.variable(folder.unless_set) and not any(map(os.path.exists, start.paths(folder.unless_there))):
            for path in start.paths(folder.path):
                # In the home, a project's folders are the user's own.
                if not (is_projects(folder.path) and path in read):
                    read[path] = replace(folder, path=path), "project" if is_projects(folder.path) else "user"
    return list(read.values())


def _found(start: Start, folder: Folder, scope: Scope, plugin: FoundPlugin | None = None) -> list[Found]:
    found = start.disk.search(folder.path, folder.holds == "commands")
    return [
        replace(each, shelf=from_disk(folder.path), scope=scope, search=folder.search, plugin=plugin) for each in found
    ]


def _number(text: str) -> float:
    """A host passes over a value that is no number."""
    return float(text) if re.fullmatch(r"\d{1,12}(?:\.\d+)?", text) else 0
