"""Finds a module that a script uses and never imports. It goes by words, so every Python gives the same answer."""

import re

from auditor.parse.memo import scan
from auditor.parse.packages import COMMON
from auditor.parse.python import NOT_CODE

_NAMES = frozenset(name.encode() for name in COMMON)


@scan
def first_unimported(source: bytes) -> tuple[int | None, str]:
    """The line and the name. A word that stands anywhere without a dot after it may be bound there, and is left."""
    others = _NAMES.difference(re.findall(rb"import (\w+)", source))
    names = [name for name in others if source.rfind(name + b".") >= 0 and re.search(_use(name), source)]
    if not names or b"import *" in source or re.search(rb"\b(?:globals|exec)\(", source):
        return None, ""
    code = NOT_CODE.sub(lambda match: b'""' + b"\n" * match[0].count(b"\n"), source)
    uses = [
        (code.count(b"\n", 0, use.start()) + 1, name.decode())
        for name in names
        if (use := re.search(_use(name), code))
        if not re.search(rb"(?<![\w.])%s\b(?!\.)|\b(?:import|from) (?:[\w., ]*, *)?%s\." % (name, name), code)
    ]
    return min(uses) if uses else (None, "")


def _use(name: bytes) -> bytes:
    return rb"%s\.(?<![\w.\x80-\xff]%s\.)(?=[A-Za-z_])" % (name, name)
