"""Audits git revisions, all by the work tree's rules."""

import tempfile
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from itertools import cycle

from msgspec.structs import replace

from auditor.model.facts import Facts
from auditor.model.request import Request
from auditor.pipeline.collector import Collector
from auditor.pipeline.rulebook import Rulebook
from auditor.system.export import Export
from auditor.system.workers import cores
from auditor.track.sides import Side, audit_side

_COMMITS_PER_COLLECTOR = 8
_MOST_COLLECTORS = 4


def audit_revisions(
    collector: Collector, rulebook: Rulebook, commits: Sequence[str], *, against_first: bool = False
) -> Iterator[Side]:
    """With `against_first`, rules about a change compare each revision with the first."""
    earlier: Facts | None = None
    with ExitStack() as cleanup:
        for facts, export in _collect(collector, rulebook, commits, commits[0] if against_first else None, cleanup):
            earlier = earlier or (facts if against_first else None)
            yield audit_side(rulebook.judge(facts, earlier), export.entries.__contains__, facts)


def _collect(
    first: Collector, rulebook: Rulebook, commits: Sequence[str], base: str | None, cleanup: ExitStack
) -> Iterator[tuple[Facts, Export]]:
    """Collectors take the commits in turn, each in a folder of its own, which stays as it is until the next step."""
    count = max(1, min(rulebook.request.jobs or min(cores(), _MOST_COLLECTORS), len(commits) // _COMMITS_PER_COLLECTOR))
    scratch = [tempfile.TemporaryDirectory(prefix="auditor-") for _ in range(count)]
    exports = [Export(rulebook.root, cleanup.enter_context(folder)) for folder in scratch]
    collectors = [first, *(cleanup.enter_context(Collector()) for _ in range(count - 1))]
    # These threads only wait for an answer.
    threads = ThreadPoolExecutor(count)
    cleanup.callback(threads.shutdown, wait=False)
    running: deque[tuple[Future[Facts], Export]] = deque()
    for commit, (collector, export) in zip(commits, cycle(zip(collectors, exports, strict=True))):
        export.move_to(commit)
        request = replace(_request(rulebook, export, one_of_many=len(commits) > 2), base=base)
        if count == 1:
            yield collector.collect(request), export
            continue
        running.append((threads.submit(collector.collect, request), export))
        if len(running) == count:
            answer, done = running.popleft()
            yield answer.result(), done
    yield from ((answer.result(), export) for answer, export in running)


def _request(rulebook: Rulebook, export: Export, *, one_of_many: bool) -> Request:
    return replace(
        rulebook.request,
        root=export.folder,
        skills=None if rulebook.request.comparing else rulebook.request.skills,
        since=None,
        gates=False,
        progress=False,
        exported_from=rulebook.root,
        absent=sorted(export.absent),
        jobs=1 if one_of_many else rulebook.request.jobs,  # a worker would forget what it has scanned
    )
