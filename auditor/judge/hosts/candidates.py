"""Turns a skill's facts into what the hosts will judge.

Whatever no host minds is left out, so that nearly all skills are the same few candidates and are judged once.
"""

import re
from collections.abc import Sequence

from auditor.judge.hosts.candidate import Candidate, Field, Fields
from auditor.judge.hosts.profile import Dialect, Host
from auditor.judge.hosts.reading import fits
from auditor.model.tables.skills import Key, Skill

_FINE = Field("text", "fine")


class Candidates:
    def __init__(self, hosts: Sequence[Host]) -> None:
        hosts = [*hosts, *(host.in_plugin for host in hosts if host.in_plugin)]
        typed = {key for host in hosts for key in host.keys} - {"name"}
        # The keys whose text matters, and those that the table `keys` does not hold.
        worded = {each.key for host in hosts for each in host.hidden if not each.file}
        worded |= {key for key in typed if "." in key} | {host.description.appends or "" for host in hosts} - {""}
        self._minded = typed | worded
        self._worded = re.compile("|".join(rf"{re.escape(key.rpartition('.')[2])}\W*:" for key in sorted(worded)))
        self._names = [name for host in hosts if (name := host.keys.get("name")) and (name.pattern or name.max_chars)]
        limits = [each for host in hosts for each in (host.description.max_chars, host.description.cut_at) if each]
        self._short = min(limits, default=0)
        self._small = min([host.file.max_bytes for host in hosts if host.file.max_bytes], default=0)

    def of(self, skill: Skill, keys: Sequence[Key]) -> Candidate:
        is_agreed = skill.name and skill.description and not skill.disputed
        meant = self._agreed(skill, keys) if is_agreed else self._disputed(skill, keys)
        return Candidate(
            tuple(meant.items()),
            skill.head if skill.disputed else "",
            skill.skill if skill.disputed else "",
            skill.description_comment or "",
            skill.entry_name,
            skill.encoding,
            bool(skill.byte_order_mark),
            skill.crlf and skill.disputed,
            skill.entry_bytes if skill.entry_bytes > self._small else 0,
            skill.entry_is_link,
            tuple(skill.settings),
        )

    def _disputed(self, skill: Skill, keys: Sequence[Key]) -> Fields:
        texts = {"name": skill.name or "", "description": skill.description or ""}
        return {key.key: Field(key.type, texts.get(key.key, "")) for key in keys}

    def _agreed(self, skill: Skill, keys: Sequence[Key]) -> Fields:
        name, description = skill.name or "", skill.description or ""
        is_short = len(description) * (1 if description.isascii() else 2) <= self._short
        fields = {
            "name": _FINE if all(fits(name, demand) for demand in self._names) else Field("text", name),
            "description": _FINE if is_short else Field("text", description),
        }
        if not skill.head:
            return fields
        minded = {key.key: Field(key.type) for key in keys if key.key in self._minded}
        if self._worded.search(skill.head) or any(field.kind in ("list", "null") for field in minded.values()):
            from auditor.judge.hosts.dialect import read_yaml

            read = read_yaml(skill.head.rpartition("\n---")[0], Dialect(), may_repair=False).fields
            minded = {key: field for key, field in read.items() if key in self._minded}
        return fields | minded
