"""The Python API."""

import os
from collections.abc import Sequence

from msgspec.structs import replace

from auditor.model.errors import InputError
from auditor.model.findings import Audit, Finding, RuleState
from auditor.model.request import Request
from auditor.pipeline.collector import Collector
from auditor.pipeline.review import judge_facts
from auditor.pipeline.roots import for_paths
from auditor.pipeline.rulebook import Rulebook

__all__ = ["Audit", "Finding", "InputError", "RuleState", "audit", "check"]

Path = str | os.PathLike[str]


def audit(
    root: Path = ".",
    *,
    skills: Sequence[str] | None = None,
    since: str | None = None,
    gates: bool | None = None,
    config: Path | None = None,
    isolated: bool = False,
    select: Sequence[str] | None = None,
    ignore: Sequence[str] = (),
    hosts: Sequence[str] | None = None,
    new_only: bool = False,
    jobs: int | None = None,
) -> Audit:
    """Audits a repository as `auditor audit` does: the collector in a child process, the judge in this one.

    The repository's gates run only with `gates=True`. False skips them, and None leaves their rule incomplete.
    Raises InputError where the command would exit 2 without a result.
    """
    request = Request(root=os.fspath(root), since=since, isolated=isolated, new_only=new_only, jobs=jobs)
    request = replace(request, gates=gates is None or bool(gates), consent=gates is True)
    return _run(_with_lists(request, config, skills=skills, select=select, ignore=ignore, hosts=hosts))


def check(
    *paths: Path | Sequence[Path],
    skills: Sequence[str] | None = None,
    since: str | None = None,
    config: Path | None = None,
    isolated: bool = False,
    select: Sequence[str] | None = None,
    ignore: Sequence[str] = (),
    hosts: Sequence[str] | None = None,
    new_only: bool = False,
    jobs: int | None = None,
) -> Audit:
    """Says what is broken at these files and folders of one repository, as `auditor check` does."""
    named = [os.fspath(path) for each in paths for path in ([each] if isinstance(each, str | os.PathLike) else each)]
    request = Request(
        root=".",
        since=since,
        read_all=True,
        gates=False,
        house_rules=False,
        isolated=isolated,
        new_only=new_only,
        jobs=jobs,
    )
    return _run(
        for_paths(_with_lists(request, config, skills=skills, select=select, ignore=ignore, hosts=hosts), named)
    )


def _with_lists(request: Request, config: Path | None, **lists: Sequence[str] | None) -> Request:
    if (lists["skills"] is not None and request.since is not None) or (config is not None and request.isolated):
        raise InputError("give only one of skills and since, and only one of config and isolated")
    words = {
        key: each.split(",") if isinstance(each, str) else list(each) for key, each in lists.items() if each is not None
    }
    return replace(request, config=None if config is None else os.fspath(config), **words)


def _run(request: Request) -> Audit:
    with Collector() as collector:
        rulebook = Rulebook(request)
        return judge_facts(rulebook, collector.collect(rulebook.request))[0]
