"""A composed result on the terminal."""

from collections import Counter

from auditor.evaluate.compose.lanes import lag_sentence
from auditor.evaluate.results import SEVERITIES, Result
from auditor.report.console import Line, Piece, line


def render_summary(composed: Result, path: str) -> list[Line]:
    metadata, action = composed["metadata"], composed["next_action"]
    voters = [f"{v['evaluator_id']} ({v['outcome']})" for v in metadata["evaluator_results"] if "invalid" not in v]
    contradictions = [each["subject"] for each in metadata["contradictory_findings"]]
    target = f" (back to {action['target_phase']})" if action["target_phase"] else ""
    fields = {
        "Phase": composed["phase"],
        "Strategy": metadata["composition_strategy"] + ("" if metadata["gating"] else " (advisory: it does not gate)"),
        "Evaluators": _listed(voters),
        "Outcome": composed["outcome"] + (" (a block was outvoted)" if "block_overridden" in metadata else ""),
        "Findings": _by_severity(composed["findings"]),
        "Contradictions": _listed(contradictions),
        "Invalid files": ", ".join(each["file"] for each in metadata["invalid_results"]) or "none",
        "Stale": _listed(stale) if (stale := [each["file"] for each in metadata.get("stale_results", ())]) else "",
        "Superseded": _listed(superseded) if (superseded := metadata["duplicate_results_ignored"]) else "",
        "Lanes": lag_sentence(metadata.get("lane_states", [])),
        "Next action": action["message"] + target,
        "Written to": path,
    }
    return [line(Piece(f"{name + ':':<16}", "bold"), value) for name, value in fields.items() if value]


def _by_severity(findings: list[Result]) -> str:
    severities = Counter(finding["severity"] for finding in findings)
    return ", ".join(f"{severities[name]} {name}" for name in SEVERITIES if severities[name]) or "none"


def _listed(items: list[str]) -> str:
    return f"{len(items)}: {', '.join(items[:20])}{', …' if len(items) > 20 else ''}" if items else "none"
