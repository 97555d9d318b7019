"""An evaluation on the terminal, as a saved file, and as an evaluator result."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import yaml

from auditor.evaluate.coverage import Coverage
from auditor.evaluate.results import Result, own_result, result_finding, timestamp
from auditor.evaluate.stages.record import FAILING, Evaluation, Item, Stage
from auditor.model.errors import InputError, MalformedError, UnreadableError
from auditor.parse.text import encodable, read_input
from auditor.parse.yaml_nodes import parse_yaml
from auditor.report.console import Line, Piece, line
from auditor.system.snapshot import Snapshot

EVALUATION_VERSION = 1

_OUTCOMES = {"APPROVED": "gather_evidence", "PENDING": "gather_evidence", "NEEDS WORK": "iterate", "REJECTED": "block"}
_DECISION_STYLES = {"APPROVED": "bold green", "PENDING": "bold yellow"}


def render_evaluation(evaluation: Evaluation, saved: str) -> list[Line]:
    lines = [each for stage in evaluation.stages for each in _stage_lines(stage)]
    if evaluation.recommendations:
        lines += [
            line(Piece("Recommendations", "bold")),
            *(line(f"- {text}", indent=2) for text in evaluation.recommendations),
        ]
    decision = Piece(f"Final Decision: {evaluation.decision}", _DECISION_STYLES.get(evaluation.decision, "bold red"))
    return [*lines, line(f"Saved: {saved}", overflow="keep"), line(decision)]


def _stage_lines(stage: Stage) -> Iterator[Line]:
    state = "pending" if stage.ends == "PENDING" else "failed" if stage.ends else "passed"
    yield line(Piece(f"{stage.title}: {state}", "bold"))
    for item in stage.items:
        yield from _item_lines(item)
    shown = {name: value for name, value in stage.figures.items() if value is not None and name != "sequence"}
    if shown:
        yield line(
            "; ".join(f"{name.replace('_', ' ')}: {_figure(name, value)}" for name, value in shown.items()), indent=2
        )
    yield line()


def _item_lines(item: Item) -> Iterator[Line]:
    style = "red" if item.mark in FAILING else "yellow" if item.mark in ("SKIP", "OPEN") else "green"
    name = " ".join(item.name.split()) + (" (skipped)" if item.mark == "SKIP" else "")
    yield line(Piece(f"[{item.mark}] ", style), name, Piece(f" -- {item.detail}", "dim"), indent=2)
    for text in item.output.split("\n")[-10:] if item.output else ():
        yield line(Piece(f"│ {text}", "dim"), indent=4, overflow="cut")


def _figure(name: str, value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(value)
    return (
        f"{value:.0%}" if name == "ac_compliance" else f"{value:g}" if isinstance(value, float) else str(value).lower()
    )


def saved_evaluation(evaluation: Evaluation, id: str, seed: str | None, assessment: dict[str, Any]) -> str:
    stages: dict[str, Any] = dict.fromkeys(["mechanical", "semantic", "consensus"])
    stages |= {stage.key: _saved_stage(stage) for stage in evaluation.stages}
    document = {
        "schema_version": EVALUATION_VERSION,
        "id": id,
        "seed_id": seed,
        "timestamp": timestamp(),
        "stages": stages,
        "decision": evaluation.decision.replace(" ", "_"),
        "recommendations": [encodable(text) for text in evaluation.recommendations],
        "assessment": assessment or None,
    }
    return yaml.safe_dump(document, sort_keys=False, allow_unicode=True)


def _saved_stage(stage: Stage) -> dict[str, Any]:
    key, flag = {"semantic": ("criteria", "met"), "consensus": ("votes", "approved")}.get(
        stage.key, ("checks", "passed")
    )

    def saved(item: Item) -> dict[str, Any]:
        held = None if item.mark in ("SKIP", "OPEN") else item.mark not in FAILING
        return {
            "name": item.name,
            flag: held,
            **({"skipped": True} if item.mark == "SKIP" else {}),
            "detail": encodable(item.detail),
        }

    return {
        "passed": None if stage.ends == "PENDING" else not stage.ends,
        **stage.figures,
        key: list(map(saved, stage.items)),
    }


def saved_rounds(folder: str) -> list[dict[str, Any]]:
    """The scored `--qa` rounds in a folder of evaluations. Other programs keep files there too."""
    rounds = []
    for name in os.listdir(folder) if os.path.isdir(folder) else ():
        if name.startswith("eval-") and name.endswith(".yaml"):
            with suppress(InputError, MalformedError, UnreadableError, KeyError, TypeError, ValueError):
                saved = parse_yaml(read_input(os.path.join(folder, name)))["stages"]["qa"]
                rounds.append(
                    {"verdict": saved["verdict"], "round": int(saved["round"]), "sequence": int(saved["sequence"])}
                )
    return rounds


def evaluation_result(evaluation: Evaluation, name: str, phase: str, coverage: Coverage, judged: Snapshot) -> Result:
    waiting = _OUTCOMES[evaluation.decision] == "gather_evidence"
    severity, kind = ("medium", "missing_evidence") if waiting else ("high", "coverage_gap")
    advice = [] if evaluation.closed else evaluation.recommendations
    findings = [result_finding(f"R-{number}", severity, kind, name, text) for number, text in enumerate(advice, 1)]
    outcome = "pass" if evaluation.closed else _OUTCOMES[evaluation.decision]
    return own_result(
        f"auditor-evaluate-{name}",
        phase,
        outcome,
        " ".join([f"{evaluation.decision}.", *advice[:1]]),
        findings,
        coverage,
        judged,
    )
