"""Which scripts of an owner an agent can come to run: those in plain sight or named, and all that they load."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress

from auditor.collect.inventory.bundle import Bundle
from auditor.model.errors import UnreadableError
from auditor.parse.commands import INTERPRETER
from auditor.parse.file_kinds import kind_by_name
from auditor.parse.names import basename, parent, reached_from

_SETTINGS = ("hooks.json", ".mcp.json", "plugin.json")
_RUN_FROM = frozenset(["scripts", "script", "hooks", "bin"])
_COMMAND = rf"\b{INTERPRETER}[^\n`]{{0,300}}".encode()
_IMPORT = rb"(?m)^[ \t]*(?:from|import) (?:[^(\n]*+\([^)]*+\)|.*)"
_NAMED = rb"(?<![\w-])([\w-]++)\.py\b|(?:-m|from|import) ([\w.]++)"


def _reached(starts: Iterable[str], loaded_by: Callable[[str], Iterable[str]]) -> set[str]:
    def leads_to(path: str) -> Iterable[str]:
        with suppress(UnreadableError):
            return loaded_by(path)
        return ()

    return reached_from(starts, leads_to)


def used_python(bundle: Bundle) -> set[str]:
    """Going by names alone, in any working file."""
    by_module: dict[bytes, list[str]] = {}
    for path in bundle.ending(".py"):
        name = basename(parent(path)) if basename(path).startswith("__") else basename(path)[:-3]
        by_module.setdefault(name.encode(), []).append(path)

    def named_in(path: str) -> list[str]:
        text = bundle.content(path).text
        parts = [
            *map(b" ".join, re.findall(_NAMED, text)),
            *(re.findall(_IMPORT, text) if path.endswith(".py") else ()),
        ]
        return [each for name in set(re.findall(rb"[\w-]+", b" ".join(parts))) for each in by_module.get(name, ())]

    starts = [path for path in bundle.ending(".py") if bundle.inner(path).count("/") < 2]
    for path in (path for path, role in bundle.roles.items() if role == "working" and not path.endswith(".py")):
        starts += [path] if kind_by_name(path) not in ("data", "binary") or basename(path) in _SETTINGS else []
    return {path for path in _reached(starts, named_in) if path.endswith(".py")}


def used_among(bundle: Bundle, scripts: list[str], loaded_by: Callable[[str], Iterable[str]]) -> set[str]:
    """Of JavaScript and shell. Only a command counts here: a page also names pieces to copy into the user's project."""
    commands = [each for path in bundle.documents for each in re.findall(_COMMAND, bundle.text_or_nothing(path))]
    commands += [bundle.text_or_nothing(path) for path in bundle.roles if basename(path) in _SETTINGS]
    named, own = set(re.findall(rb"[\w.-]*\w", b" ".join(commands))), set(scripts)

    def is_start(path: str) -> bool:
        *folders, name = bundle.inner(path).split("/")
        is_in_sight = not _RUN_FROM.isdisjoint(folders) or (not folders and bundle.owner.kind == "skill")
        return (is_in_sight and not name.endswith((".jsx", ".tsx"))) or name.encode() in named

    starts = (path for path in scripts if bundle.roles[path] == "working" and is_start(path))
    return _reached(starts, lambda path: own.intersection(loaded_by(path)))
