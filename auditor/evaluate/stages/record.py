"""What an evaluation found, stage by stage."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from auditor.parse.secrets import redact

Decision = Literal["APPROVED", "NEEDS WORK", "REJECTED", "PENDING"]
Mark = Literal["PASS", "FAIL", "SKIP", "MET", "NOT MET", "APPROVE", "REJECT", "GAP", "OPEN"]

FAILING = ("FAIL", "NOT MET", "REJECT", "GAP")


class Item(NamedTuple):
    mark: Mark
    name: str
    detail: str = ""
    output: str = ""


@dataclass
class Stage:
    # Its key in the saved evaluation.
    key: str
    title: str
    items: list[Item]
    # What it ends the evaluation with; None lets the evaluation go on.
    ends: Decision | None = None
    figures: dict[str, Any] = field(default_factory=dict)
    recommendations: list[str] = field(default_factory=list)


@dataclass
class Evaluation:
    stages: list[Stage] = field(default_factory=list)
    decision: Decision = "APPROVED"
    # It stopped at `--stage` with nothing wrong so far.
    clean_so_far: bool = False
    recommendations: list[str] = field(default_factory=list)

    def passes(self, stage: Stage) -> bool:
        stage.items = [item._replace(name=redact(item.name), detail=redact(item.detail)) for item in stage.items]
        stage.recommendations = list(map(redact, stage.recommendations))
        self.stages.append(stage)
        self.recommendations += stage.recommendations
        self.decision = stage.ends or self.decision
        return stage.ends is None

    @property
    def closed(self) -> bool:
        return self.decision == "APPROVED" and any(stage.key == "gap_audit" for stage in self.stages)
