"""Finds the repository that some paths lie in, by looking upwards from them."""

import os
from collections.abc import Iterable, Sequence
from itertools import takewhile

from msgspec.structs import replace

from auditor.model.errors import InputError
from auditor.model.request import Request
from auditor.parse.configuration import configuration_file, repository_root
from auditor.parse.knowledge import load_knowledge
from auditor.parse.names import climbs, to_disk, way_to
from auditor.system import git


def for_paths(request: Request, paths: Sequence[str], root: str | None = None) -> Request:
    """The request for the repository that the paths lie in, narrowed to them. `root` spares the search."""
    for path in paths:
        if not os.path.lexists(path):
            raise InputError(f"{path}: no such file or folder")
    located = [_located(path) for path in paths or [root or "."]]
    found = repository_root(root) if root else _common_root(located, paths)
    inner = [way_to(path, found) for path in located]
    if any(map(climbs, inner)):
        raise InputError(f"{next(p for p, i in zip(paths, inner, strict=True) if climbs(i))}: not inside {root}")
    is_narrowed = request.skills is not None or request.since is not None
    if is_narrowed and paths and inner != ["."]:
        raise InputError("give paths inside the repository, or --skills or --since, but not both")
    return replace(request, root=root or _as_shown(found, paths), paths=None if is_narrowed else inner)


def _common_root(located: list[str], paths: Sequence[str]) -> str:
    """Loose skills, which are each their own root, are checked from the folder that holds them all."""
    folders = [path if os.path.isdir(path) else os.path.dirname(path) for path in located]
    roots = {folder: root_of(folder) for folder in dict.fromkeys(folders)}
    if len({os.path.splitdrive(root)[0].lower() for root in roots.values()}) > 1:
        raise InputError(f"{', '.join(paths)}: on several drives; check each by itself")
    common = os.path.commonpath(list(roots.values()))
    for path, folder in zip(paths, folders, strict=False):
        if roots[folder] != common and (_holds(roots[folder], [".git"]) or _is_configured(roots[folder])):
            raise InputError(f"{path}: in another repository than the other paths; check each by itself")
    return common


def _located(path: str) -> str:
    """A link that is named is itself what is checked, unless it leads to a folder."""
    folder, name = os.path.split(os.path.abspath(path))
    return os.path.realpath(path) if os.path.isdir(path) else os.path.join(os.path.realpath(folder), name)


def _as_shown(root: str, paths: Sequence[str]) -> str:
    """So that printed paths open from where the user stands."""
    return root if any(map(os.path.isabs, paths)) else to_disk(way_to(root))


def root_of(start: str) -> str:
    """The nearest configuration, else git's work tree, else the plugin or the skills around the path."""
    folders = _upwards(start)
    if found := configured_root(start) or next((each for each in folders if _holds(each, [".git"])), None):
        return found
    places = load_knowledge("knowledge/plugins")
    for names in (places["marketplaces"], places["manifests"].values()):
        if found := next((folder for folder in folders if _holds(folder, names)), None):
            return found
    if os.path.isdir(os.path.join(start, "skills")) and os.path.basename(start) == "skills":
        return start
    skill = next((folder for folder in folders if _holds(folder, ["SKILL.md"])), None)
    # A skill is seen with the others of its `skills` folder, so that its links to them resolve.
    above = folders[folders.index(skill or start) :][: 4 if skill else 1]
    holder = next((folder for folder in above if os.path.basename(folder) == "skills"), None)
    if holder is None:
        return skill or start
    return holder if os.path.dirname(holder) == os.path.expanduser("~") else os.path.dirname(holder)


def _holds(folder: str, names: Iterable[str]) -> bool:
    return any(os.path.lexists(os.path.join(folder, name)) for name in names)


def configured_root(start: str) -> str | None:
    return next(filter(_is_configured, _upwards(start)), None)


def _is_configured(folder: str) -> bool:
    try:
        return configuration_file(folder) is not None
    except InputError:
        return True  # whoever reads the file says what is wrong with it


def _upwards(start: str) -> list[str]:
    """`start` and the folders above it, up to the top of its git work tree. What that ignores is not part of it."""
    top, folders = git.work_tree_of(start), [start]
    while folders[-1] != top and (above := os.path.dirname(folders[-1])) != folders[-1]:
        folders.append(above)
    return list(takewhile(git.is_disowned, folders)) or folders
