"""`--qa`: five scores with no specification, over a bounded number of rounds."""

from typing import Any

from auditor.evaluate.stages.panel import Panel, Question
from auditor.evaluate.stages.record import Decision, Item, Stage

_DIMENSIONS: dict[Any, str] = {
    "correctness": "it does what it claims, without errors",
    "completeness": "nothing that it needs is missing",
    "quality": "it is well made and clear",
    "intent": "it is what was asked for",
    "domain": "it follows the practice of its field",
}
_PASS, _REVISE = 0.8, 0.4
_ENDS: dict[str, Decision | None] = {"pass": None, "revise": "NEEDS WORK", "fail": "REJECTED"}


def run_quality(panel: Panel, earlier: list[dict[str, Any]], most_rounds: int) -> Stage:
    """`earlier` holds the saved rounds. A pass starts the count afresh."""
    task = "Score the work from 0 to 1 on how far:\n\n" + "\n".join(
        f"- {key}: {text}" for key, text in _DIMENSIONS.items()
    )
    question = Question("qa", task, {"qa": dict.fromkeys(_DIMENSIONS)}, [("qa", key) for key in _DIMENSIONS])
    if not panel.settle(question):
        return Stage("qa", "QA", [Item("OPEN", "scores", "need an assessment")], "PENDING")
    scores = {key: panel.assessment.qa[key] or 0 for key in _DIMENSIONS}
    return _round(scores, earlier, most_rounds)


def _round(scores: dict[str, float], earlier: list[dict[str, Any]], most_rounds: int) -> Stage:
    mean = round(sum(scores.values()) / len(scores), 6)
    last: dict[str, Any] = max(earlier, key=lambda each: each["sequence"], default={"sequence": 0, "verdict": "pass"})
    number = 1 if last["verdict"] == "pass" else last["round"] + 1
    verdict = "pass" if mean >= _PASS else "revise" if mean >= _REVISE else "fail"
    items = [Item("PASS" if score >= _PASS else "FAIL", key, f"{score:g}") for key, score in scores.items()]
    escalated = verdict != "pass" and number >= most_rounds
    figures = {
        "score": mean,
        "verdict": verdict,
        "round": number,
        "escalated": escalated,
        "sequence": last["sequence"] + 1,
    }
    stage = Stage("qa", "QA", items, _ENDS[verdict], figures)
    if verdict != "pass":
        stage.recommendations = [f"Improve {item.name}, now {item.detail}." for item in items if item.mark == "FAIL"]
    if escalated:
        stage.recommendations.insert(0, f"ESCALATE to a person: {number} rounds have not reached a pass.")
    return stage
