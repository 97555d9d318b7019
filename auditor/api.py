"""The Python API."""

import os
from collections.abc import Sequence

from auditor.model.errors import InputError
from auditor.model.findings import Audit, Finding, RuleState
from auditor.model.request import Request
from auditor.pipeline.collector import Collector
from auditor.pipeline.rulebook import Rulebook

__all__ = ["Audit", "Finding", "InputError", "RuleState", "audit"]


def audit(
    root: str | os.PathLike[str] = ".",
    *,
    skills: Sequence[str] | None = None,
    since: str | None = None,
    gates: bool = True,
    config: str | os.PathLike[str] | None = None,
    isolated: bool = False,
    select: Sequence[str] | None = None,
    ignore: Sequence[str] = (),
    new_only: bool = False,
    jobs: int | None = None,
) -> Audit:
    """Audits a repository as `auditor audit` does: the collector in a child process, the judge in this one.

    Raises InputError where the command would exit 2 without a result.
    """
    if (skills is not None and since is not None) or (config is not None and isolated):
        raise InputError("give only one of skills and since, and only one of config and isolated")
    given = None if config is None else os.fspath(config)
    with Collector() as collector:
        rulebook = Rulebook(
            os.fspath(root), config=given, isolated=isolated, select=_words(select), ignore=_words(ignore)
        )
        request = Request(
            root=rulebook.root,
            skills=_words(skills),
            since=since,
            gates=gates,
            config=given,
            isolated=isolated,
            jobs=jobs,
        )
        return rulebook.judge(collector.collect(request), new_only=new_only)


def _words(given: Sequence[str] | None) -> list[str] | None:
    return None if given is None else given.split(",") if isinstance(given, str) else list(given)
