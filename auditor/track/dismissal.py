"""`baseline dismiss`: a person's verdict on the errors and warnings at one place."""

import os
import re
from collections.abc import Iterable
from datetime import date

from msgspec.structs import asdict

from auditor.model.baseline import Adjudication, Entry
from auditor.model.errors import InputError
from auditor.model.findings import Finding
from auditor.parse.names import within


def split_place(place: str) -> tuple[str, int | None]:
    """`PATH`, `PATH:LINE`, or `PATH:LINE:COLUMN` as `--format line` prints it. A file's own name may end like that."""
    numbered = None if os.path.lexists(place) else re.fullmatch(r"(.+?):([0-9]{1,9})(?::[0-9]+)?:?", place)
    return (numbered[1], int(numbered[2])) if numbered else (place, None)


def findings_at(findings: Iterable[Finding], path: str, line: int | None) -> list[Finding]:
    """In a file or under a folder. A finding about a whole file is shown at line 1, if nothing else is there."""
    here = [finding for finding in findings if finding.level != "note" and within(finding.path, path)]
    if line is None:
        return here
    exact = [finding for finding in here if (finding.path, finding.line) == (path, line)]
    return exact or [finding for finding in here if (finding.path, finding.line or 1) == (path, line)]


def dismissals(findings: list[Finding], reason: str, until: date | None) -> list[Adjudication]:
    for finding in findings:
        if finding.severity == "BLOCKER":
            raise InputError(f"a BLOCKER cannot be dismissed, and {finding.criterion} is one; nothing was recorded")
    return [
        Adjudication(**asdict(Entry.of(finding)), verdict="dismiss", reason=reason, until=until) for finding in findings
    ]
