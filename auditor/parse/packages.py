"""Names of Python modules and of the packages that provide them."""

from auditor.parse.knowledge import load_knowledge

_NAMES = load_knowledge("knowledge/packages")

STANDARD: frozenset[str] = frozenset(_NAMES["standard"])
DISTRIBUTIONS: dict[str, str] = _NAMES["distributions"]
COMMON: list[str] = _NAMES["common"]
WELL_KNOWN = frozenset(_NAMES["well_known"]) | DISTRIBUTIONS.keys()


def declaring_names(module: str) -> set[str]:
    """The words by which a skill may declare a module: its own names, and those of packages that bring it."""
    bringers = [package for package, modules in _NAMES["brings"].items() if module in modules]
    return {module, DISTRIBUTIONS.get(module, module), f"py{module}", *_NAMES["known_as"].get(module, ()), *bringers}


def bringing_families(module: str) -> list[bytes]:
    """Regular expressions for the names of packages that bring it, in lower case and with spaces between words."""
    return [family.encode() for family, modules in _NAMES["families"].items() if module in modules]
