"""Finds result files inside the project, and sorts them into results, invalid files and duplicates."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from auditor.evaluate.compose.staleness import as_stale, why_stale
from auditor.evaluate.compose.superseding import as_run, outlasting, still_counting
from auditor.evaluate.results import Result
from auditor.model.errors import InputError, MalformedError, UnreadableError
from auditor.parse.data import parse_json
from auditor.parse.names import from_disk
from auditor.parse.text import normalise, read_file

RESULTS_FOLDER = ".specify/extensions/evaluator/results"
PROJECT_SCHEMA = ".specify/extensions/evaluator/schemas/evaluator-result.schema.json"


class Inputs(NamedTuple):
    results: list[Result]
    # Each file's name and the reason.
    invalid: list[tuple[str, str]]
    duplicates: list[str]
    # The files that still count against the work because the runs after them covered less.
    outlasting: list[str]
    # Our own results that judged other files than today's: each file's name and what has changed.
    stale: dict[str, str]


def confined(root: str, path: str) -> str:
    """`path`, if it is inside the project and reached through no symbolic link."""
    home, here, entered = os.path.realpath(root), "", False
    # Not normalised first, since `link/..` would hide the link.
    for name in os.path.join(os.getcwd(), path).replace(os.sep, "/").split("/"):
        here = os.path.normpath(os.path.join(here, name) if here else name + os.sep)
        if os.path.islink(here) and (entered or not (home + os.sep).startswith(os.path.realpath(here) + os.sep)):
            raise InputError(f"{path}: goes through the symbolic link {name}; give the real path")
        here = os.path.realpath(here)
        entered = entered or here == home
    if not (here + os.sep).startswith(home.rstrip(os.sep) + os.sep):
        raise InputError(f"{path}: is outside the project; move it in, or pass --repo-root")
    return path


def list_results(folder: str, phase: str) -> list[str]:
    names = os.listdir(folder) if os.path.lexists(folder) else []
    return [os.path.join(folder, name) for name in names if f"-{phase}-" in name and name.endswith(".json")]


def is_composed(path: str) -> bool:
    return os.path.basename(path).startswith("composed-")


def classify(paths: Sequence[str], phase: str, first_fault: Callable[[Any], str | None]) -> Inputs:
    """In order of file name, whatever the order of `paths`."""
    runs, invalid = [], []
    for name, path in sorted({(from_disk(os.path.basename(path)), os.path.realpath(path)) for path in paths}):
        try:
            runs.append(as_run(name, path, _read(path, phase, first_fault)))
        except (MalformedError, UnreadableError) as error:
            invalid.append((name, str(error)))
    counting = still_counting(runs)
    replaced = Counter(run.file for run in runs) - Counter(run.file for run in counting)
    stale = {run.file: why for run in counting if (why := why_stale(run))}
    results = [as_stale(run, stale[run.file]) if run.file in stale else run.result for run in counting]
    return Inputs(results, invalid, sorted(replaced.elements()), outlasting(counting), stale)


def _read(path: str, phase: str, first_fault: Callable[[Any], str | None]) -> Result:
    try:
        text, encoding = normalise(read_file(path, 1 << 28)[0])
    except UnreadableError as error:
        raise UnreadableError(f"unreadable: {error}") from error
    if encoding != "utf-8":
        raise UnreadableError("not UTF-8; save it as UTF-8")
    result: Result = parse_json(text.decode())
    if fault := first_fault(result):
        raise MalformedError(f"schema validation failed at {fault}")
    if result["phase"] != phase:
        raise MalformedError(f"phase mismatch: the file says {result['phase']}, not {phase}")
    return result
