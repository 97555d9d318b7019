"""The commands that search a folder for skills, and copy each by itself: `skills add` and `gemini skills install`."""

import re
from functools import cache

from msgspec.structs import replace

from auditor.judge.hosts.profile import Host, load_hosts
from auditor.judge.installs.install import Install
from auditor.judge.installs.outcomes import (
    DOUBTFUL,
    UNKNOWN_SOURCE,
    fails,
    form_of,
    respelt,
    unknown,
    unknown_skills,
    with_moved_path,
    works,
)
from auditor.judge.installs.plugins import Plugins
from auditor.judge.installs.skills import Found, Skills
from auditor.model.errors import closest
from auditor.model.tables.routes import InstallCommand
from auditor.parse.names import basename, join, parent, relative


class Installer:
    def __init__(self, skills: Skills, plugins: Plugins) -> None:
        self._skills, self._plugins = skills, plugins
        self._found = cache(self._find)

    def add_skills(self, row: InstallCommand) -> Install | None:
        host, options = load_hosts()[row.hosts[0]], row.options
        if "list" in options or not row.operands:
            return None
        agents = [] if "all" in options or "*" in options.get("agents", ()) else options.get("agents", [])
        hosts, into = self._receivers(row, host, agents)
        gives = Install(works(row).route, hosts, into=into)
        if row.source != "this":
            return unknown_skills(row, UNKNOWN_SOURCE, gives)
        word, form = row.operands[0], form_of(row)
        if row.repository and not re.fullmatch(form.sources, word):
            instead = respelt(row, word, f"https://github.com/{word}") if row.target == "." else ""
            return fails(row, "format", f"{host.title} does not take {word} as a source", instead, gives)
        if not row.certain and row.target not in self._skills.real and not self._skills.below(row.target):
            return unknown_skills(row, DOUBTFUL, gives)
        if not row.exists:
            return fails(row, f"missing {row.target}", f"there is no {row.target}", with_moved_path(row), gives)
        by_name, lost = self._found(host.id, row.target, "deep" in options, tuple(row.locked))
        wanted = [] if "all" in options or "*" in options.get("skills", ()) else options.get("skills", [])
        taken = [by_name[name] for name in dict.fromkeys(map(str.lower, wanted)) if name in by_name]
        taken = taken if wanted else list(by_name.values())
        gives.parts = [self._skills.part(place) for place in taken]
        gives.copies = {self._skills.real[place]: part.name for place, part in zip(taken, gives.parts, strict=True)}
        gives.passed_over, gives.in_place = () if wanted else set(lost), form.in_place
        gives.is_a_pick = bool(wanted) or (row.target != "." and row.target in self._skills.real)
        if strange := [name for name in agents if name not in (*host.install.agents, *host.install.other_agents)]:
            return self._of_strange_agent(row, host, strange[0], gives)
        if wanted and not taken and not row.certain:
            return unknown_skills(row, DOUBTFUL, gives)
        if wanted and not taken:
            return self._of_strange_skill(row, wanted, by_name, gives)
        return works(row, gives) if taken else self._of_no_skill(row, host, gives)

    def _receivers(self, row: InstallCommand, host: Host, agents: list[str]) -> tuple[list[str], list[str]]:
        """The hosts that get the skills, and their folders. Without `-a`, the user chooses."""
        if not host.installer:
            scopes = [""] if "workspace" in row.options.get("scope", ()) else ["~/"]
            return [host.id], [scope + host.search.folders[-1] for scope in scopes]
        ids = [host.install.agents.get(name) or name for name in agents] or list(load_hosts())
        folders = [host.install.folder_of.get(id, host.install.folder_of["*"]) for id in ids]
        scopes = ["~/"] if "global" in row.options else ["", "~/"]
        into = [scope + folder for folder in folders for scope in scopes]
        return list(dict.fromkeys([*ids, host.id])), list(dict.fromkeys(into))

    def _find(self, id: str, top: str, is_deep: bool, locked: tuple[str, ...]) -> tuple[dict[str, str], list[str]]:
        """The skills that are offered, by their names in lower case, and those that lie where it does not look."""
        host, skills = load_hosts()[id], self._skills
        search, own = host.search, [top] if top in skills.real else []
        shallow = replace(search, depth=1)
        if not host.installer:
            found = [Found(own, []), skills.search(top, shallow)]
        elif own and not is_deep:
            found = [Found(own, [])]
        else:
            found = [Found(own, []), Found(skills.search(top, shallow).taken, [])]
            found += [
                skills.search(join(top, folder), search) for folder in (*search.folders, *host.install.also_searches)
            ]
            found += [Found(skills.search(folder, shallow).taken, []) for folder in self._named_by_manifests(top)]
            if is_deep or not any(self._unlocked(each.taken, top, locked) for each in found):
                everywhere = replace(search, depth=search.last_resort_depth, inside_skills=True)
                found.append(skills.search(top, everywhere))
        by_name: dict[str, str] = {}
        for place in self._unlocked([place for each in found for place in each.taken], top, locked):
            by_name.setdefault(skills.declared_name(place).lower(), place)
        lost = [place for each in found for place in each.passed_over if skills.real[place] == place]
        return by_name, [place for place in lost if skills.declared_name(place).lower() not in by_name]

    def _unlocked(self, places: list[str], top: str, locked: tuple[str, ...]) -> list[str]:
        """What the repository has installed for its own use is not offered again."""
        if not locked:
            return places
        return [place for place in places if not (relative(place, top)[0] == "." and basename(place) in locked)]

    def _named_by_manifests(self, top: str) -> list[str]:
        files = join(top, ".claude-plugin")
        rows = [row for row in self._plugins.rows if row.root and row.host == "claude" and parent(row.path) == files]
        folders = (folder for row in rows for folder in (*map(parent, row.names_skills), join(row.root, "skills")))
        return list(dict.fromkeys(folders))

    def _of_strange_agent(self, row: InstallCommand, host: Host, name: str, gives: Install) -> Install:
        """The installer learns of new agents all the time. Only a near miss of one that it knows is surely wrong."""
        known = {name: name for name in host.install.other_agents} | host.install.agents
        meant = next((each for each in known if name.lower() in (each, known[each])), "") or closest(
            name, [*known], 0.9
        )
        if not meant:
            return unknown(row, f"version {host.version} of {host.title} knows no agent {name}", gives)
        return fails(row, "agent", f"{host.title} knows no agent {name}", respelt(row, name, meant), gives)

    def _of_strange_skill(
        self, row: InstallCommand, wanted: list[str], offered: dict[str, str], gives: Install
    ) -> Install:
        """None of the `wanted` skills is offered. The command to write in its place corrects all that it can."""
        skills, name = self._skills, wanted[0]
        names = {place: skills.declared_name(place) for place in skills.below(row.target)}
        if any(each.lower() == name.lower() for each in names.values()):
            reason = f"the skill {name} lies where the installer does not look"
            return fails(row, "unfound skill", reason, f"{row.command} --full-depth", gives)
        if "," in name and all(each.lower() in offered for each in name.split(",")):
            words = [each for word in row.words for each in (word.split(",") if word == name else [word])]
            return fails(row, "commas", "spaces separate names, not commas", replace(row, words=words).command, gives)
        by_folder = {basename(place): names[place] for place in reversed(offered.values()) if place in names}
        meant = {each: by_folder.get(basename(each)) or closest(each, list(offered), 0.8) for each in wanted}
        instead = replace(row, words=[meant.get(word) or word for word in row.words]).command if meant[name] else ""
        return fails(row, f"skill {name}", f"no skill is called {name}", instead, gives)

    def _of_no_skill(self, row: InstallCommand, host: Host, gives: Install) -> Install:
        below = self._skills.below(row.target)
        if host.installer or not below:
            return unknown(row, f"no skill that is audited lies in {row.target}", gives)
        reason = f"{host.title} finds no skill directly in {'the root' if row.target == '.' else row.target}"
        return fails(row, "no skill", reason, f"{row.command} --path {parent(below[0])}", gives)
