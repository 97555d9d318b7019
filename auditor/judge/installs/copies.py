"""The commands that copy, link or clone something into a host's folder."""

import re
from collections import Counter
from collections.abc import Collection, Iterator

from msgspec.structs import replace

from auditor.judge.hosts.profile import load_hosts
from auditor.judge.hosts.reading import passed_over
from auditor.judge.installs.install import Install, Part
from auditor.judge.installs.outcomes import (
    DOUBTFUL,
    UNKNOWN_SOURCE,
    fails,
    loads_nothing,
    unknown,
    unknown_skills,
    with_moved_path,
    works,
)
from auditor.judge.installs.plugin_commands import PluginCommands
from auditor.judge.installs.plugins import Plugins
from auditor.judge.installs.skills import Skills
from auditor.model.tables.routes import InstallCommand, PluginRoute
from auditor.parse.names import ancestors, basename, join, parent, relative, within


class Copies:
    def __init__(self, skills: Skills, plugins: Plugins, commands: PluginCommands) -> None:
        self._skills, self._plugins, self._commands = skills, plugins, commands

    def copy(self, row: InstallCommand) -> Install | None:
        if not row.hosts:
            return unknown_skills(row, "it is for an agent that was not measured")
        if row.source != "this" or not (row.exists or row.certain):
            return unknown_skills(row, UNKNOWN_SOURCE) if row.into else None
        if not row.exists:
            return fails(row, f"missing {row.target}", f"there is no {row.target}", with_moved_path(row))
        at_home = any(place.startswith("~/") for place in row.copies.values())
        copies = {source: place.removeprefix("~/") for source, place in row.copies.items()}
        gives = Install(works(row).route, row.hosts, copies=copies, into=["~" if at_home else "."], in_place=row.linked)
        landed = dict(self._landed(copies))
        plugins = [each for each in self._plugins.rows if each.root in copies and each.host in row.hosts]
        parts, why = self._skill_parts(row, landed)
        gives.parts = [*parts.values(), *self._plugins.parts_of(row.key)]
        if plugin := next((each for each in plugins if self._loads_as_plugin(each, copies[each.root])), None):
            whole = self._plugins.install(plugin)
            gives.parts, gives.plugin, gives.plugin_root = whole.parts or gives.parts, whole.plugin, whole.plugin_root
            gives.for_users = whole.for_users
            parts = {parent(part.path): part for part in gives.parts}
        gives.passed_over = {real for real in landed.values() if real not in parts and why}
        gives.is_a_pick = all(source in self._skills.real or basename(source) == "SKILL.md" for source in copies)
        if (
            landed
            and _omits_folders(row)
            and all(each in self._skills.real or self._skills.below(each) for each in copies)
        ):
            instead = replace(row, words=["cp", "-r", *row.words[1:]]).command
            return fails(row, "not recursive", "cp leaves a folder out without -r", instead, gives)
        if gives.parts or plugin:
            return works(row, gives) if row.certain else unknown(row, DOUBTFUL, gives)
        if row.staged or not (landed or plugins):
            return None
        return self._of_nothing(row, gives, why)

    def _landed(self, copies: dict[str, str]) -> Iterator[tuple[str, str]]:
        """Each skill that is copied: its place with the user, and its own folder."""
        skills = self._skills
        for source, place in copies.items():
            if basename(source) == "SKILL.md" and parent(source) in skills.real:
                yield parent(place) if basename(place) == "SKILL.md" else place + "/.", skills.real[parent(source)]
            elif source in skills.real:
                yield place, skills.real[source]
            yield from ((join(place, relative(each, source)), skills.real[each]) for each in skills.below(source))

    def _skill_parts(self, row: InstallCommand, landed: dict[str, str]) -> tuple[dict[str, Part], str]:
        """Those that some host finds, by their own folders, and why the first of the others is not found."""
        parts, why = {}, ""
        for host in (load_hosts()[id] for id in row.hosts):
            folders = [folder for folder, holds in host.install.folders.items() if holds == "skills"]
            for place, real in landed.items():
                if folder := next((folder for folder in folders if within(place, folder)), ""):
                    in_skill = any(each in landed for each in ancestors(place) if each != folder)
                    effect = passed_over(host.search, relative(place, folder), folder, in_skill=in_skill)
                    if place.endswith("/."):
                        why = why or "the file has to be called SKILL.md, in a folder of its own"
                    elif effect:
                        why = why or f"{host.title} does not find {place}: {effect.reason}"
                    elif real not in parts:
                        by_folder = host.listing.known_by == "folder"
                        parts[real] = self._skills.part(real, basename(place) if by_folder else "")
        return parts, why

    @staticmethod
    def _loads_as_plugin(plugin: PluginRoute, place: str) -> bool:
        install = load_hosts()[plugin.host].install
        return not plugin.listed and parent(place) in install.plugin_folders

    def _of_nothing(self, row: InstallCommand, gives: Install, why: str) -> Install | None:
        host, (source, place) = load_hosts()[row.hosts[0]], next(iter(gives.copies.items()))
        folders = host.install.folders
        if why:
            pattern, shelf = _pattern_for(gives.passed_over), next(iter(row.into), "")
            instead = _copy_command(row, pattern, shelf) if pattern != "." else ""
            return loads_nothing(row, "too deep", why, instead, gives)
        around = max((each for each in folders if within(place, each)), key=len, default="")
        if folders.get(around) == "nothing":
            reason, instead = f"{host.title} does not search {around}", self._commands.for_folder(row, source)
            return loads_nothing(row, "unread folder", reason, instead, gives)
        if parent(place) in map(parent, folders) and self._skills.below(join(source, "skills")):
            home = join(gives.into[0], parent(place))
            reason = f"{home} exists already, so this lands inside it, where no host looks"
            instead = f"cp -r {join(source, 'skills')}/* {home}/skills/"
            return loads_nothing(row, "folder exists", reason, instead, gives)
        return None


def _omits_folders(row: InstallCommand) -> bool:
    return row.words[0] == "cp" and not any(re.match(r"-[A-Za-z]*[rRa]|--(recursive|archive)", w) for w in row.words)


def _copy_command(row: InstallCommand, pattern: str, shelf: str) -> str:
    """What takes the place of a clone has to fetch the skills first."""
    if row.words[0] != "git":
        return f"cp -r {pattern} {shelf}/"
    address = row.operands[0]
    folder = basename(address.rstrip("/")).removesuffix(".git")
    return f"git clone {address} && cp -r {folder}/{pattern} {shelf}/"


def _pattern_for(folders: Collection[str]) -> str:
    """A shell pattern for most of the skills. Copies of them may lie at other depths, or in hidden folders."""
    groups = Counter((folder.partition("/")[0] * ("/" in folder), folder.count("/")) for folder in sorted(folders))
    top, depth = max(groups, key=lambda group: (not group[0].startswith("."), groups[group]))
    paths = [folder.split("/") for folder in folders if folder.count("/") == depth and within(folder, top or ".")]
    return "/".join(steps[0] if len(set(steps)) == 1 else "*" for steps in zip(*paths, strict=True))
