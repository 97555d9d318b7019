"""Takes the secrets out of a stored side as it is read, so that it matches today's findings.

The release that wrote it may have recognised fewer secrets than this one.
"""

from collections import Counter
from typing import TypeVar

from msgspec.structs import replace

from auditor.model.baseline import Baseline, Entry
from auditor.model.findings import Audit, Finding, fingerprint
from auditor.model.powers import StoredPower
from auditor.parse.redaction import redacted
from auditor.parse.secrets import redact

Recorded = TypeVar("Recorded", bound=Entry | Finding)


def baseline_without_secrets(baseline: Baseline) -> Baseline:
    numbers = _Occurrences([*baseline.known_findings, *baseline.adjudications])
    powers = _powers(baseline.powers)
    return replace(
        baseline,
        known_findings=list(map(numbers.redacted, baseline.known_findings)),
        adjudications=list(map(numbers.redacted, baseline.adjudications)),
        powers=powers and [replace(power, value=power.hashed_value) for power in powers],
    )


def audit_without_secrets(audit: Audit) -> Audit:
    numbers = _Occurrences([*audit.findings])
    findings = [redacted(numbers.redacted(finding)) for finding in audit.findings]
    return replace(audit, findings=findings, gates=redacted(audit.gates), powers=_powers(audit.powers))


def _powers(powers: list[StoredPower] | None) -> list[StoredPower] | None:
    return powers and [replace(power, value=redact(power.value)) for power in powers]


class _Occurrences:
    """Findings whose subjects differed only in a secret are occurrences of one subject."""

    def __init__(self, findings: list[Entry | Finding]) -> None:
        counts = Counter[tuple[str, str, str]]()
        self._numbers: dict[str, int] = {}
        for each in sorted(findings, key=lambda each: each.occurrence):
            if each.fingerprint not in self._numbers:
                place = each.criterion, each.path, redact(each.subject)
                counts[place] = self._numbers[each.fingerprint] = max(counts[place] + 1, each.occurrence)

    def redacted(self, finding: Recorded) -> Recorded:
        subject, number = redact(finding.subject), self._numbers[finding.fingerprint]
        finding = replace(finding, about=finding.about and redact(finding.about))
        if subject == finding.subject:
            return finding
        key = fingerprint(finding.criterion, finding.path, subject, number)
        return replace(finding, subject=subject, occurrence=number, fingerprint=key)
