"""A link's destination: an address, a blank to fill in, or a path."""

import re

from auditor.model import limits
from auditor.parse.names import percent_decode

_SCHEME = re.compile(
    r"[A-Za-z][A-Za-z0-9+.-]*:|//|www\.|[\w.-]+\.(?:com(?:/|$)|(?:org|net|io|dev|ai)/)"
    r"|[\w.+-]+@[\w.-]+\.(?:com|org|net|io|dev|edu|co)$"
)
_PLACEHOLDER = re.compile(
    r"[{}<>*$|\[\]…]|\.\.\.|%[sd(]|%[A-Z_]+%|YYYY|(?<![A-Za-z])(?:XXX|NNN|xxx)"
    r"|(?i:path/to/|path[-_]to[-_](?:(?:your|my|some|file|image|doc|skill)|[\w-]*(?:/|$)))"
)
_MADE_UP = re.compile(
    r"(?:^|[/:])(?i:foo|bar|baz|xyz|x|name|file|file_?name|script|script[-_]name|example|(?:my|your|some)[-_][\w-]+"
    r"|(?-i:[\w-]*[a-z_-]N))(?:\.\w+)?$"
)
_ONE_MACHINE = re.compile(r"(?i:file:/)|[A-Za-z]:[\\/]|/(?:Users|home)/(?!(?:user|username|you|me|name|claude)/)[^/]+/")


def link_path(destination: str) -> str | None:
    """The path in a link's destination; None for an address or a bare fragment."""
    path = destination.strip().partition("#")[0].partition("?")[0]
    return None if not 0 < len(path) <= limits.PATH_CHARS or _SCHEME.match(path) else percent_decode(path)


def is_on_one_machine(destination: str) -> bool:
    """Whether it leads into somebody's home folder or drive."""
    return bool(_ONE_MACHINE.match(destination)) and not is_placeholder(destination)


def is_placeholder(path: str) -> bool:
    return bool(_PLACEHOLDER.search(path))


def is_made_up(path: str) -> bool:
    """Whether its last name only stands for a name, as `foo.py` does."""
    return bool(_MADE_UP.search(path))
