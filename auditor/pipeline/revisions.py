"""Audits git revisions, all by the work tree's rules."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from itertools import cycle

from msgspec.structs import replace

from auditor.model.facts import Facts
from auditor.model.request import Request
from auditor.parse.patterns import Patterns
from auditor.pipeline.collector import Collector
from auditor.pipeline.rulebook import Rulebook, paths_in
from auditor.system.revision import Revision
from auditor.system.tree import Tree
from auditor.system.workers import cores
from auditor.track.sides import Side, audit_side

_COMMITS_PER_COLLECTOR = 8
_MOST_COLLECTORS = 4


def audit_revisions(
    collector: Collector, rulebook: Rulebook, commits: Sequence[str], *, against_first: bool = False
) -> Iterator[Side]:
    """With `against_first`, rules about a change compare each revision with the first."""
    first: Side | None = None
    base = commits[0] if against_first else None
    requests = [replace(_request(rulebook, one_of_many=len(commits) > 2), revision=each, base=base) for each in commits]
    with ExitStack() as cleanup:
        for commit, facts in zip(commits, _collect(collector, requests, rulebook.request.jobs, cleanup), strict=True):
            with Revision(rulebook.root, commit) as revision:
                tree = Tree(rulebook.root, Patterns([]), revision=revision)
                audit = rulebook.judge(facts, first, tree, is_old=against_first and not first)
            side = audit_side(audit, paths_in(tree), facts)
            first = first or (side if against_first else None)
            yield side


def _collect(first: Collector, requests: list[Request], jobs: int | None, cleanup: ExitStack) -> Iterator[Facts]:
    """Collectors take the requests in turn."""
    count = min(jobs or min(cores(), _MOST_COLLECTORS), len(requests) // _COMMITS_PER_COLLECTOR)
    if count < 2:
        yield from map(first.collect, requests)
        return
    collectors = [first, *(cleanup.enter_context(Collector()) for _ in range(count - 1))]
    # These threads only wait for an answer.
    threads = ThreadPoolExecutor(count)
    cleanup.callback(threads.shutdown, wait=False)
    running: deque[Future[Facts]] = deque()
    for request, collector in zip(requests, cycle(collectors)):
        running.append(threads.submit(collector.collect, request))
        if len(running) == count:
            yield running.popleft().result()
    yield from (answer.result() for answer in running)


def _request(rulebook: Rulebook, *, one_of_many: bool) -> Request:
    return replace(
        rulebook.request,
        skills=None if rulebook.request.comparing else rulebook.request.skills,
        since=None,
        gates=False,
        progress=False,
        jobs=1 if one_of_many else rulebook.request.jobs,  # a worker would forget what it has scanned
    )
