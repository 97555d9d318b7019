"""Audits git revisions, all by the work tree's rules."""

import tempfile
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from auditor.model.facts import Facts
from auditor.pipeline.collector import Collector
from auditor.pipeline.rulebook import Rulebook
from auditor.system.export import Export
from auditor.track.sides import Side, audit_side


def audit_revisions(
    collector: Collector, rulebook: Rulebook, commits: Sequence[str], *, against_first: bool = False
) -> Iterator[Side]:
    """With `against_first`, rules about a change compare each revision with the first."""
    earlier: Facts | None = None
    with tempfile.TemporaryDirectory(prefix="auditor-") as scratch:
        export = Export(rulebook.root, scratch)
        for commit in commits:
            export.move_to(commit)
            request = replace(
                rulebook.request,
                root=export.folder,
                skills=None,
                since=None,
                gates=False,
                progress=False,
                exported_from=rulebook.root,
                absent=sorted(export.absent),
                reuse=len(commits) > 2,
            )
            facts = collector.collect(request)
            earlier = earlier or (facts if against_first else None)
            yield audit_side(rulebook.judge(facts, earlier), export.entries.__contains__, facts)
