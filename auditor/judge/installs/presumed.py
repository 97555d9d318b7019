"""What users are taken to get where the routes do not say."""

from collections.abc import Iterator, Sequence
from functools import cache

from auditor.judge.installs.install import Install, Part, Route
from auditor.judge.installs.plugins import Plugins
from auditor.judge.installs.skills import Skills
from auditor.parse.names import ancestors, basename, parent, within


def fill_unknown(offered: list[Install], loose: list[str], skills: Skills, plugins: Plugins) -> None:
    """Gives their skills to the installs that are only presumed, such as a script's.

    Each may install any skill of its page's plugin, except a second copy of one that another route gives.
    """
    if not (presumed := [install for install in offered if install.is_presumed]):
        return
    given = _given(offered)
    names, roots = set(map(basename, given)), {row.root for row in plugins.rows}

    groups = {".", *map(parent, given)}

    def may_be_installed(folder: str) -> bool:
        """Where other routes show what the repository offers, a skill that lies far from those is not part of it."""
        is_in_sight = not given or parent(folder) in groups or "skills" in folder.split("/")
        return folder in given or (is_in_sight and basename(folder) not in names)

    @cache
    def contents(top: str) -> tuple[list[Part], dict[str, str]]:
        return _one_by_one([each for each in loose if within(each, top) and may_be_installed(each)], skills)

    for install in presumed:
        top = next((folder for folder in ancestors(install.route.path) if folder in roots), ".")
        install.parts, install.copies = contents(top)


def by_hand(offered: list[Install], loose: list[str], skills: Skills) -> Iterator[Install]:
    """Every skill if no route offers any, and otherwise those beside one that a command picks as its example."""
    if not _given(offered) and not any(install.passed_over for install in offered):
        hosts = list(dict.fromkeys(id for install in offered for id in install.hosts))
        route = Route("by_hand", ".", command="each skill, copied by hand")
        yield from [Install(route, hosts, *_one_by_one(loose, skills))] if loose else ()
        return
    picks = [install for install in offered if install.is_a_pick and install.delivers]
    seen = set()
    given = _given([install for install in offered if install.delivers and not install.plugin]) if picks else set()
    for pick in picks:
        for group in dict.fromkeys(parent(parent(part.path)) for part in pick.parts if part.kind == "skill"):
            if (kind := (group, *pick.hosts, *pick.into)) not in seen:
                seen.add(kind)
                others = [place for place in skills.below(group) if parent(place) == group and place not in given]
                route = pick.route._replace(kind="by_hand", command=f"{pick.route.command}, for another skill")
                parts, copies = _one_by_one([each for each in others if skills.real[each] == each], skills)
                into = [place for source in list(pick.copies)[:1] for place in map(parent, pick.places_of(source))]
                yield from [Install(route, pick.hosts, parts, copies, into, pick.in_place)] if parts else ()


def _given(installs: list[Install]) -> set[str]:
    return {parent(part.path) for install in installs for part in install.parts if part.kind == "skill"}


def _one_by_one(folders: Sequence[str], skills: Skills) -> tuple[list[Part], dict[str, str]]:
    parts = {folder: skills.part(folder) for folder in folders}
    return list(parts.values()), {folder: basename(folder) if folder != "." else parts["."].name for folder in parts}
