"""The commands of stage 1: configured in .ouroboros/mechanical.toml, or else detected from the project's type."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from auditor.evaluate.stages import security
from auditor.evaluate.stages.artifact import Artifact
from auditor.evaluate.stages.repository import folders_upwards
from auditor.model.errors import InputError, MalformedError, UnreadableError, suggest
from auditor.parse.data import convert, parse_json, parse_toml
from auditor.parse.names import basename, extension
from auditor.parse.text import read_input

CONFIGURATION = ".ouroboros/mechanical.toml"

_STEPS = ("lint", "build", "test", "static", "security", "coverage")
_QUOTED = re.compile(r"""'[^']*'|"(?:[^"\\]|\\.)*"|\\.""")
_PYTHON_TEST = re.compile(r"test_.*\.py|.*_test\.py")
_PYTEST = ("pytest", "-q", "-p", "no:cacheprovider")
_LOCK_FILES = {"bun.lockb": "bun", "bun.lock": "bun", "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn"}


class Mechanical(Struct):
    lint: str = ""
    build: str = ""
    test: str = ""
    static: str = ""
    security: str = ""
    coverage: str = ""
    timeout: Annotated[float, Meta(gt=0, le=1e6)] = 300
    coverage_threshold: Annotated[float, Meta(ge=0, le=1)] = 0.7


class Command(NamedTuple):
    step: str
    words: list[str]
    # Why it is not run: a skip if it was detected, a failure if it was configured.
    obstacle: str = ""
    # What configures it, and where it then runs. A detected command has neither.
    settings: Mechanical | None = None
    folder: str = ""


def stage_commands(artifact: Artifact) -> list[Command]:
    """The artifact's own configuration takes the place of detection. That of a folder above it comes in addition."""
    home = next((f for f in folders_upwards(artifact.root) if os.path.lexists(os.path.join(f, CONFIGURATION))), None)
    commands = _configured(home) if home else []
    if home == artifact.path:
        return commands
    detectors = (_test_file, _spelling) if artifact.file else (_python, _javascript, _compiled, _scanners, _spelling)
    return [_located(artifact, command) for detect in detectors for command in detect(artifact)] + commands


def _configured(home: str) -> list[Command]:
    try:
        table = parse_toml(read_input(os.path.join(home, CONFIGURATION)))
    except (MalformedError, UnreadableError) as error:
        raise InputError(f"{CONFIGURATION}: {error}") from error
    known = Mechanical.__struct_fields__
    for key in table.keys() - set(known):
        # Other programs keep keys here, but a misspelt or misplaced command must not silently go unrun.
        if (hint := suggest(key, known)) or (isinstance(table[key], dict) and table[key].keys() & set(_STEPS)):
            raise InputError(f"{CONFIGURATION}: unknown key {key!r}{hint or '; commands go at the top level'}")
    settings = convert(table, Mechanical, CONFIGURATION)
    commands = [_written(step, text) for step in _STEPS if (text := getattr(settings, step).strip())]
    return [command._replace(settings=settings, folder=home) for command in commands]


def _written(step: str, text: str) -> Command:
    try:
        words = shlex.split(text)
    except ValueError as error:
        raise InputError(f"{CONFIGURATION}: {step}: {error}") from error
    needs_shell = re.search(r"[|&;<>`]|\$\(", _QUOTED.sub("", text))
    return Command(step, words, "needs a shell, which is never used; put it in a script" if needs_shell else "")


def _program(artifact: Artifact, name: str) -> str | None:
    """The project's own environment comes before the PATH."""
    own = [os.path.join(artifact.root, folder) for folder in (".venv/bin", ".venv/Scripts", "node_modules/.bin")]
    return shutil.which(name, path=os.pathsep.join([*own, os.environ.get("PATH", "")])) if "/" not in name else name


def _located(artifact: Artifact, command: Command) -> Command:
    name = command.words[0]
    program = _program(artifact, name)
    obstacle = command.obstacle or ("" if program else f"{name} is not installed")
    return command._replace(words=[program or name, *command.words[1:]], obstacle=obstacle)


def _test_file(artifact: Artifact) -> Iterator[Command]:
    if _PYTHON_TEST.fullmatch(artifact.file):
        yield Command("test", [*_PYTEST, os.path.join(".", os.path.basename(artifact.path))])


def _python(artifact: Artifact) -> Iterator[Command]:
    marked = any(map(artifact.has, ("pyproject.toml", "setup.py", "setup.cfg", "uv.lock")))
    has_tests = any(
        _PYTHON_TEST.fullmatch(basename(path)) and not artifact.in_skill(path)
        for path in artifact.files
        if path not in artifact.excluded
    )
    marked = marked and any(path.endswith(".py") for path in artifact.files)
    if marked:
        yield Command("lint", ["ruff", "check", "--no-cache", "--no-fix", "."])
    if marked or has_tests:
        yield Command("test", [*_PYTEST])
    if marked:
        yield Command("static", ["mypy", f"--cache-dir={os.devnull}", "--ignore-missing-imports", "."])
        yield Command("coverage", [*_PYTEST, "--cov=.", "--cov-report=term"])
    if marked or (artifact.has(".bandit") and any(path.endswith(".py") for path in artifact.files)):
        yield Command("security", security.for_python(artifact, has_bandit=bool(_program(artifact, "bandit"))))


def _javascript(artifact: Artifact) -> Iterator[Command]:
    manager = next((name for lock, name in _LOCK_FILES.items() if artifact.has(lock)), "npm")
    if artifact.has("package.json"):
        scripts = {}
        with suppress(
            MalformedError, UnreadableError, AttributeError, TypeError, ValueError
        ):  # the syntax check's to report
            scripts = dict(parse_json(artifact.tree.content("package.json").text.decode()).get("scripts", {}))
        for step in ("lint", "build", "test", "coverage"):
            if step in scripts and "no test specified" not in str(scripts[step]):
                yield Command(step, [manager, "run", step])
            elif step == "test":
                runnable = manager == "bun" and any(
                    re.search(r"[._](?:test|spec)\.[jt]sx?$", path) for path in artifact.files
                )
                yield Command(step, [manager, "test"], "" if runnable else "no tests to run")
        yield from (Command("security", [manager, "run", name]) for name in security.SCRIPTS if name in scripts)
    if artifact.has("tsconfig.json"):
        yield Command("static", ["tsc", "--noEmit"])


def _compiled(artifact: Artifact) -> Iterator[Command]:
    if artifact.has("go.mod"):
        no_tests = "" if any(path.endswith("_test.go") for path in artifact.files) else "no tests to run"
        yield Command("lint", ["go", "vet", "./..."])
        yield Command("build", ["go", "build", "-o", os.devnull, "./..."])
        yield Command("test", ["go", "test", "./..."], no_tests)
        yield Command("coverage", ["go", "test", "-cover", "./..."], no_tests)
        yield Command("security", ["gosec", "-quiet", "./..."])
    if artifact.has("Cargo.toml"):
        yield from (
            Command(step, ["cargo", verb]) for step, verb in (("lint", "clippy"), ("build", "build"), ("test", "test"))
        )
    if artifact.has("build.zig"):
        yield from (Command("build", ["zig", "build"]), Command("test", ["zig", "build", "test"]))
    if artifact.has("pom.xml"):
        maven = "./mvnw" if artifact.has("mvnw") else "mvn"
        yield from (Command("build", [maven, "clean", "compile"]), Command("test", [maven, "test"]))


def _scanners(artifact: Artifact) -> Iterator[Command]:
    return (Command("security", words) for words in security.for_any_language(artifact))


def _spelling(artifact: Artifact) -> Iterator[Command]:
    paths = [path for path in artifact.files if extension(path) == "md" and path not in artifact.excluded]
    if pages := list(map(artifact.tree.on_disk, paths)):
        checker = "typos" if shutil.which("typos") else "codespell"
        yield Command(
            "spelling", [checker, *(os.path.join(".", os.path.relpath(page, artifact.root)) for page in pages)]
        )
