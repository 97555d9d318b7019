"""What to turn off, and how, so that a host's listing fits its budget."""

import json
from collections import defaultdict
from collections.abc import Iterator

from auditor.judge.hosts.arrivals import Arrival
from auditor.judge.hosts.budget import counted_chars
from auditor.judge.hosts.profile import Host
from auditor.judge.hosts.switches import applies_to, deciding_setting
from auditor.judge.hosts.updates import typed
from auditor.model.installed import HostSurvey, InstalledSkill, Saving
from auditor.model.machine import Machine


def savings(host: Host, machine: Machine, facts: HostSurvey, listed: list[Arrival], budget: int) -> list[Saving]:
    """The least used first, and of those the largest, until the rest fits."""
    excess = sum(counted_chars(host.listing, each.entry) for each in listed) - budget
    if excess <= 0:
        return []
    chosen = []
    for saving in sorted(_possible(host, machine, facts, listed), key=lambda s: (s.uses or 0, -s.chars, s.name)):
        chosen.append(saving)
        excess -= saving.chars
        if excess <= 0:
            break
    return chosen


def _possible(host: Host, machine: Machine, facts: HostSurvey, listed: list[Arrival]) -> Iterator[Saving]:
    """A plugin goes as a whole where no setting turns off one of its skills."""
    of_plugins: dict[str, list[Arrival]] = defaultdict(list)
    for each in (each for each in listed if each.row.path):
        if edit := _edit(each.row, machine, facts):
            uses = _uses([each], facts) if facts.usage is not None else None
            yield Saving(each.row.name, each.row.kind, counted_chars(host.listing, each.entry), uses, edit)
        elif each.plugin:
            of_plugins[each.plugin.id].append(each)
    command = machine.plugins.commands.get("disable") if machine.plugins else None
    for id, parts in of_plugins.items():
        if command and (plugin := parts[0].plugin):
            uses = max(_uses(parts, facts), facts.plugin_uses.get(id, 0)) if facts.usage is not None else None
            chars = sum(counted_chars(host.listing, each.entry) for each in parts)
            yield Saving(id, "plugin", chars, uses, typed(command, plugin))


def _uses(parts: list[Arrival], facts: HostSurvey) -> int:
    usage = facts.usage or {}
    return sum(usage[each.row.name].count for each in parts if each.row.name in usage)


def _edit(row: InstalledSkill, machine: Machine, facts: HostSurvey) -> str:
    """The edit goes in the user's own file, unless another has a setting that would win."""
    for switch, settings, file in zip(machine.switches, facts.switches, facts.switch_files, strict=True):
        if switch.edit and applies_to(switch, row):
            setting = deciding_setting(switch, settings, row)
            words = {"name": row.name, "path": row.path}
            quoted = {key: json.dumps(word, ensure_ascii=False) for key, word in words.items()}
            return f"in {setting.file if setting else file}, {switch.edit.format_map(quoted)}"
    return ""
