"""A link's destination: an address, a blank to fill in, or a path."""

import re

from auditor.model import limits
from auditor.parse.names import percent_decode

_SCHEME = re.compile(
    r"[A-Za-z][A-Za-z0-9+.-]*:|//|www\.|[\w.-]+\.(?:com(?:/|$)|(?:org|net|io|dev|ai)/)"
    r"|[\w.+-]+@[\w.-]+\.(?:com|org|net|io|dev|edu|co)$"
)
_PLACEHOLDER = re.compile(
    r"[{}<>*$|\[\]…]|\.\.\.|%[sd(]|%[A-Z_]+%|YYYY|(?<![A-Za-z])(?:XXX|NNN|xxx)|(?i:path[-_/]to[-_/])"
)


def link_path(destination: str) -> str | None:
    """The path in a link's destination; None for an address or a bare fragment."""
    path = destination.strip().partition("#")[0].partition("?")[0]
    return None if not 0 < len(path) <= limits.PATH_CHARS or _SCHEME.match(path) else percent_decode(path)


def is_placeholder(path: str) -> bool:
    return bool(_PLACEHOLDER.search(path))
