"""Finds and checks a repository's configuration."""

import os
import posixpath
from typing import Any, NamedTuple

from auditor.migrate.configuration import migrate_configuration
from auditor.model.config import Config
from auditor.model.errors import InputError, MalformedError, UnreadableError
from auditor.parse.data import convert, parse_toml
from auditor.parse.names import climbs, way_to
from auditor.parse.text import read_input


class Settings(NamedTuple):
    config: Config
    # From the root; None when the defaults apply.
    file: str | None


def repository_root(path: str) -> str:
    if not os.path.isdir(path):
        raise InputError(f"{path}: not a folder; give the root of the repository")
    return os.path.realpath(path)


def inside(root: str, path: str) -> str:
    """`path` under `root`, unless a symbolic link would lead it out."""
    full = os.path.join(root, path)
    if not (os.path.realpath(full) + os.sep).startswith(root.rstrip(os.sep) + os.sep):
        raise InputError(f"{path}: leads out of the repository; keep it inside")
    return full


def load_settings(root: str, given: str | None = None, *, isolated: bool = False) -> Settings:
    if isolated:
        return Settings(Config(), None)
    if given is not None:
        located = os.path.join(os.path.realpath(os.path.dirname(given)), os.path.basename(given))
        name = way_to(located, root)
        return Settings(_checked(_table(given, given) or {}, given), name)
    if found := configuration_file(root):
        return Settings(_checked(_table(inside(root, found), found) or {}, found), found)
    return Settings(Config(), None)


def configuration_file(folder: str) -> str | None:
    if os.path.lexists(os.path.join(folder, "auditor.toml")):
        return "auditor.toml"
    name = "pyproject.toml"
    return (
        name if os.path.lexists(os.path.join(folder, name)) and _table(inside(folder, name), name) is not None else None
    )


def _table(path: str, name: str) -> dict[str, Any] | None:
    text = read_input(path)
    shared = os.path.basename(path) == "pyproject.toml"
    if shared and "auditor" not in text:
        return None  # a fault in a file that does not configure us is not ours to stop on
    try:
        table = parse_toml(text)
    except (MalformedError, UnreadableError) as error:
        raise InputError(f"{name}: {error}") from error
    if not shared:
        return table
    tools = table.get("tool")
    own = tools.get("auditor") if isinstance(tools, dict) else None
    if own is not None and not isinstance(own, dict):
        raise InputError(f"{name}: tool.auditor must be a table")
    return own


def _checked(table: dict[str, Any], name: str) -> Config:
    config = convert(migrate_configuration(table, name), Config, name)
    errors: list[str] = []

    def tidy(key: str, path: str) -> str:
        path = posixpath.normpath(path.replace("\\", "/"))
        if climbs(path) or "\0" in path:
            errors.append(f"{name}: {key} {path!r} is not inside the repository; give a path from its root")
        return path

    config.design_doc = tidy("design_doc", config.design_doc)
    config.baseline = tidy("baseline", config.baseline)
    for key in ("tests", "delivery_dirs", "root_prompts", "rule_dirs"):
        setattr(config, key, [tidy(key, path) for path in getattr(config, key)])
    for surface in config.surfaces or []:
        surface.path = tidy("surfaces.path", surface.path)
        if surface.kind == "python" and not surface.at:
            errors.append(f"{name}: surface {surface.path} needs `at`, the name of the variable that lists skills")
    names = [gate.name for gate in config.gates]
    errors += [
        f"{name}: two gates are named {gate!r}; rename one" for gate in sorted(set(names)) if names.count(gate) > 1
    ]
    if errors:
        raise InputError(*errors)
    return config
