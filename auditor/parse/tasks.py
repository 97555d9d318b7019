"""Task runners: the tasks that a command line asks for, and those that a runner's file defines."""

import re
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import NamedTuple

from auditor.model.errors import MalformedError
from auditor.parse.data import parse_json

# Stands for any task, in a file whose tasks cannot all be told.
ANY = "*"

_COMMAND = (
    r"(?m)(?:^|&&|\|\||;)[ \t]*+(?:\$ +)?(?:sudo +|[A-Z_]+=\S*+ +)*+"
    r"(?P<runner>(?:npm|pnpm|yarn|bun) +run(?:-script)?|npm(?= +test\b)|make|just)(?P<rest>(?: [^\s#;&|>]++)++)"
)
_NAME = r"\w(?:[\w:.-]*\w)?"
_HARMLESS_OPTION = r"-s|--silent|-j\d*|-B|-k|\d+|\w+=.*"
_BLANKS = frozenset(
    ["x", "foo", "bar", "script", "scripts", "script-name", "target", "task", "recipe", "command", "name"]
)


class Runner(NamedTuple):
    files: tuple[str, ...]
    # Names, or patterns with a `*`.
    tasks_of: Callable[[str], set[str]]


class Call(NamedTuple):
    start: int
    runner: str
    task: str


def calls_in(code: str) -> Iterator[Call]:
    for match in re.finditer(_COMMAND, code):
        runner = " ".join(match["runner"].split())
        words = [word for word in match["rest"].split() if not re.fullmatch(_HARMLESS_OPTION, word)]
        options = words[: words.index("--")] if "--" in words else words
        if not words or any(
            re.match(r"-[Cfw]|--(?:if-present|prefix|dir|file|justfile|cwd)", each) for each in options
        ):
            continue
        # Yarn and Bun also run files. Only make takes several tasks.
        is_file = runner.startswith(("bun", "yarn")) and "." in words[0]
        for task in takewhile(_is_name, options if runner == "make" else options[: 0 if is_file else 1]):
            yield Call(match.start("runner"), runner, task)


def _is_name(word: str) -> bool:
    return bool(re.fullmatch(_NAME, word)) and word not in _BLANKS and not word.isupper()


def runner_of(command: str) -> Runner:
    if command == "make":
        return Runner(("Makefile", "makefile", "GNUmakefile"), _targets)
    if command == "just":
        return Runner(("justfile", "Justfile", ".justfile", "JUSTFILE"), _recipes)
    return Runner(("package.json",), _scripts_and_programs if command.startswith(("bun", "yarn")) else _scripts)


def _keys(text: str, *tables: str) -> set[str]:
    try:
        manifest = parse_json(text)
    except MalformedError:
        return {ANY}
    found = [manifest.get(table) for table in tables] if isinstance(manifest, dict) else []
    return {key for table in found if isinstance(table, dict) for key in table}


def _scripts(text: str) -> set[str]:
    return _keys(text, "scripts") | {"env"}


def _scripts_and_programs(text: str) -> set[str]:
    """Yarn and Bun fall back on the programs of dependencies, which are mostly named after them."""
    packages = _keys(text, "dependencies", "devDependencies", "bin")
    programs = {word for name in packages for word in name.lstrip("@").split("/")}
    return _scripts(text) | programs | ({"tsc"} if "typescript" in packages else set())


def _targets(text: str) -> set[str]:
    text = text.replace("\\\n", " ")
    if re.search(r"(?m)^ *(?:[-s]?include\s|\.DEFAULT *:|\$[({](?:eval|foreach|call)\b)", text):
        return {ANY}
    heads = re.findall(r"(?m)^(?!\t)([^\n#:=]++)::?+(?!=)", text)
    words = [word for head in heads for word in re.sub(r"\$[({][^)}]*[)}]+|%", ANY, head).split()]
    return {word for word in words if not word.startswith(".")}


def _recipes(text: str) -> set[str]:
    if re.search(r"(?m)^(?:import\??\s+['\"]|set +fallback)", text):
        return {ANY}
    recipes = re.findall(r"(?m)^(?:alias +([\w-]+)|@?([\w-]++)(?! *:=)(?!.*:=).*:)", text)
    modules = re.findall(r"(?m)^mod\?? +([\w-]+)", text)
    return {alias or name for alias, name in recipes} | {*modules, *(f"{name}::{ANY}" for name in modules)}
