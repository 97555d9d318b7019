"""An import, and what guards one: shared by the two parsers of Python."""

import re
from typing import NamedTuple

TOO_DEEP = "Python nested too deeply"
_CATCHES_IMPORTS = re.compile(r"\b(?:ImportError|ModuleNotFoundError|Exception|BaseException)\b")
_ASKS_FIRST = re.compile(
    r"TYPE_CHECKING|version_info|platform|os\.name|find_spec|(?i:\b_?(?:has|have)_|avail|installed)"
)


class Imported(NamedTuple):
    line: int
    # The number of leading dots.
    level: int
    module: str
    names: tuple[str, ...]
    guarded: bool


def catches_imports(exceptions: str) -> bool:
    """Whether a handler for `exceptions`, empty when it is bare, would catch a failed import."""
    return not exceptions or bool(_CATCHES_IMPORTS.search(exceptions))


def asks_first(condition: str) -> bool:
    return bool(_ASKS_FIRST.search(condition))
