"""The composed result: findings, vote, contradictions and routing."""

from collections import Counter
from typing import Any

from auditor.evaluate.compose.inputs import Inputs
from auditor.evaluate.compose.lanes import lag_sentence, lane_states
from auditor.evaluate.results import EVIDENCE_KINDS, LONGEST_TEXT, OTHER_KINDS, OUTCOMES, SEVERITIES, Result, timestamp
from auditor.parse.text import shorten

_TIERS = {"budget": 1, "portfolio": 2, "standard": 3, "premium": 4}
_SEVERITY_RANKS = {severity: rank for rank, severity in enumerate(SEVERITIES)}
_NEXT = {
    "block": "Do not proceed. Resolve the blocking findings and run the evaluators again.",
    "gather_evidence": "Supply the missing evidence, then compose again.",
    "iterate": "Revise the work to address the findings, then evaluate it again.",
    "clarify": "Ask a person to settle the open questions.",
    "warn": "Proceed, with the warnings on record.",
    "pass": "Proceed.",
}


def compose(inputs: Inputs, phase: str, strategy: str) -> Result:
    results, invalid = inputs.results, inputs.invalid
    findings, voters = _findings(results, invalid, phase), _voters(results, invalid)
    votes = Counter(voter["outcome"] for voter in voters)
    outcome = _vote(votes, strategy) if results else "block"
    lanes = lane_states(results)
    metadata = {
        "timestamp": timestamp(),
        "duration_ms": 0,
        "artifacts_evaluated": [],
        "deterministic": True,
        "composition_strategy": strategy,
        "gating": strategy == "strict",
        "evaluator_count": len(results),
        "contradictory_findings": _contradictions(findings),
        "invalid_results": [{"file": name, "reason": reason} for name, reason in invalid],
        "duplicate_results_ignored": inputs.duplicates,
        "evaluator_results": voters,
    }
    where_it_applies = {
        "stale_results": [{"file": name, "reason": why} for name, why in inputs.stale.items()],
        "lane_states": lanes,
        "non_gating_reason": strategy != "strict"
        and f"The {strategy} strategy can outvote a block; only strict gates.",
        "block_overridden": "block" in votes and outcome != "block",
        "no_results": not results,
    }
    routing = _routing(results)
    return {
        "schema_version": "1.0",
        "evaluator": {"id": "composed", "version": "1.0", "name": f"Composed ({strategy})"},
        "phase": phase,
        "outcome": outcome,
        "summary": _summary(inputs, voters, len(findings), strategy, lag_sentence(lanes)),
        "findings": findings,
        "next_action": {"kind": outcome, "target_phase": _target(results, outcome), "message": _NEXT[outcome]},
        **({"model_routing": routing} if routing else {}),
        "metadata": metadata | {key: value for key, value in where_it_applies.items() if value},
        "state": {result["evaluator"]["id"]: result["state"] for result in results if "state" in result},
    }


def _findings(results: list[Result], invalid: list[tuple[str, str]], phase: str) -> list[Result]:
    findings = [f | {"id": f"{result['evaluator']['id']}:{f['id']}"} for result in results for f in result["findings"]]
    findings += [_invalid_finding(name, reason) for name, reason in invalid]
    findings += [] if results else [_no_results_finding(phase)]
    findings.sort(key=lambda finding: (_SEVERITY_RANKS.get(finding["severity"], len(SEVERITIES)), finding["id"]))
    return findings


def _voters(results: list[Result], invalid: list[tuple[str, str]]) -> list[dict[str, Any]]:
    return [
        {
            "evaluator_id": result["evaluator"]["id"],
            "outcome": result["outcome"],
            "findings_count": len(result["findings"]),
        }
        for result in results
    ] + [
        {
            "evaluator_id": f"invalid:{name}",
            "outcome": "block",
            "findings_count": 1,
            "invalid": True,
            "file": name,
            "reason": why,
        }
        for name, why in invalid
    ]


def _vote(votes: Counter[str], strategy: str) -> str:
    cast = [outcome for outcome in OUTCOMES if outcome in votes]
    return {"strict": cast[0], "optimistic": cast[-1], "majority": max(cast, key=votes.__getitem__)}[strategy]


def _target(results: list[Result], outcome: str) -> str | None:
    asked = (result.get("next_action", {}).get("target_phase") for result in results if result["outcome"] == "iterate")
    targets = Counter[str](filter(None, asked))
    return max(sorted(targets), key=targets.__getitem__) if targets and outcome == "iterate" else None


def _invalid_finding(name: str, reason: str) -> Result:
    return {
        "id": f"invalid:{name}",
        "severity": "critical",
        "kind": "schema_violation",
        "subject": name,
        "description": shorten(f"{name} is not a valid result: {reason}", LONGEST_TEXT),
        "evidence_refs": [{"ref": name, "kind": "observed", "description": reason}],
        "provenance_refs": [name],
        "uncertainty": "none",
        "recommended_action": "block",
        "rationale": "A result that cannot be read may have been a block.",
    }


def _no_results_finding(phase: str) -> Result:
    return {
        "id": "composed:NO-RESULTS",
        "severity": "critical",
        "kind": "missing_evidence",
        "subject": phase,
        "description": f"There is no valid evaluator result for {phase}.",
        "evidence_refs": [],
        "provenance_refs": [],
        "uncertainty": "insufficient_evidence",
        "recommended_action": "block",
        "rationale": "No evidence is no pass.",
    }


def _contradictions(findings: list[Result]) -> list[dict[str, Any]]:
    groups: dict[str, list[Result]] = {}
    for finding in findings:
        groups.setdefault(finding["subject"], []).append(finding)
    flagged = []
    for subject, group in groups.items():
        evidence = {ref["kind"] for finding in group for ref in finding.get("evidence_refs", ())}
        kinds = {finding["kind"] for finding in group}
        opposed = evidence & {"observed", "inferred"} and evidence & {"contradicted", "unsupported"}
        mixed = kinds.intersection(EVIDENCE_KINDS) and kinds.intersection(OTHER_KINDS)
        if len(group) > 1 and (opposed or mixed):
            why = "Their evidence points both ways." if opposed else "They disagree on what kind of problem it is."
            flagged.append(
                {"subject": subject, "finding_ids": [finding["id"] for finding in group], "description": why}
            )
    return flagged


def _routing(results: list[Result]) -> dict[str, Any] | None:
    routings = [
        result["model_routing"] for result in results if result.get("model_routing", {}).get("recommended_tier")
    ]
    if not routings:
        return None
    winner = max(routings, key=lambda routing: _TIERS.get(routing["recommended_tier"], 0))
    routing = {
        key: winner[key] for key in ("recommended_tier", "estimated_tokens", "estimated_cost_usd") if key in winner
    }
    routing["reason"] = shorten(f"[{len(routings)} routing(s)] {winner.get('reason', '')}".strip(), 300)
    if winner.get("tier_breakdown"):
        routing["tier_breakdown"] = winner["tier_breakdown"]
    triggers = {(t["condition"], t["escalate_to"]) for each in routings for t in each.get("escalation_triggers", ())}
    if triggers:
        routing["escalation_triggers"] = [{"condition": when, "escalate_to": to} for when, to in sorted(triggers)[:5]]
    return routing


def _summary(inputs: Inputs, voters: list[dict[str, Any]], findings: int, strategy: str, lag: str) -> str:
    pairs = ", ".join(f"{voter['evaluator_id']}={voter['outcome']}" for voter in voters) or "none"
    closing = f". {findings} finding(s)."
    closing += f" {len(inputs.invalid)} invalid file(s) voted block." if inputs.invalid else ""
    closing += "" if strategy == "strict" else f" Advisory: {strategy} does not gate."
    # What must go is taken from the list of evaluators first, and never from the lag sentence.
    room = LONGEST_TEXT - len(lag) - bool(lag)
    opening = shorten(f"{len(inputs.results)} result(s): {pairs}", max(room - len(closing), 20))
    return f"{shorten(opening + closing, room) if room > 0 else ''} {lag}".strip()
