"""The ways to write a repository's address."""

import re
from typing import NamedTuple

_ADDRESS = r"""(?x)
    (?P<server> (?:git\+)?(?:https?|ssh|git)://(?:[^/@]*@)?[\w.-]+(?::\d+)?/
        | [\w.-]+@[\w.-]+: | git(?:hub|lab)(?::|\.com/) )?
    (?P<owner>\w[\w.-]*) / (?P<name>[\w.-]+?) (?:\.git)?
    (?: (?:/-)?/(?:tree|blob)/(?P<branch>[^/]+) )?
    (?: [/:](?P<path>[^@\#]*) )?
    (?: (?P<mark>[@\#])(?P<suffix>.+) )?"""


class Address(NamedTuple):
    # `owner/name`, in lower case.
    repository: str
    # Whether it names a server. Without one, it may as well be a relative path.
    is_full: bool
    # From the repository's root.
    path: str
    branch: str
    # What follows an `@`: a revision to some programs, and a skill to others.
    after_at: str


def parse_address(text: str) -> Address | None:
    if not (found := re.fullmatch(_ADDRESS, text)):
        return None
    mark, suffix = found["mark"], found["suffix"]
    return Address(
        f"{found['owner']}/{found['name']}".lower(),
        bool(found["server"]),
        (found["path"] or "").strip("/") or ".",
        found["branch"] or (suffix if mark == "#" else ""),
        suffix if mark == "@" else "",
    )
