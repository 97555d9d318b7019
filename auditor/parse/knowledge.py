"""The data that ships beside the rules: what changes with the outside world, such as hosts, cues and package names."""

import os
from functools import cache
from typing import Any

from auditor.parse.data import parse_toml
from auditor.parse.text import read_input


@cache
def builtin_folder() -> str:
    # A wheel holds the rules inside the package; a checkout, beside it.
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    packaged = os.path.join(package, "rules")
    return packaged if os.path.isdir(packaged) else os.path.join(os.path.dirname(package), "rules")


def toml_names(folder: str) -> list[str]:
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return sorted(name for name in names if name.lower().endswith(".toml") and not name.startswith("."))


@cache
def load_knowledge(name: str) -> dict[str, Any]:
    """`name` is a file under rules/ without its extension, such as `knowledge/packages`."""
    return parse_toml(read_input(os.path.join(builtin_folder(), f"{name}.toml")))


@cache
def load_each(folder: str) -> dict[str, dict[str, Any]]:
    """Every file of a folder under rules/, by its name without the extension."""
    names = [name[:-5] for name in toml_names(os.path.join(builtin_folder(), folder))]
    return {name: load_knowledge(f"{folder}/{name}") for name in names}
