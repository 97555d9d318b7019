"""Audits git revisions, all by the work tree's rules."""

import tempfile
from collections.abc import Iterable, Iterator

from auditor.model.request import Request
from auditor.pipeline.bench import Bench
from auditor.pipeline.collector import Collector
from auditor.track.export import Export
from auditor.track.sides import Side, audit_side


def audit_revisions(
    collector: Collector, bench: Bench, commits: Iterable[str], *, jobs: int | None = None
) -> Iterator[Side]:
    with tempfile.TemporaryDirectory(prefix="auditor-") as scratch:
        export = Export(bench.root, scratch)
        for commit in commits:
            export.move_to(commit)
            request = Request(
                root=export.folder,
                gates=False,
                config=bench.given_config,
                isolated=bench.isolated,
                jobs=jobs,
                exported_from=bench.root,
                absent=sorted(export.absent),
            )
            audit = bench.judge(collector.collect(request))
            yield audit_side(audit, export.entries.__contains__)
