"""`auditor installed` on the terminal: a line for each host, then what a user would not expect."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from math import ceil

from auditor.model.installed import SEEN, Installed, InstalledHost, InstalledSkill
from auditor.parse.text import counted
from auditor.report.console import Line, Piece, line

_MOST = 5
_SURPRISES: dict[str, Callable[[InstalledSkill], bool]] = {
    "Shadowed by a copy with another text": lambda skill: skill.state == "shadowed" and skill.differs,
    "One of several texts, by chance": lambda skill: skill.state == "either" and skill.differs,
    "Dropped": lambda skill: skill.state == "dropped",
    "Waiting for trust": lambda skill: skill.state == "needs_trust",
    "Left out of a full listing": lambda skill: skill.state == "past_budget",
    "Listed by name alone": lambda skill: skill.state == "name_only" and bool(skill.remedy),
    "Listed with another description": lambda skill: skill.state == "listed" and bool(skill.reason),
}


def render_installed(found: Installed, *, verbose: bool) -> list[Line]:
    return list(_Screen(found, verbose=verbose).lines())


class _Screen:
    def __init__(self, found: Installed, *, verbose: bool) -> None:
        self._found, self._verbose = found, verbose
        self._hosts = {id: host for id, host in found.hosts.items() if host.plugins or any(s.path for s in host.skills)}
        self._home = re.compile(rf"(?<!\S){re.escape(found.home)}(?={re.escape(os.sep)}|$)")

    def lines(self) -> Iterator[Line]:
        found = self._found
        for id, host in self._hosts.items():
            yield line(Piece(f"{id:<9}", "bold"), _summary(host))
            for skill in host.skills if self._verbose else ():
                place = f"{skill.path or 'built in'}{skill.reason and ': '}{skill.reason}"
                yield self._text(f"{skill.state:<12}{skill.name}  {place}", 2)
        if not self._hosts:
            yield self._text(f"No skills are installed for {', '.join(found.hosts)}, in {found.folder} or the home.", 0)
        for title, is_one in _SURPRISES.items():
            yield from _section(title, self._causes(is_one))
        yield from _section("Enabled, but not installed", self._missing_plugins())
        yield from _section("Not in every host", self._uneven())
        yield line()
        if found.variables:
            yield line(f"These variables were followed: {', '.join(found.variables)}")
        versions = ", ".join(f"{id} {host.version}" for id, host in found.hosts.items())
        unknown = "Not known: managed settings, flags, skills from a server, and whether a host is installed."
        yield line(
            Piece(f"{unknown} As measured with {versions}.{'' if self._verbose else ' -v lists every path.'}", "dim")
        )

    def _text(self, text: str, indent: int, style: str = "") -> Line:
        return line(Piece(self._home.sub("~", text), style), indent=indent, overflow="keep")

    def _first(self, items: list[str]) -> list[str]:
        is_short = self._verbose or len(items) <= _MOST + 1
        return items if is_short else [*items[:_MOST], f"and {len(items) - _MOST} more"]

    def _causes(self, is_one: Callable[[InstalledSkill], bool]) -> Iterator[Line]:
        """Each cause once, with the paths and the hosts that share it. A race is told from its first runner."""
        hosts_of: dict[tuple[str, str, str], list[str]] = defaultdict(list)
        for id, host in self._hosts.items():
            skills = {
                s.name if s.state == "either" else s.path: s for s in reversed(host.skills) if s.path and is_one(s)
            }
            for skill in reversed(skills.values()):
                hosts_of[str(skill.path), skill.reason, skill.remedy].append(id)
        paths_of: dict[tuple[str, str], list[str]] = defaultdict(list)
        for (path, reason, remedy), ids in hosts_of.items():
            paths_of[f"{', '.join(ids)}: {reason}", remedy].append(path)
        causes = list(paths_of.items())
        shown = causes if self._verbose else causes[: 2 * _MOST]
        for (cause, remedy), paths in shown:
            yield from (self._text(path, 2) for path in self._first(paths))
            yield self._text(f"{cause}{remedy and '. '}{remedy}", 4, "yellow")
        if rest := sum(len(paths) for _, paths in causes[len(shown) :]):
            yield line(f"and {rest} more", indent=2)

    def _missing_plugins(self) -> Iterator[Line]:
        for id, host in self._hosts.items():
            if names := [plugin.name for plugin in host.plugins if not (plugin.folder or plugin.off)]:
                yield line(f"{id}: {', '.join(self._first(names))}", indent=2)

    def _uneven(self) -> Iterator[Line]:
        """A host may know a file by another name, or have another copy under the same one."""
        seen = {id: [s for s in host.skills if s.path and s.state in SEEN] for id, host in self._hosts.items()}
        known = {id: {mark for s in skills for mark in (s.real_path, _plain_name(s))} for id, skills in seen.items()}
        names: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for skill in (skill for skills in seen.values() for skill in skills if skill.kind == "skill"):
            name = _plain_name(skill)
            names[tuple(id for id in known if name in known[id] or skill.real_path in known[id])].add(name)
        for ids, each in sorted(names.items()):
            if len(ids) < len(known):
                yield line(f"only {', '.join(ids)}: {', '.join(self._first(sorted(each)))}", indent=2)


def _plain_name(skill: InstalledSkill) -> str:
    return skill.name.removeprefix(f"{skill.plugin}:")


def _section(title: str, lines: Iterator[Line]) -> list[Line]:
    body = list(lines)
    return [line(), line(Piece(title, "bold")), *body] if body else []


def _summary(host: InstalledHost) -> str:
    own = [skill for skill in host.skills if skill.path]
    seen = len({skill.name if skill.state == "either" else skill.path for skill in own if skill.state in SEEN})
    built_in = sum(not skill.path and skill.state in SEEN for skill in host.skills)
    others = Counter(skill.state.replace("_", " ") for skill in own if skill.state not in ("listed", "either"))
    parts = [f"lists {counted(seen, 'skill')} and {built_in} built in"]
    parts += [", ".join(f"{count} {state}" for state, count in others.items())] if others else []
    parts += [f"needs {ceil(100 * host.chars / host.budget)}% of {host.budget:,} characters"] if host.budget else []
    return "; ".join(parts)
