"""What each agent host does with each skill."""

from typing import Literal

from msgspec import Struct


class HostState(Struct, frozen=True):
    state: Literal["loads", "altered", "hidden", "dropped", "absent", "unknown"]
    reason: str = ""


LOADS = HostState("loads")


class RouteShown(Struct):
    """One way to get the repository's content, and the names of what its user ends up with."""

    kind: Literal["command", "entry", "manifest", "folder", "by_hand"]
    path: str
    line: int | None
    command: str
    hosts: list[str]
    state: Literal["works", "fails", "unknown"]
    reason: str = ""
    # A command that would work in its place.
    instead: str = ""
    skills: list[str] = []
    commands: list[str] = []
    agents: list[str] = []


class HostTable(Struct):
    # The version of each host that was measured, by its id.
    versions: dict[str, str] = {}
    # By a skill's folder, then by host. Whatever is not here loads.
    exceptions: dict[str, dict[str, HostState]] = {}
    routes: list[RouteShown] = []

    def states(self, folder: str) -> dict[str, HostState]:
        return dict.fromkeys(self.versions, LOADS) | self.exceptions.get(folder, {})

    def only(self, ids: list[str]) -> "HostTable":
        kept = {folder: {id: states[id] for id in states if id in ids} for folder, states in self.exceptions.items()}
        versions = {id: version for id, version in self.versions.items() if id in ids}
        routes = [route for route in self.routes if not route.hosts or any(id in ids for id in route.hosts)]
        return HostTable(versions, {folder: states for folder, states in kept.items() if states}, routes)
