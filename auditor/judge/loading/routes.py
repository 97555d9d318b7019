"""The routes as `auditor hosts` and the HTML report show them, each with what its user ends up with."""

from collections.abc import Collection, Iterator

from auditor.judge.hosts.profile import load_hosts
from auditor.judge.installs import Install, Installs
from auditor.judge.installs.hiding import hidden_by_commands
from auditor.model.hosts import RouteShown
from auditor.parse.names import parent


def routes_shown(installs: Installs, refused: Collection[tuple[str, str]]) -> Iterator[RouteShown]:
    """`refused` has the folder of each skill that a host finds and does not take, with that host."""
    for install in installs.all:
        route = install.route
        shown = RouteShown(route.kind, route.path, route.line, route.command, list(install.hosts), route.state)
        shown.reason, shown.instead = route.reason, route.instead
        if install.delivers and not install.is_presumed:
            shown.skills = _skills(install, refused)
            shown.commands, shown.agents = install.names("command"), install.names("agent")
        yield shown


def _skills(install: Install, refused: Collection[tuple[str, str]]) -> list[str]:
    hosts = load_hosts()
    # What an installer refuses reaches no host.
    readers = [id for id in install.hosts if id in hosts and hosts[id].installer] or install.hosts
    hidden = {skill for skill, _ in hidden_by_commands(install)}
    return [
        part.name
        for part in install.parts
        if part.kind == "skill"
        and part not in hidden
        and not (refused and readers and all((parent(part.path), id) in refused for id in readers))
    ]
