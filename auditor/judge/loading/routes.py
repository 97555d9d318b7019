"""The routes as `auditor hosts` and the HTML report show them, each with what its user ends up with."""

from collections.abc import Collection, Iterable, Iterator

from auditor.judge.hosts.profile import load_hosts
from auditor.judge.installs import Install, Installs
from auditor.judge.installs.hiding import hidden_skills
from auditor.model.facts import Facts
from auditor.model.hosts import RouteShown
from auditor.parse.names import parent, within

# A skill's folder, a host, and whether that host has `dropped` or `hidden` the skill on reading its SKILL.md.
Refusals = Collection[tuple[str, str, str]]


def installs_asked_about(installs: Installs, facts: Facts) -> list[Install]:
    """For some paths, leaves out those of other plugins. One that gives nothing, as adding a marketplace, stays."""
    if facts.narrowed_by != "paths":
        return installs.all
    giving = {install for skill in facts.skills for install in installs.of_skill(skill.folder or ".")}

    def is_asked_about(install: Install) -> bool:
        root = install.plugin_root
        return not root or install in giving or any(within(root, p) or within(p, root) for p in facts.within or ())

    return [install for install in installs.all if any(map(is_asked_about, (install, *install.brings)))]


def routes_shown(installs: Iterable[Install], refused: Refusals) -> Iterator[RouteShown]:
    for install in installs:
        route = install.route
        shown = RouteShown(route.kind, route.path, route.line, route.command, list(install.hosts), route.state)
        shown.reason, shown.instead = route.reason, route.instead
        if install.delivers and not install.is_presumed:
            whole = [install, *(each for each in install.brings if each.delivers)]
            shown.skills = [name for each in whole for name in _skills(each, refused)]
            shown.commands = [name for each in whole for name in each.names("command")]
            shown.agents = [name for each in whole for name in each.names("agent")]
            if route.state == "works" and _installers(install) and install.parts and not shown.skills:
                shown.state, shown.reason = "fails", "the installer takes none of its skills as they are written"
        yield shown


def _installers(install: Install) -> list[str]:
    return [id for id, host in load_hosts().items() if host.installer and id in install.hosts]


def _skills(install: Install, refused: Refusals) -> list[str]:
    """A user can call a skill that is hidden from the model. An installer gives a hidden one only when asked."""
    installers = _installers(install)
    losses = ("dropped", "hidden") if installers and not install.is_a_pick else ("dropped",)
    readers = installers or install.hosts
    hidden = hidden_skills(install)
    skills = (part for part in install.parts if part.kind == "skill" and part not in hidden)

    def is_lost(folder: str) -> bool:
        return all(any((folder, id, loss) in refused for loss in losses) for id in readers)

    return [part.name for part in skills if not (refused and readers and is_lost(parent(part.path)))]
