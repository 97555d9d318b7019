"""Turns a skill's facts into what the hosts will judge.

Most skills are plain, and no host need be asked. Of the rest, whatever no host minds is left out, so that they are
the same few candidates and are judged once.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from auditor.judge.hosts.candidate import Candidate, Field, Fields
from auditor.judge.hosts.profile import Dialect, Host
from auditor.model.tables.skills import Key, Skill

_FINE = Field("text", "fine")


class Candidates:
    def __init__(self, hosts: Sequence[Host]) -> None:
        hosts = [*hosts, *(host.in_plugin for host in hosts if host.in_plugin)]
        demands = [(key, demand) for host in hosts for key, demand in host.keys.items()]
        typed = {key for key, _ in demands} - {"name"}
        # The keys whose text matters, and those that the table `keys` does not hold.
        worded = {each.key for host in hosts for each in host.hidden if not each.file}
        worded |= {key for key in typed if "." in key} | {host.description.appends or "" for host in hosts} - {""}
        self._minded = typed | worded
        self._minded_words = sorted({key.partition(".")[0] for key in self._minded})
        self._worded = sorted({key.rpartition(".")[2] for key in worded})
        names = [demand for key, demand in demands if key == "name"]
        longest = min([name.max_chars for name in names if name.max_chars], default="")
        patterns = "".join(rf"(?=(?:{name.pattern})\Z)" for name in names if name.pattern)
        self._is_fine_name = re.compile(rf"{patterns}[ -~]{{1,{longest}}}").fullmatch
        limits = [each for host in hosts for each in (host.description.max_chars, host.description.cut_at) if each]
        self._short = min(limits, default=0)
        self._small = min([host.file.max_bytes for host in hosts if host.file.max_bytes], default=0)

    def is_plain(self, skill: Skill) -> bool:
        """Whether its entry file has nothing that any host minds."""
        if skill.disputed or skill.byte_order_mark or skill.description_comment or skill.entry_is_link:
            return False
        if skill.settings or skill.entry_name != "SKILL.md" or skill.entry_bytes > self._small:
            return False
        if not (
            skill.name and skill.description and self._is_fine_name(skill.name) and self._is_short(skill.description)
        ):
            return False
        return not (skill.head and any(map(skill.head.__contains__, self._minded_words)))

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

    def _is_short(self, description: str) -> bool:
        return len(description) * (1 if description.isascii() else 2) <= self._short

    def _disputed(self, skill: Skill, keys: Sequence[Key]) -> Fields:
        texts = {"name": skill.name or "", "description": skill.description or ""}
        return {key.key: Field(key.type, texts.get(key.key, "")) for key in keys}

    def _agreed(self, skill: Skill, keys: Sequence[Key]) -> Fields:
        name, description = skill.name or "", skill.description or ""
        fields = {
            "name": _FINE if self._is_fine_name(name) else Field("text", name),
            "description": _FINE if self._is_short(description) else Field("text", description),
        }
        minded = {key.key: Field(key.type) for key in keys if key.key in self._minded}
        if skill.head and (self._has_worded(skill.head) or any(f.kind in ("list", "null") for f in minded.values())):
            minded = {key: field for key, field in _fields_of(skill.head).items() if key in self._minded}
        return fields | minded

    def _has_worded(self, head: str) -> bool:
        return any(re.search(rf"{re.escape(word)}\W*:", head) for word in self._worded if word in head)


@lru_cache(maxsize=1 << 14)
def _fields_of(head: str) -> Fields:
    from auditor.judge.hosts.dialect import read_yaml

    return read_yaml(head.rpartition("\n---")[0], Dialect(), may_repair=False).fields
