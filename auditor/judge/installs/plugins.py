"""The installs of plugins: by a marketplace's entry, or by a manifest alone."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from auditor.judge.hosts.profile import Search, load_hosts
from auditor.judge.installs.install import Install, Part, Route
from auditor.judge.installs.skills import Skills
from auditor.model.facts import Facts
from auditor.model.tables.plugins import Plugin
from auditor.model.tables.routes import Marketplace, PluginRoute, RoutePart
from auditor.parse.names import basename, join

# For a host that was not measured.
_ANYWHERE = Search(folders=[])


class Plugins:
    def __init__(self, facts: Facts, skills: Skills) -> None:
        self._skills = skills
        self.marketplaces = facts.rows(Marketplace)
        self.rows = facts.rows(PluginRoute)
        self._parts: dict[str, list[Part]] = defaultdict(list)
        for row in facts.rows(RoutePart):
            for key in row.routes:
                self._parts[key].append(Part(row.kind, row.name, row.path))
        self._for_users = {row.path for row in facts.rows(RoutePart) if row.for_users}
        self._portable = {plugin.root: plugin.portable for plugin in facts.rows(Plugin)}
        self._installs: dict[str, Install] = {}

    def parts_of(self, key: str) -> list[Part]:
        return self._parts.get(key, [])

    def offered(self) -> Iterator[Install]:
        """Users add the marketplace at the root. What it lists is had through it, and not by its manifest."""
        at_root = {each.path for each in self.marketplaces if each.root == "."}
        own = [row for row in self.rows if not row.borrowed or (row.listed and not row.refusal)]
        entries = [row for row in own if row.listed and (row.path in at_root or not row.refusal)]
        listed = {(row.host, row.root) for row in entries}
        yield from map(self.install, entries)
        yield from (self.install(row) for row in own if not row.listed and (row.host, row.root) not in listed)

    def install(self, row: PluginRoute) -> Install:
        if row.key not in self._installs:
            install = Install(self._route(row), [row.host], plugin=row.prefix, plugin_root=row.root)
            install.for_users, install.searches = self._for_users, row.skills
            install.is_for_any_host = not row.listed and row.manifest == self._portable.get(row.root)
            if row.root:
                skills, install.passed_over = self._skills_of(row)
                install.parts, install.copies = [*skills, *self._parts[row.key]], {row.root: row.name}
            self._installs[row.key] = install
        return self._installs[row.key]

    def _route(self, row: PluginRoute) -> Route:
        route = Route("entry" if row.listed else "manifest", row.path, row.line, f"the plugin {row.name}")
        route = route._replace(name=row.name)
        if row.refusal:
            reason = f"{row.refusal_path}: {row.refusal}"
            return route._replace(state="works" if row.inert else "fails", reason=reason, cause=row.refusal_path)
        return route if row.root else route._replace(state="unknown", reason="its source lies elsewhere")

    def _skills_of(self, row: PluginRoute) -> tuple[list[Part], set[str]]:
        skills, host = self._skills, load_hosts().get(row.host)
        search = (
            (host.search_under(self._portable.get(row.root, "")) or (host.in_plugin or host).search)
            if host
            else _ANYWHERE
        )
        if host and host.install.symbolic_links == "dropped":
            search = replace(search, linked_folders=False)
        # Whoever lists skills one by one has left the others out, and has not mislaid them.
        picks = any(folder in skills.real and folder != row.root for folder in row.skills)
        taken, lost = [], []
        for folder in row.skills:
            found = skills.search(folder, search)
            is_skill = folder in skills.real
            taken += [folder] * is_skill + (found.taken if not is_skill or search.inside_skills else [])
            lost += found.passed_over if not (is_skill or (picks and folder == join(row.root, "skills"))) else []
        # A skill that is listed by its own path goes by its frontmatter.
        by_folder = bool(host and host.listing.known_by == "folder")
        parts = {
            skills.real[place]: skills.part(place, basename(place) if by_folder and place not in row.skills else "")
            for place in taken
        }
        return list(parts.values()), {skills.real[place] for place in lost} - parts.keys()
