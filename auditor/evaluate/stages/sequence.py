"""The order of the stages. A stage that fails, or waits for an answer, ends the evaluation."""

from auditor.evaluate.stages.acceptance import PASSING_SCORE, consensus_triggers, run_acceptance
from auditor.evaluate.stages.artifact import Artifact
from auditor.evaluate.stages.consensus import run_consensus
from auditor.evaluate.stages.gaps import run_gap_audit
from auditor.evaluate.stages.mechanical import run_mechanical
from auditor.evaluate.stages.panel import Panel
from auditor.evaluate.stages.record import Evaluation
from auditor.evaluate.stages.specification import Specification


def run_stages(
    artifact: Artifact, specification: Specification | None, panel: Panel, *, last: int, forced: bool
) -> Evaluation:
    evaluation = Evaluation()
    if not evaluation.passes(run_mechanical(artifact)):
        return evaluation
    if last == 1 or specification is None:
        return _stopped(evaluation, 1, clean=True)
    acceptance = run_acceptance(artifact, specification, panel)
    if not evaluation.passes(acceptance):
        return evaluation
    if triggers := consensus_triggers(acceptance, specification, panel.assessment, forced=forced):
        if last == 2:
            return _stopped(evaluation, last, clean=acceptance.figures["score"] >= PASSING_SCORE)
        evaluation.passes(run_consensus(panel, acceptance, triggers))
    return evaluation


def _stopped(evaluation: Evaluation, stage: int, *, clean: bool) -> Evaluation:
    evaluation.decision, evaluation.clean_so_far = "PENDING", clean
    evaluation.recommendations.append(f"Stopped after stage {stage}, as asked; run without --stage for a decision.")
    return evaluation


def close(
    evaluation: Evaluation, artifact: Artifact, specification_text: str, panel: Panel, *, gap_audit: bool
) -> None:
    if evaluation.decision == "APPROVED" and gap_audit:
        evaluation.passes(run_gap_audit(artifact, specification_text, panel))
    elif evaluation.decision == "APPROVED":
        evaluation.recommendations.append("The gap audit is outstanding; run with --gap-audit before closing the work.")
    evaluation.recommendations += panel.faults
