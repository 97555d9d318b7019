"""Decides which results a later one has replaced."""

from typing import NamedTuple

import msgspec

from auditor.evaluate.coverage import AUDITS, COVERAGE_KEY, Coverage, family
from auditor.evaluate.results import Result


class Run(NamedTuple):
    file: str
    path: str
    result: Result
    # None for another program's result, and for one of ours that does not say.
    coverage: Coverage | None

    @property
    def evaluator(self) -> str:
        return str(self.result["evaluator"]["id"])

    @property
    def moment(self) -> tuple[str, str]:
        """When one of our own was written. Its file's name ends with its place within the second."""
        written = self.result.get("metadata", {}).get("timestamp", "")
        return written, self.file.rpartition(f"-{self.result['phase']}-")[2]


def as_run(file: str, path: str, result: Result) -> Run:
    try:
        return Run(file, path, result, msgspec.convert(result["metadata"][COVERAGE_KEY], Coverage))
    except (KeyError, msgspec.ValidationError):
        return Run(file, path, result, None)


def still_counting(runs: list[Run]) -> list[Run]:
    """Keeps the order of `runs`, which is that of their file names."""
    latest = {(run.evaluator, run.result["evaluator"]["version"]): run for run in runs if not run.coverage}
    ours = sorted((run for run in runs if run.coverage), key=lambda run: run.moment, reverse=True)
    return [
        run
        for run in runs
        if (run.coverage or latest[run.evaluator, run.result["evaluator"]["version"]] is run)
        and not any(_follows(later, run) and _covers(later, run) for later in ours)
    ]


def outlasting(counting: list[Run]) -> list[str]:
    """The files that hold the work back although the same command has run since."""
    return [
        run.file
        for run in counting
        if run.result["outcome"] not in ("pass", "warn")
        and any(later.coverage and _follows(later, run) for later in counting)
    ]


def _follows(later: Run, earlier: Run) -> bool:
    return later.evaluator in family(earlier.evaluator) and later.moment > earlier.moment


def _covers(later: Run, earlier: Run) -> bool:
    assert later.coverage
    if earlier.coverage:
        return later.coverage.includes(earlier.coverage)
    # An audit that does not say what it covered may have covered anything.
    return later.coverage.whole or earlier.evaluator not in AUDITS
