"""Tells what users get from test fixtures and archives, by the folders that it lies under."""

import re
from functools import cache

from auditor.parse.file_kinds import FOLDERS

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
        if reason := _ANYWHERE.get(word) or ("skills" not in names[:index] and _ABOVE_SKILLS.get(word)):
            return str(reason)
    return ""


def is_documentation(folder: str) -> bool:
    return folder.partition("/")[0].lower() in FOLDERS["documentation"]
