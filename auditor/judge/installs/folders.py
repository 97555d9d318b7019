"""The installs that need no command: the hosts' own folders in the checkout."""

import re
from collections.abc import Iterator
from functools import cache

from auditor.judge.hosts.profile import load_hosts
from auditor.judge.installs.install import Install, Part, Route
from auditor.judge.installs.skills import Skills
from auditor.model.facts import Facts
from auditor.model.tables.routes import RoutePart
from auditor.parse.knowledge import load_knowledge
from auditor.parse.names import basename, join, parent, relative


@cache
def _readers() -> dict[str, list[str]]:
    """The hosts that read each folder of a project."""
    readers: dict[str, list[str]] = {}
    for host in load_hosts().values():
        for folder in [] if host.installer else host.search.folders:
            readers.setdefault(folder, []).append(host.id)
    return readers


class OwnFolders:
    """The folders, such as `.claude/skills`, that hosts read as they are."""

    def __init__(self, root: str) -> None:
        self._pattern = re.compile(rf".*/({'|'.join(map(re.escape, _readers()))})(?=/|$)", re.DOTALL)
        # The root may itself be a host's folder, or the one above it, as for the skills in a user's home.
        tops = (top for folder in _readers() for top in (folder, parent(folder)))
        self._root = next((f"/{top}/" for top in tops if root.endswith(f"/{top}")), "/")

    def around(self, path: str) -> tuple[str, str] | None:
        """The innermost such folder at or above a path: from the root, and as hosts know it."""
        whole = self._root + path
        found = self._pattern.match(whole) if "/." in whole else None
        return (found[0][len(self._root) :] or ".", found[1]) if found else None

    @staticmethod
    def readers(known_as: str) -> list[str]:
        return _readers()[known_as]

    @staticmethod
    def owners(known_as: str) -> list[str]:
        """Other hosts read `.claude/skills` too, but whoever chose it had Claude Code in mind."""
        return [id for id in _readers()[known_as] if known_as.startswith(f".{id}/")] or _readers()[known_as]


def in_own_folders(facts: Facts, skills: Skills, own: OwnFolders) -> Iterator[Install]:
    project = load_knowledge("knowledge/plugins")["project"]
    others = [Part(row.kind, row.name, row.path) for row in facts.rows(RoutePart) if not row.routes]
    folders = {found for place in skills.real if (found := own.around(place))}
    for folder, known_as in sorted(folders):
        hosts = own.owners(known_as)
        searches = [skills.search(folder, load_hosts()[id].search) for id in hosts]
        taken = dict.fromkeys(place for found in searches for place in found.taken)
        unpacked = tuple(filter(None, (load_hosts()[id].search.built_in_folder for id in hosts)))
        below = skills.below(folder)
        taken |= dict.fromkeys(place for place in below if join(known_as, relative(place, folder)).startswith(unpacked))
        # A copy deep in the folder is not missed if a skill at its top has the same name.
        names = set(map(basename, taken))
        lost = [place for place in [folder, *below] if place in skills.real and place not in taken]
        by_folder = all(load_hosts()[id].listing.known_by == "folder" for id in hosts)
        yield Install(
            Route("folder", folder, command=f"the folder {folder}"),
            hosts,
            [skills.part(place, basename(place) if by_folder else "") for place in taken],
            {skills.real[place]: basename(place) for place in taken} | {folder: "."},
            into=[known_as],
            in_place=True,
            is_for_any_host=len(hosts) > 1,
            passed_over={skills.real[place] for place in lost if basename(place) not in names},
        )
    if others:
        folder = parent(project["skills"])
        route = Route("folder", folder, command=f"the project's own {folder}")
        yield Install(route, [project["host"]], others, {part.path: part.path for part in others}, ["."], in_place=True)
