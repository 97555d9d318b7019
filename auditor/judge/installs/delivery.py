"""Whether users get a file, and which hosts a skill is meant for."""

from collections import Counter
from functools import cached_property
from typing import Literal, NamedTuple

from auditor.judge.context import Context
from auditor.judge.hosts.profile import chosen_hosts, files_of_others, load_hosts
from auditor.judge.installs.install import Install
from auditor.judge.installs.installs import installs_of
from auditor.model.tables.routes import PluginRoute
from auditor.parse.names import basename, lineage, parent, within
from auditor.parse.text import counted, shorten


class Withheld(NamedTuple):
    """Why users do not get a file."""

    # `failed`: it lies only behind routes that fail. `other_host`: only a host that is not served reads it.
    why: Literal["failed", "other_host", "no_route"]
    # For `failed`, the file that has the fault.
    cause: str = ""
    # For `no_route`, whether a route has another skill of its name, of which it is then a copy.
    is_copy: bool = False


class Delivery:
    def __init__(self, context: Context) -> None:
        self._context, self._installs = context, installs_of(context)
        request, facts = context.request, context.facts
        self.chosen = chosen_hosts(request.hosts, context.config.hosts, facts.config_file)
        self._chosen_by = "--hosts says so" if request.hosts else f"{facts.config_file} says so"
        self._files_of_others = files_of_others(self.chosen)
        self._of_skills: dict[str, Withheld | None] = {}
        self._entries = {skill.path for skill in facts.skills}
        self._named = {skill.folder for skill in facts.skills if skill.asked_for}

    def installs_with(self, folder: str) -> list[Install]:
        """Those of a skill, or of the skill that it lies in."""
        return next(filter(None, map(self._installs.of_skill, lineage(folder))), [])

    def of_skill(self, folder: str) -> Withheld | None:
        if folder not in self._of_skills:
            installs = self.installs_with(folder)
            if installs:
                self._of_skills[folder] = self._behind_failures(installs)
            else:
                self._of_skills[folder] = Withheld("no_route", is_copy=basename(folder) in self._names_with_routes)
        return self._of_skills[folder]

    def of_file(self, path: str, folder: str | None, owner: str = "") -> Withheld | None:
        """`folder` is the skill that it belongs to, and `owner` the kind of owner that it was read for.

        A root prompt needs no route, and a plugin at the root does not own every file of the repository.
        """
        if f"/{path}".endswith(self._files_of_others):
            return Withheld("other_host")
        if path in self._of_routes or owner == "prompt":
            return None
        if folder is not None:
            withheld = self.of_skill(folder) if folder in self._installs.skills.real else None
            # Whoever names a skill wants it judged, though no route gives it yet.
            return None if withheld and withheld.why == "no_route" and folder in self._named else withheld
        plugins = (each for each in self._installs.copying(path) if each.plugin)
        around = (each for each in plugins if owner == "plugin" or each.plugin_root != ".")
        return self._behind_failures(self._installs.giving(path) or list(around)) if self._has_failures else None

    def is_unrouted_entry(self, path: str) -> bool:
        """Whether it is the SKILL.md of a skill that no route gives. Its other files may still serve another part."""
        withheld = self.of_file(path, parent(path)) if path in self._entries else None
        return withheld is not None and withheld.why == "no_route"

    def _behind_failures(self, installs: list[Install]) -> Withheld | None:
        """`hosts = [...]` serves a host whatever the routes say, so another host's failure does not count."""
        if not installs or any(install.delivers for install in installs):
            return None
        routes = [each.route for each in installs if not self.chosen or {*self.chosen} & {*each.hosts}]
        # To mend a command is of no use while the plugin's own manifest is refused.
        return Withheld("failed", min(routes, key=lambda route: bool(route.fault)).cause) if routes else None

    @cached_property
    def _names_with_routes(self) -> set[str]:
        return {basename(folder) for folder in self._installs.skills.folders if self._installs.of_skill(folder)}

    @cached_property
    def _has_failures(self) -> bool:
        return not all(install.delivers for install in self._installs.all)

    @cached_property
    def _of_routes(self) -> set[str]:
        """The files that make the routes. They are read before anything is delivered."""
        manifests = (row.manifest for row in self._context.facts.rows(PluginRoute))
        return {*manifests, *(path for each in self._installs.all for path in (each.route.path, each.route.cause))}

    def not_checked(self) -> list[str]:
        """What lies only behind a route that fails, in words."""
        if not self._has_failures:
            return []
        withheld = (self.of_skill(skill.folder or ".") for skill in self._context.facts.skills)
        skills = Counter(each.cause for each in withheld if each and each.cause)
        parts = {p.path for each in self._installs.all if not each.delivers for p in each.parts if p.kind != "skill"}
        others = (self.of_file(path, None) for path in sorted(parts) if self._context.facts.covers(path))
        files = Counter(each.cause for each in others if each and each.cause)
        if not (causes := sorted(skills + files)):
            return []
        counts = ((skills.total(), "skill"), (files.total(), "plugin file"))
        what = " and ".join(counted(count, noun) for count, noun in counts if count)
        mended = f"{causes[0]} and {counted(len(causes) - 1, 'other file')} are" if causes[1:] else f"{causes[0]} is"
        return [f"{what} that nobody can install until {mended} mended (findings there are notes)"]

    def served(self, path: str, *, linked: bool = False) -> dict[str, str]:
        """The hosts that a skill or a file is meant for, each with what shows that. Some may not have been measured.

        What is only `linked` into a host's own folder is there for that host. The others get the original.
        """
        if self.chosen:
            return dict.fromkeys(self.chosen, self._chosen_by)
        installs = self.installs_with(path) or self._installs.copying(path)
        own = [each for each in installs if each.route.kind == "folder" and within(path, each.route.path)]
        served: dict[str, str] = {}
        for install in sorted(own if linked and own else installs, key=lambda each: each.route.kind == "command"):
            for id in install.hosts:
                served[id] = served.get(id) or _shown_by(install)
        return served

    def named(self, folder: str) -> set[str]:
        """The hosts that the configuration or one of a skill's routes names."""
        installs = (each for each in self.installs_with(folder) if not each.is_for_any_host)
        return {*self.chosen} or {id for each in installs for id in each.hosts}

    def meant_for(self, path: str) -> list[str]:
        return list(self.served(path) or load_hosts())

    def is_offered_apart(self, folder: str) -> bool:
        """Whether a route is aimed at the skill or its group, rather than at the whole folder of skills.

        A skill that no route even means to give is not missed where it lies either.
        """
        if not self._installs.of_skill(folder):
            return True
        groups = [each for each in lineage(folder) if "skills" in parent(each).split("/")]
        routes = (i.route for i in self._installs.of_skill(folder) if i.delivers and folder not in i.passed_over)
        return any(
            each.source in groups or (each.kind == "folder" and not within(folder, each.path)) for each in routes
        )


def _shown_by(install: Install) -> str:
    route = install.route
    if route.kind in ("entry", "manifest"):
        return "it is in a plugin for that host"
    if route.kind == "folder":
        return f"it lies in {route.path}"
    return f"{route.path} installs with `{shorten(route.command, 60)}`" if route.line else "the README installs for it"
