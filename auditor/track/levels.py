"""Which changes of level are the repository's doing, and so count as better or worse."""

from collections.abc import Mapping

from msgspec.structs import replace

from auditor.track.matching import Old
from auditor.track.sides import Side


def comparable_levels(pairs: Mapping[str, Old], written_by: str, new: Side) -> dict[str, Old]:
    """The old findings, each at its counterpart's level where the two levels cannot be compared.

    Another release may grade the same defect differently.
    """
    return dict(pairs) | {
        now.fingerprint: replace(old, severity=now.severity, level=now.level)
        for now in new.findings
        if (old := pairs.get(now.fingerprint)) and (written_by != new.written_by or old.level is None)
    }
