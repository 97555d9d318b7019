"""Lanes: machine verification beside human acceptance, and the sentence for when the second lags."""

from typing import Any

from auditor.evaluate.results import LONGEST_TEXT, Result
from auditor.parse.text import shorten

_OPENING = "Lane 2 (human acceptance) lags lane 1 (machine verification): "
_CAUTION = ". This outcome is verification, not acceptance or digestion."
_COUNTS = {
    "below_explained": "claim(s) below the explained stage",
    "verified_unexplained": "verified-but-unexplained claim(s)",
}


def lane_states(results: list[Result]) -> list[dict[str, Any]]:
    return [
        {
            "evaluator_id": result["evaluator"]["id"],
            "lane_1": metadata["lanes"].get("lane_1"),
            "lane_2": metadata["lanes"].get("lane_2"),
            "not_understood": metadata.get("not_understood") or [],
        }
        for result in results
        if isinstance((metadata := result.get("metadata", {})).get("lanes"), dict)
    ]


def lag_sentence(states: list[dict[str, Any]]) -> str:
    """It always fits a summary whole: where the evaluators do not, the last ones are counted instead."""
    lagging = [f"{shorten(state['evaluator_id'], 120)}: {signals}" for state in states if (signals := _signals(state))]
    sentence = ""
    for shown in range(min(len(lagging), 20), 0, -1):
        rest = [f"and {len(lagging) - shown} more in metadata.lane_states"] if shown < len(lagging) else []
        sentence = _OPENING + "; ".join(lagging[:shown] + rest) + _CAUTION
        if len(sentence) <= LONGEST_TEXT:
            break
    return sentence


def _signals(state: dict[str, Any]) -> str:
    lane = state["lane_2"] if isinstance(state["lane_2"], dict) else {}
    counts = lane["bundle"] if isinstance(lane.get("bundle"), dict) else lane
    signals = [
        f"{shorten(str(int(count)), 20)} {words}"
        for key, words in _COUNTS.items()
        if type(count := counts.get(key, 0)) in (int, float) and count and count == int(count)
    ]
    if unknowns := state["not_understood"]:
        signals.append(
            f"{len(unknowns) if isinstance(unknowns, list | dict) else 1} residual unknown(s) not understood"
        )
    return ", ".join(signals)
