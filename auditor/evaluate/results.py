"""The evaluator result format: its vocabulary, and the results that our own commands write."""

import os
import re
from typing import Any
from zlib import crc32

import msgspec

from auditor.evaluate.coverage import COVERAGE_KEY, REVIEW, Coverage, family
from auditor.model.errors import InputError, suggest
from auditor.parse import names
from auditor.parse.data import pretty_json
from auditor.parse.text import encodable, shorten
from auditor.system import clock
from auditor.system.snapshot import Snapshot

Result = dict[str, Any]


# Worst first.
OUTCOMES = ("block", "gather_evidence", "iterate", "clarify", "warn", "pass")
SEVERITIES = ("critical", "high", "medium", "low", "info")
TARGETS = ("specify", "plan", "tasks", "implement", "analyze", "checklist", "clarify", "constitution", "converge")
PHASES = tuple(f"after_{target}" for target in (*TARGETS, "taskstoissues"))
EVIDENCE_KINDS = (
    "unsupported_claim",
    "contradiction",
    "missing_evidence",
    "unverified_assertion",
    "provenance_gap",
    "coverage_gap",
    "traceability_gap",
)
OTHER_KINDS = (
    "ambiguous_requirement",
    "schema_violation",
    "policy_violation",
    "security_concern",
    "risk_unaddressed",
    "assumption_unvalidated",
    "other",
)
LONGEST_TEXT = 500
# Where one of our own results keeps the digests of the files that it judged, inside `metadata`.
JUDGED_KEY = "auditor_judged"


def check_phase(phase: str) -> None:
    if phase not in PHASES:
        raise InputError(f"--phase {phase!r} is not a phase{suggest(phase, PHASES) or '; use ' + ', '.join(PHASES)}")


def timestamp() -> str:
    return clock.now().strftime("%Y-%m-%dT%H:%M:%SZ")


def result_finding(id: str, severity: str, kind: str, subject: str, description: str, *observed: str) -> Result:
    return {
        "id": id,
        "severity": severity,
        "kind": kind,
        "subject": encodable(subject),
        "description": shorten(encodable(description), LONGEST_TEXT),
        "evidence_refs": [{"ref": encodable(ref), "kind": "observed"} for ref in observed],
    }


def way_to(source: str, folder: str) -> str:
    """From a results folder to what a result is about."""
    return names.way_to(os.path.realpath(source), os.path.realpath(folder))


def distinct_name(name: str, source: str, folder: str) -> str:
    """A name that another file of the same name does not get, and that a move of the whole project keeps."""
    return f"{name[:80]}-{crc32(names.to_bytes(way_to(source, folder))):08x}"


def own_result(
    evaluator: str, phase: str, outcome: str, summary: str, findings: list[Result], coverage: Coverage, judged: Snapshot
) -> Result:
    return {
        "schema_version": "1.0",
        # Not the program's version: a run after an upgrade must replace the run before it, not vote beside it.
        "evaluator": {"id": re.sub(r"[^\w.]+", "-", encodable(evaluator))[:120], "version": "1"},
        "phase": phase,
        "outcome": outcome,
        "summary": shorten(encodable(summary), LONGEST_TEXT),
        "findings": findings,
        "next_action": {"kind": outcome, "target_phase": "implement" if outcome == "iterate" else None},
        "metadata": {
            "timestamp": timestamp(),
            COVERAGE_KEY: msgspec.to_builtins(coverage),
            JUDGED_KEY: msgspec.to_builtins(judged),
        },
    }


def result_output(folder: str, result: Result) -> dict[str, bytes]:
    """A result's file, under the name by which it is collected. It never takes the place of one that may count."""
    evaluator, metadata = result["evaluator"]["id"], result["metadata"]
    ending = f"-{result['phase']}-{re.sub('[-:]', '', metadata['timestamp'])}"
    name = evaluator + ending
    if (coverage := metadata.get(COVERAGE_KEY)) is not None:
        same_second = tuple(each + ending for each in family(evaluator))
        if os.path.isdir(folder) and (earlier := sum(file.startswith(same_second) for file in os.listdir(folder))):
            name += f"_{earlier:04}"
        if evaluator == REVIEW:  # several may run side by side, and count the same files
            name += f"-{crc32(pretty_json(coverage)):08x}"
    return {os.path.join(folder, f"{name}.json"): pretty_json(result)}
