"""All that a rule's rows can come from."""

from collections.abc import Sequence
from typing import NamedTuple

from auditor.judge.anchors import Disk, Files, RevisionDisk
from auditor.model.baseline import Baseline
from auditor.model.config import Config
from auditor.model.facts import Facts
from auditor.model.findings import Finding
from auditor.model.request import Request
from auditor.parse.names import to_disk


class Context(NamedTuple):
    facts: Facts
    config: Config
    request: Request
    baseline: Baseline | None = None
    # The facts of the revision that these are compared with, under `--since` and in `diff`.
    earlier: Facts | None = None
    # The findings of that revision, by which the grader tells what a change brings.
    inherited: Sequence[Finding] | None = None
    # The files that the facts describe, if they are those of a revision and so not on disk.
    revision: Files | None = None

    def disk(self) -> Disk:
        """Where anchors are proved."""
        if self.revision:
            return RevisionDisk(self.revision)
        return Disk(to_disk(self.facts.root), [], self.request.unsaved, self.facts.on_disk)
