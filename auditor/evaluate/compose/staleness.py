"""Finds those of our own results that judged other files than today's."""

import os

import msgspec

from auditor.evaluate.compose.superseding import Run
from auditor.evaluate.coverage import AUDITS
from auditor.evaluate.results import JUDGED_KEY, OUTCOMES, Result, result_finding
from auditor.system.snapshot import Snapshot, changes_since

_OUR_OTHERS = ("auditor-verdict-", "auditor-evaluate-")
_MOST_NAMED = 3


def why_stale(run: Run) -> str:
    """Empty for a result that still holds, and for another program's."""
    if run.evaluator not in AUDITS and not run.evaluator.startswith(_OUR_OTHERS):
        return ""
    try:
        judged = msgspec.convert(run.result["metadata"][JUDGED_KEY], Snapshot)
    except (KeyError, msgspec.ValidationError):
        return "it does not record which files it judged"
    changes = changes_since(judged, os.path.dirname(run.path))
    more = len(changes) - _MOST_NAMED
    return ", ".join(changes[:_MOST_NAMED]) + (f", and {more} more" if more > 0 else "")


def as_stale(run: Run, why: str) -> Result:
    """The result as it votes: `gather_evidence`, unless it blocked. Only a new run clears a block."""
    advice = f"The result is stale: {why}. Run it again."
    return run.result | {
        "outcome": min(run.result["outcome"], "gather_evidence", key=OUTCOMES.index),
        "findings": [*run.result["findings"], result_finding("STALE", "high", "missing_evidence", run.file, advice)],
    }
