"""The commands of stage 1: configured in .ouroboros/mechanical.toml, or else detected from the project's type."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from auditor.evaluate.stages.artifact import Artifact
from auditor.model.errors import InputError, MalformedError, UnreadableError, suggest
from auditor.parse.data import convert, parse_json, parse_toml
from auditor.parse.names import basename, extension

CONFIGURATION = ".ouroboros/mechanical.toml"

_STEPS = ("lint", "build", "test", "static", "coverage")
_QUOTED = re.compile(r"""'[^']*'|"(?:[^"\\]|\\.)*"|\\.""")
_PYTHON_TEST = re.compile(r"test_.*\.py|.*_test\.py")
_LOCK_FILES = {"bun.lockb": "bun", "bun.lock": "bun", "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn"}


class Mechanical(Struct):
    lint: str = ""
    build: str = ""
    test: str = ""
    static: str = ""
    coverage: str = ""
    timeout: Annotated[float, Meta(gt=0, le=1e6)] = 300
    coverage_threshold: Annotated[float, Meta(ge=0, le=1)] = 0.7


class Command(NamedTuple):
    step: str
    words: list[str]
    # Why it is not run: a skip if it was detected, a failure if it was configured.
    obstacle: str = ""
    detected: bool = True


def stage_commands(artifact: Artifact) -> tuple[list[Command], Mechanical]:
    if not artifact.has(CONFIGURATION):
        found = [command for detect in (_python, _javascript, _compiled, _spelling) for command in detect(artifact)]
        return [_located(artifact, command) for command in found], Mechanical()
    try:
        table = parse_toml(artifact.text(artifact.tree.locate(CONFIGURATION).path).decode())
    except (MalformedError, UnreadableError) as error:
        raise InputError(f"{CONFIGURATION}: {error}") from error
    known = Mechanical.__struct_fields__
    for key in table.keys() - set(known):
        # Other programs keep keys here, but a misspelt or misplaced command must not silently go unrun.
        if (hint := suggest(key, known)) or (isinstance(table[key], dict) and table[key].keys() & set(_STEPS)):
            raise InputError(f"{CONFIGURATION}: unknown key {key!r}{hint or '; commands go at the top level'}")
    settings = convert(table, Mechanical, CONFIGURATION)
    return [_configured(step, text) for step in _STEPS if (text := getattr(settings, step).strip())], settings


def _configured(step: str, text: str) -> Command:
    try:
        words = shlex.split(text)
    except ValueError as error:
        raise InputError(f"{CONFIGURATION}: {step}: {error}") from error
    needs_shell = re.search(r"[|&;<>`]|\$\(", _QUOTED.sub("", text))
    return Command(step, words, "needs a shell, which is never used; put it in a script" if needs_shell else "", False)


def _located(artifact: Artifact, command: Command) -> Command:
    """The project's own environment comes before the PATH."""
    own = [os.path.join(artifact.root, folder) for folder in (".venv/bin", ".venv/Scripts", "node_modules/.bin")]
    name = command.words[0]
    program = shutil.which(name, path=os.pathsep.join([*own, os.environ.get("PATH", "")])) if "/" not in name else name
    obstacle = command.obstacle or ("" if program else f"{name} is not installed")
    return command._replace(words=[program or name, *command.words[1:]], obstacle=obstacle)


def _python(artifact: Artifact) -> Iterator[Command]:
    marked = any(map(artifact.has, ("pyproject.toml", "setup.py", "setup.cfg", "uv.lock")))
    has_tests = any(
        _PYTHON_TEST.fullmatch(basename(path)) and not artifact.inventory.owner(path) for path in artifact.files
    )
    pytest = ["pytest", "-q", "-p", "no:cacheprovider"]
    marked = marked and any(path.endswith(".py") for path in artifact.files)
    if marked:
        yield Command("lint", ["ruff", "check", "--no-cache", "."])
    if marked or has_tests:
        yield Command("test", pytest)
    if marked:
        yield Command("static", ["mypy", f"--cache-dir={os.devnull}", "--ignore-missing-imports", "."])
        yield Command("coverage", [*pytest, "--cov=.", "--cov-report=term"])


def _javascript(artifact: Artifact) -> Iterator[Command]:
    manager = next((name for lock, name in _LOCK_FILES.items() if artifact.has(lock)), "npm")
    if artifact.has("package.json"):
        scripts = {}
        with suppress(
            MalformedError, UnreadableError, AttributeError, TypeError, ValueError
        ):  # the syntax check's to report
            scripts = dict(parse_json(artifact.text("package.json").decode()).get("scripts", {}))
        for step in ("lint", "build", "test", "coverage"):
            if step in scripts and "no test specified" not in str(scripts[step]):
                yield Command(step, [manager, "run", step])
            elif step == "test":
                runnable = manager == "bun" and any(
                    re.search(r"[._](?:test|spec)\.[jt]sx?$", path) for path in artifact.files
                )
                yield Command(step, [manager, "test"], "" if runnable else "no tests to run")
    if artifact.has("tsconfig.json"):
        yield Command("static", ["tsc", "--noEmit"])


def _compiled(artifact: Artifact) -> Iterator[Command]:
    if artifact.has("go.mod"):
        no_tests = "" if any(path.endswith("_test.go") for path in artifact.files) else "no tests to run"
        yield Command("lint", ["go", "vet", "./..."])
        yield Command("build", ["go", "build", "-o", os.devnull, "./..."])
        yield Command("test", ["go", "test", "./..."], no_tests)
        yield Command("coverage", ["go", "test", "-cover", "./..."], no_tests)
    if artifact.has("Cargo.toml"):
        yield from (
            Command(step, ["cargo", verb]) for step, verb in (("lint", "clippy"), ("build", "build"), ("test", "test"))
        )
    if artifact.has("build.zig"):
        yield from (Command("build", ["zig", "build"]), Command("test", ["zig", "build", "test"]))
    if artifact.has("pom.xml"):
        maven = "./mvnw" if artifact.has("mvnw") else "mvn"
        yield from (Command("build", [maven, "clean", "compile"]), Command("test", [maven, "test"]))


def _spelling(artifact: Artifact) -> Iterator[Command]:
    if pages := [artifact.tree.on_disk(path) for path in artifact.files if extension(path) == "md"]:
        checker = "typos" if shutil.which("typos") else "codespell"
        yield Command(
            "spelling", [checker, *(os.path.join(".", os.path.relpath(page, artifact.root)) for page in pages)]
        )
