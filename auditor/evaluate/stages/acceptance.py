"""Stage 2: each acceptance criterion, MET or NOT MET with evidence, and the score."""

import shutil
from typing import Any

from msgspec.structs import asdict, astuple

from auditor.evaluate.stages.artifact import Artifact
from auditor.evaluate.stages.assessment import Assessment, CriterionVerdict, Declared, Drift
from auditor.evaluate.stages.panel import Panel, Question
from auditor.evaluate.stages.record import Item, Stage
from auditor.evaluate.stages.specification import Criterion, Specification
from auditor.model import limits
from auditor.parse.patterns import Patterns
from auditor.system.process import announce, run_command
from auditor.system.tree import Tree

PASSING_SCORE = 0.8
_LOWEST_SCORE = 0.7
_TOLERANCE = 0.3
# The seed format takes a specification as ready to build from only up to this score.
_MOST_AMBIGUITY = 0.2
_GAMED = 0.7
_TIMEOUT = 600
_TITLE = "Stage 2: Acceptance criteria"
_TASK = """Judge each criterion in the form `MET` or `NOT MET`. `MET` counts only with an anchor to where it is met,
such as `"[REPO:src/main.py:12]"`; an anchor that does not exist voids the assessment.

Every figure is from 0 to 1. For the principles and `goal_alignment`, 1 is best. For `uncertainty`, `drift`
(from the goal, the constraints and the ontology) and `reward_hacking_risk` (work that games its checks), 0 is best.
`declared` and `reward_hacking_risk` may stay blank."""


def run_acceptance(artifact: Artifact, specification: Specification, panel: Panel) -> Stage:
    criteria = specification.criteria
    ran = {criterion.id: _verify(artifact, criterion) for criterion in criteria if criterion.runs}
    needed = any(each.is_assessed for each in criteria) or set(_figures(specification, panel.assessment)) != {None}
    # Nobody's time is asked for once a command has already failed the work.
    if needed and all(item.mark == "MET" for item in ran.values()):
        panel.settle(Question("assessor", _TASK, _blank(specification), _needed_fields(specification)))
    given = panel.assessment
    items = [_item(each, ran.get(each.id), given.criteria.get(each.id)) for each in criteria]
    compliance = round(sum(item.mark == "MET" for item in items) / len(items), 6)
    figures: dict[str, float | None] = {"score": None if needed else compliance, "drift": None}
    if None not in _figures(specification, given) and all(item.mark != "OPEN" for item in items):
        figures = _scores(specification, given)
    return _concluded(Stage("semantic", _TITLE, items, figures={"ac_compliance": compliance, **figures}), given)


def _figures(specification: Specification, given: Assessment) -> list[float | None]:
    principles = [given.principles.get(principle.name) for principle in specification.principles]
    return [given.goal_alignment, given.uncertainty, *astuple(given.drift), *principles]


def _needed_fields(specification: Specification) -> list[tuple[str, ...]]:
    return [
        *(("criteria", each.id, "verdict") for each in specification.criteria if each.is_assessed),
        *(("principles", principle.name) for principle in specification.principles),
        ("goal_alignment",),
        ("uncertainty",),
        *(("drift", kind) for kind in Drift.__struct_fields__),
    ]


def _blank(specification: Specification) -> dict[str, Any]:
    return {
        "criteria": {each.id: asdict(CriterionVerdict()) for each in specification.criteria if each.is_assessed},
        "principles": {principle.name: None for principle in specification.principles},
        **dict.fromkeys(["goal_alignment", "uncertainty", "reward_hacking_risk"]),
        "drift": asdict(Drift()),
        "declared": asdict(Declared()),
    }


def _item(criterion: Criterion, ran: Item | None, said: CriterionVerdict | None) -> Item:
    if ran is None or (ran.mark == "MET" and criterion.is_assessed):
        item, notes = _assessed(criterion, said), [ran.detail] if ran else []
    else:
        item, notes = ran, []
        if said and said.verdict not in (None, item.mark):
            notes.append(f"the assessment's {said.verdict} does not count, as the criterion is settled by running it")
    return item._replace(detail="; ".join([item.detail, *notes, *criterion.set_aside]))


def _concluded(stage: Stage, given: Assessment) -> Stage:
    score = stage.figures["score"]
    stage.recommendations = [f"Meet {item.name} ({item.detail})" for item in stage.items if item.mark == "NOT MET"]
    if score is not None and score < _LOWEST_SCORE and not stage.recommendations:
        stage.recommendations.append(f"Raise the score from {score:g} to {PASSING_SCORE:g}.")
    stage.ends = "NEEDS WORK" if stage.recommendations else "PENDING" if score is None else None
    if (given.reward_hacking_risk or 0) >= _GAMED:
        stage.ends = "REJECTED"
        stage.recommendations.append("The assessment finds that the work games its checks; meet the goal itself.")
    return stage


def _scores(specification: Specification, given: Assessment) -> dict[str, float | None]:
    total = sum(principle.weight for principle in specification.principles)
    weighted = sum(each.weight * (given.principles[each.name] or 0) for each in specification.principles)
    goal, constraint, ontology = astuple(given.drift)
    # Rounded, so that 0.3 by arithmetic is not above 0.3.
    return {
        "score": round(weighted / total, 6) if total else given.goal_alignment,
        "drift": round(0.5 * goal + 0.3 * constraint + 0.2 * ontology, 6),
        "goal_alignment": given.goal_alignment,
        "uncertainty": given.uncertainty,
    }


def consensus_triggers(stage: Stage, specification: Specification, given: Assessment, *, forced: bool) -> list[str]:
    figures = stage.figures
    triggers = [
        f"{name} {figures[name]:g} is above {_TOLERANCE}"
        for name in ("drift", "uncertainty")
        if (figures.get(name) or 0) > _TOLERANCE
    ]
    triggers += [f"score {figures['score']:g} is below {PASSING_SCORE}"] if figures["score"] < PASSING_SCORE else []
    if specification.ambiguity > _MOST_AMBIGUITY:
        triggers.append(f"the specification's ambiguity_score {specification.ambiguity:g} is above {_MOST_AMBIGUITY}")
    triggers += [name.replace("_", " ") for name, declared in asdict(given.declared).items() if declared]
    return triggers + ["--force-consensus"] * forced


def _assessed(criterion: Criterion, given: CriterionVerdict | None) -> Item:
    name = f"{criterion.id}: {criterion.text}"
    if given is None or given.verdict is None:
        return Item("OPEN", name, "needs an assessment" + "".join(f", of '{each}' too" for each in criterion.described))
    if given.verdict == "MET" and not given.anchors:
        return Item("NOT MET", name, "said to be met, but with no anchor, which does not count")
    return Item(given.verdict, name, " ".join([given.reason or "", *given.anchors]).strip() or "by the assessment")


def _verify(artifact: Artifact, criterion: Criterion) -> Item:
    name = f"{criterion.id}: {criterion.text}"
    now = Tree(artifact.root, Patterns(["*"]))  # lists only what it is asked about; stage 1 may have built things
    if missing := [path for path in criterion.artifacts if not now.locate(path).exists]:
        return Item("NOT MET", name, f"missing: {', '.join(missing)}")
    evidence = [f"found {', '.join(criterion.artifacts)}"] if criterion.artifacts else []
    if criterion.command:
        announce(f"verifying {criterion.id}: {criterion.command}")
        before = artifact.snapshot()
        shell = shutil.which("bash") or "sh"
        outcome = run_command([shell, "-c", criterion.command], artifact.root, _TIMEOUT, keep=limits.FILE_BYTES)
        evidence.append(f"`{criterion.command}` {outcome.words}")
        changed = sorted({path for path, _ in before.items() ^ artifact.snapshot().items()})
        if outcome.exit_code != 0:
            return Item("NOT MET", name, evidence[-1], outcome.tail)
        if criterion.assertion not in outcome.output:
            return Item("NOT MET", name, f"{evidence[-1]}, but did not print {criterion.assertion!r}", outcome.tail)
        if changed:
            return Item("NOT MET", name, f"{evidence[-1]}, but changed {', '.join(changed[:5])}")
        evidence += [f"printed {criterion.assertion!r}"] if criterion.assertion else []
    return Item("MET", name, "; ".join(evidence))
