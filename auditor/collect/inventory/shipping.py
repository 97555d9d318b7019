"""Tells what users get from test fixtures and archives, by the folders that it lies under."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import cache

from auditor.parse.file_kinds import FOLDERS
from auditor.parse.names import basename, parent

_ANYWHERE, _ABOVE_SKILLS = (
    {name: reason for reason, names in FOLDERS[key].items() for name in names}
    for key in ("unshipped", "unshipped_above_skills")
)


@cache
def why_unshipped(above: str) -> str:
    """`above` is the way to the folder that holds a skill or plugin, whose own name says nothing. Empty if it ships."""
    names = above.lower().split("/")
    for index, name in enumerate(names):
        if name == "skills" and index and names[index - 1].startswith("."):
            break  # a host's own folder, which the host reads
        word = re.sub(r"^skills?-|-skills$", "", name.strip("._").replace("_", "-"))
        is_a_topic = "skills" in names[:index] and not name.startswith(("_", "."))
        if reason := _ANYWHERE.get(word) or (not is_a_topic and _ABOVE_SKILLS.get(word)):
            return str(reason)
    return ""


def is_for_readers(folder: str) -> bool:
    return _top(folder) in (*FOLDERS["documentation"], *FOLDERS["showcase"])


def names_with_originals(skills: Collection[str]) -> set[str]:
    """The names of the skills that are not in a folder for readers, and all those of a set that mostly copies them.

    A translation of a whole set outlives the skills that are renamed or dropped.
    """
    originals = {basename(folder) for folder in skills if not is_for_readers(folder)}
    sets = defaultdict(set)
    for folder in filter(is_for_readers, skills):
        sets[parent(folder)].add(basename(folder))
    return originals.union(*(names for names in sets.values() if len(names & originals) * 2 > len(names)))


def why_only_shown(above: str, name: str, shipped: Collection[str]) -> str:
    """`shipped` is from `names_with_originals`. Empty if this one ships too."""
    if _top(above) in FOLDERS["showcase"] and shipped:
        return "an example"
    return "a copy in the documentation" if _top(above) in FOLDERS["documentation"] and name in shipped else ""


def _top(folder: str) -> str:
    return folder.partition("/")[0].lower()


def is_shelved(path: str, earlier: str) -> bool:
    """Whether a file has been put away on purpose: a folder above it, new since `earlier`, says so by its name."""
    names = (name for name in parent(path).split("/") if name not in earlier.split("/"))
    return any(
        why_unshipped(name) or is_for_readers(name) or {*re.split(r"[-_. ]", name.lower())} & {*FOLDERS["put_away"]}
        for name in names
    )
