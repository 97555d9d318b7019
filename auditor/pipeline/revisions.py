"""Audits git revisions, all by the work tree's rules."""

import tempfile
from collections.abc import Iterable, Iterator

from auditor.model.request import Request
from auditor.pipeline.collector import Collector
from auditor.pipeline.rulebook import Rulebook
from auditor.system.export import Export
from auditor.track.sides import Side, audit_side


def audit_revisions(
    collector: Collector, rulebook: Rulebook, commits: Iterable[str], *, jobs: int | None = None
) -> Iterator[Side]:
    with tempfile.TemporaryDirectory(prefix="auditor-") as scratch:
        export = Export(rulebook.root, scratch)
        for commit in commits:
            export.move_to(commit)
            request = Request(
                root=export.folder,
                gates=False,
                config=rulebook.given_config,
                isolated=rulebook.isolated,
                jobs=jobs,
                exported_from=rulebook.root,
                absent=sorted(export.absent),
            )
            audit = rulebook.judge(collector.collect(request))
            yield audit_side(audit, export.entries.__contains__)
