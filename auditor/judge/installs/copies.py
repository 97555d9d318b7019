"""The commands that copy, link or clone something into a host's folder."""

from collections.abc import Iterator

from auditor.judge.hosts.profile import load_hosts
from auditor.judge.hosts.reading import passed_over
from auditor.judge.installs.install import Install, Part
from auditor.judge.installs.outcomes import fails, loads_nothing, unknown, untold, works
from auditor.judge.installs.plugins import Plugins
from auditor.judge.installs.skills import Skills
from auditor.model.tables.routes import InstallCommand, PluginRoute
from auditor.parse.names import ancestors, basename, join, parent, relative, within


class Copies:
    def __init__(self, skills: Skills, plugins: Plugins) -> None:
        self._skills, self._plugins = skills, plugins

    def copy(self, row: InstallCommand) -> Install | None:
        if row.source != "this" or not (row.exists or row.certain):
            return untold(row, "its source cannot be told") if row.into else None
        if not row.exists:
            return fails(row, "missing", f"there is no {row.target}")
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
            parts = {parent(part.path): part for part in gives.parts}
        gives.passed_over = {real for real in landed.values() if real not in parts}
        gives.is_a_pick = all(source in self._skills.real or basename(source) == "SKILL.md" for source in copies)
        if gives.parts or plugin:
            return works(row, gives) if row.certain else unknown(row, "it has a placeholder", gives)
        if row.staged or not (landed or plugins):
            return None
        return self._of_nothing(row, gives, why, plugins)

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

    def _of_nothing(self, row: InstallCommand, gives: Install, why: str, plugins: list[PluginRoute]) -> Install | None:
        host, place = load_hosts()[row.hosts[0]], next(iter(gives.copies.values()))
        folders = host.install.folders
        if why:
            shelf = next(iter(row.into), "")
            skills = sorted(gives.passed_over, key=lambda folder: (folder.count("/"), folder))
            source = join(parent(skills[0]), "*") if skills[1:] or skills[0] != "." else "."
            instead = f"cp -r {source} {shelf}/" + ("NAME" if source == "." else "")
            return loads_nothing(row, "too deep", why, instead, gives)
        if unread := next((each for each in folders if folders[each] == "nothing" and within(place, each)), ""):
            verb = next(
                (form.written[0] for form in host.install.commands.values() if form.in_place and form.written), ""
            )
            instead = f"{verb} {row.operands[0]}" if verb and plugins and row.words[0] != "git" else ""
            return loads_nothing(row, "unread folder", f"{host.title} does not search {unread}", instead, gives)
        if place in map(parent, folders) or parent(place) in map(parent, folders):
            return unknown(row, f"nothing of it lands in a folder that {host.title} reads", gives)
        return None
