"""`auditor installed` on the terminal: a line for each host, then what a user would not expect."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from math import ceil

from auditor.model.installed import SEEN, Elsewhere, Installed, InstalledHost, InstalledPlugin, InstalledSkill, Saving
from auditor.parse.text import counted
from auditor.report.console import Line, Piece, line

_MOST = 5
_MOST_TO_TURN_OFF = 20
_SURPRISES: dict[str, Callable[[InstalledSkill], bool]] = {
    "Shadowed by a copy with another text": lambda skill: skill.state == "shadowed" and skill.differs,
    "One of several texts, by chance": lambda skill: skill.state == "either" and skill.differs,
    "Dropped": lambda skill: skill.state == "dropped",
    "Waiting for trust": lambda skill: skill.state == "needs_trust",
    "Left out of a full listing": lambda skill: skill.state == "past_budget",
    "Listed by name alone": lambda skill: skill.state == "name_only" and bool(skill.remedy),
    "Listed with another description": lambda skill: skill.state == "listed" and bool(skill.reason),
}
_LOCK_STATES = {
    "edited": "It was edited after the install. `skills update` discards the edit once the source changes.",
    "differs": "Its hash is not the recorded one: it was edited, or its source has a metadata.json or a symbolic link.",
    "missing": "It is not in the lock file, so it will never be updated. If it has a source, run `skills add` again.",
}


def render_installed(found: Installed, *, verbose: bool, is_narrowed: bool = False) -> list[Line]:
    screen = _Screen(found, verbose=verbose)
    return [*(screen.copies() if is_narrowed else screen.overview()), *screen.upkeep(), *screen.footer()]


class _Screen:
    def __init__(self, found: Installed, *, verbose: bool) -> None:
        self._found, self._verbose = found, verbose
        self._hosts = {id: host for id, host in found.hosts.items() if host.plugins or any(s.path for s in host.skills)}
        self._home = re.compile(rf"(?<!\S){re.escape(found.home)}(?={re.escape(os.sep)}|$)")

    def overview(self) -> Iterator[Line]:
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
        for id, host in self._hosts.items():
            yield from _section(f"What to turn off, for the listing of {id} to fit", self._savings(host))

    def copies(self) -> Iterator[Line]:
        """Every copy that each host meets, and what becomes of it."""
        for id, host in self._found.hosts.items():
            yield line(Piece(id, "bold"), "" if host.skills or host.elsewhere else "  has no copy")
            for skill in sorted(host.skills, key=_plain_name):
                yield self._text(f"{skill.state:<12}{skill.name}  {skill.path or 'built in'}", 2)
                if why := _why(skill, host):
                    yield self._text(why, 4, "" if skill.state == "listed" and not skill.reason else "yellow")
            for each in host.elsewhere:
                yield self._text(f"{'absent':<12}{each.name}  {each.path}", 2)
                yield self._text(_not_read(each.folder, {id: each.reads}), 4, "yellow")

    def upkeep(self) -> Iterator[Line]:
        yield from _section("Update available", self._updates("available"))
        yield from _section("Stuck: the host will never update these", self._updates("stuck"))
        yield from _section("Marketplaces, which may have changed since", self._marketplaces())
        yield from _section("Against the lock file of `skills add`", self._locks())

    def footer(self) -> Iterator[Line]:
        found = self._found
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
            if names := [plugin.id for plugin in host.plugins if not (plugin.folder or plugin.off)]:
                yield line(f"{id}: {', '.join(self._first(names))}", indent=2)

    def _uneven(self) -> Iterator[Line]:
        """A host may know a file by another name, or have another copy under the same one."""
        seen = {id: [s for s in host.skills if s.path and s.state in SEEN] for id, host in self._hosts.items()}
        known = {id: {mark for s in skills for mark in (s.real_path, _plain_name(s))} for id, skills in seen.items()}
        lacking: dict[str | None, dict[str, Elsewhere]] = defaultdict(dict)
        for id, host in self._found.hosts.items():
            for each in host.elsewhere:
                lacking[each.real_path][id] = each
        files = {file: next(iter(hosts.values())).name for file, hosts in lacking.items()}
        files |= {s.real_path: _plain_name(s) for skills in seen.values() for s in skills if s.kind == "skill"}
        names: dict[tuple[tuple[str, ...], str], set[str]] = defaultdict(set)
        # The first copy of a name stands for the others.
        for name, file in {name: file for file, name in reversed(files.items())}.items():
            ids = tuple(id for id in known if name in known[id] or file in known[id])
            absent = {id: each for id, each in lacking[file].items() if id not in ids}
            if absent:
                folder = next(iter(absent.values())).folder
                names[ids, _not_read(folder, {id: each.reads for id, each in absent.items()})].add(name)
            elif len(ids) < len(known):
                names[ids, ""].add(name)
        for (ids, why), group in sorted(names.items()):
            who = f"only {', '.join(ids)}" if ids else "none of these hosts"
            yield line(f"{who}: {', '.join(self._first(sorted(group)))}", indent=2)
            yield from [self._text(why, 4, "yellow")] if why else ()

    def _savings(self, host: InstalledHost) -> Iterator[Line]:
        shown = host.turn_off if self._verbose else host.turn_off[:_MOST_TO_TURN_OFF]
        for each in shown:
            yield self._text(f"{each.name} ({_worth(each)}): {each.how}", 2)
        if rest := len(host.turn_off) - len(shown):
            yield line(f"and {rest} more, which -v lists", indent=2)
        if shown and host.budget and host.chars - sum(each.chars for each in host.turn_off) > host.budget:
            yield line("Even so, the built-in skills take more than the budget.", indent=2)

    def _plugins(self) -> Iterator[tuple[str, InstalledPlugin]]:
        return ((id, plugin) for id, host in self._hosts.items() for plugin in host.plugins)

    def _updates(self, update: str) -> Iterator[Line]:
        for id, plugin in (each for each in self._plugins() if each[1].update == update):
            yield line(f"{id}: {plugin.id}{plugin.off and ' (off)'}: {plugin.reason}", indent=2)
            for label, command in (("See it", plugin.diff), ("Get it", plugin.remedy)):
                yield from [self._text(f"{label}: {command}", 4, "yellow")] if command else ()

    def _marketplaces(self) -> Iterator[Line]:
        clones = {(id, each.marketplace): each for id, each in self._plugins() if each.refreshed}
        for (id, name), each in clones.items():
            yield self._text(f"{id}: {name} was last refreshed on {each.refreshed[:10]}: {each.refresh}", 2)

    def _locks(self) -> Iterator[Line]:
        skills = [skill for host in self._hosts.values() for skill in host.skills]
        for state, words in _LOCK_STATES.items():
            if folders := sorted({os.path.dirname(each.real_path or "") for each in skills if each.lock == state}):
                yield from (self._text(folder, 2) for folder in self._first(folders))
                yield self._text(words, 4, "yellow")


def _why(skill: InstalledSkill, host: InstalledHost) -> str:
    if skill.reason:
        return f"{skill.reason}{skill.remedy and '. '}{skill.remedy}"
    beaten = sum(other.state == "shadowed" and other.name == skill.name for other in host.skills)
    return f"it wins over {counted(beaten, 'other')}" if beaten else ""


def _not_read(folder: str, reads: dict[str, str]) -> str:
    """`reads` has, for each host that passes over `folder`, one that it does read."""
    hosts, verb = ", ".join(reads), "does" if len(reads) == 1 else "do"
    places = " and ".join(dict.fromkeys(filter(None, reads.values())))
    remedy = f" Link the skill's folder into {places}" if places else ""
    return f"{hosts} {verb} not read {folder}.{remedy}"


def _worth(saving: Saving) -> str:
    use = "" if saving.uses is None else f", used {counted(saving.uses, 'time')}" if saving.uses else ", never used"
    return f"{saving.kind}, {saving.chars:,} characters{use}"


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
