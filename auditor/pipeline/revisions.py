"""Audits git revisions, all by the work tree's rules."""

import tempfile
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from auditor.model.facts import Facts
from auditor.pipeline.collector import Collector
from auditor.pipeline.rulebook import Rulebook
from auditor.system.export import Export
from auditor.track.sides import Side, audit_side


def audit_revisions(
    collector: Collector, rulebook: Rulebook, commits: Iterable[str], *, compared: bool = False
) -> Iterator[Side]:
    """When they are `compared`, each is judged with the facts of the one before it."""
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
                reuse=not compared and (rulebook.request.jobs or 1) == 1,
            )
            facts = collector.collect(request)
            yield audit_side(rulebook.judge(facts, earlier), export.entries.__contains__, facts)
            earlier = facts if compared else None
