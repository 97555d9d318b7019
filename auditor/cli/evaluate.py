"""Judges work against a specification: mechanical checks, acceptance criteria and, when triggered, consensus.

It runs the artifact's own commands. It holds no model: a missing score or vote ends PENDING, with a form to fill in.
Exits 0 when approved, or clean up to --stage; 1 otherwise; 2 for bad input.
"""

import os
import shlex
import sys
import uuid
from argparse import ArgumentParser, Namespace

from auditor.cli import options
from auditor.evaluate.coverage import Coverage
from auditor.evaluate.results import distinct_name, result_output, way_to
from auditor.evaluate.stages.artifact import Artifact
from auditor.evaluate.stages.panel import Panel, Reviewer
from auditor.evaluate.stages.quality import run_quality
from auditor.evaluate.stages.record import Evaluation
from auditor.evaluate.stages.sequence import close, run_stages
from auditor.evaluate.stages.specification import Specification, load_specification
from auditor.evaluate.stages.toolchains import CONFIGURATION
from auditor.evaluate.stages.writing import evaluation_result, render_evaluation, saved_evaluation, saved_rounds
from auditor.model.errors import InputError
from auditor.report.console import show
from auditor.system.outputs import write_outputs
from auditor.system.snapshot import Snapshot, take_snapshot

EXAMPLES = (
    "auditor evaluate --seed seed.yaml --artifact . --stage 1",
    "auditor evaluate --seed seed.yaml --artifact . --assessment form.yaml --gap-audit",
    "auditor evaluate --qa --artifact docs --reviewer 'my-agent --stdin'",
)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("-s", "--seed", metavar="SPEC", help="the specification; not needed with --qa or --stage 1")
    parser.add_argument("-a", "--artifact", required=True, metavar="PATH", help="the work: a folder, or one file")
    parser.add_argument("--stage", type=int, choices=[1, 2, 3], default=3, help="stop after this stage")
    parser.add_argument("--force-consensus", action="store_true", help="run stage 3 even if nothing triggers it")
    parser.add_argument("--assessment", metavar="FILE", help="the filled-in form")
    parser.add_argument("--reviewer", metavar="CMD", help="a command that reads a brief and prints the form")
    parser.add_argument(
        "--reviewer-timeout", type=options.positive, default=600, metavar="SECONDS", help="default: 600"
    )
    parser.add_argument(
        "--gap-audit",
        action="store_true",
        help="after approval, check that the work is connected; `auditor compose` asks for this",
    )
    parser.add_argument("--qa", action="store_true", help="score five dimensions instead of running the stages")
    parser.add_argument(
        "--max-iterations",
        type=options.positive,
        default=5,
        metavar="N",
        help="rounds of --qa before it tells you to ask a person",
    )
    parser.add_argument("-o", "--output", metavar="DIR", help="default: evaluations/ in the artifact")
    options.add_result(parser)


def run(args: Namespace) -> int:
    options.check_result(args)
    if not os.path.isdir(args.artifact) and not os.path.isfile(args.artifact):
        raise InputError(f"--artifact {args.artifact}: no such folder or file")
    if not args.seed and not args.qa and args.stage != 1:
        raise InputError("--seed is needed, unless with --qa or --stage 1")
    home = args.artifact if os.path.isdir(args.artifact) else os.path.dirname(args.artifact)
    folder = args.output or os.path.normpath(os.path.join(home, "evaluations"))
    reviewer = None if args.reviewer is None else Reviewer(_command(args.reviewer), args.reviewer_timeout)
    specification = load_specification(args.seed) if args.seed else None
    artifact = Artifact(args.artifact, [path for path in (args.seed, args.assessment) if path])
    panel = Panel(artifact, specification, args.assessment, reviewer)
    if args.qa:
        evaluation = Evaluation()
        evaluation.passes(run_quality(panel, saved_rounds(folder), args.max_iterations))
    else:
        evaluation = run_stages(artifact, specification, panel, last=args.stage, forced=args.force_consensus)
    close(evaluation, artifact, specification.text if specification else "", panel, gap_audit=args.gap_audit)
    key = str(uuid.uuid4())
    saved = os.path.join(folder, f"eval-{key}.yaml")
    outputs = _questions(evaluation, panel, folder, key)
    outputs[saved] = saved_evaluation(
        evaluation, f"eval-{key}", specification.id if specification else None, panel.form
    )
    if args.result_dir:
        name, coverage = _result_name(args, specification, args.result_dir), _coverage(args, args.result_dir)
        judged = _judged(args, artifact, specification).seen_from(args.result_dir)
        outputs |= result_output(args.result_dir, evaluation_result(evaluation, name, args.phase, coverage, judged))
    write_outputs(outputs)
    show(render_evaluation(evaluation, saved), sys.stdout)
    return 0 if evaluation.decision == "APPROVED" or evaluation.clean_so_far else 1


def _questions(evaluation: Evaluation, panel: Panel, folder: str, key: str) -> dict[str, str | bytes]:
    if evaluation.decision != "PENDING" or not panel.unanswered:
        return {}
    # Not named like an evaluation, so that a search for eval-*.yaml finds only those.
    brief, form = os.path.join(folder, f"brief-{key}.md"), os.path.join(folder, f"form-{key}.yaml")
    evaluation.recommendations.insert(0, f"The assessment lacks: {', '.join(panel.missing_fields())}.")
    evaluation.recommendations.append(f"Read {brief}, fill in the form, and run again with --assessment {form}")
    return {brief: panel.brief(panel.unanswered), form: panel.form_to_fill()}


def _result_name(args: Namespace, specification: Specification | None, folder: str) -> str:
    if args.qa or not (specification and args.seed):
        return distinct_name("qa" if args.qa else "mechanical", args.artifact, folder)
    return specification.id if specification.has_id else distinct_name(specification.id, args.seed, folder)


def _coverage(args: Namespace, folder: str) -> Coverage:
    checks = [f"stage {number}" for number in range(1, args.stage + 1)]
    checks += ["forced consensus"] * args.force_consensus + ["gap audit"] * args.gap_audit
    return Coverage(of=way_to(args.artifact, folder), checks=checks)


def _judged(args: Namespace, artifact: Artifact, specification: Specification | None) -> Snapshot:
    expected = [path for criterion in (specification.criteria if specification else ()) for path in criterion.artifacts]
    globs, paths = ([], [artifact.file]) if artifact.file else (["**"], [CONFIGURATION])
    return take_snapshot(artifact.root, globs, paths + expected, inputs=filter(None, [args.seed, args.assessment]))


def _command(reviewer: str) -> list[str]:
    try:
        # On Windows a backslash is a part of a path.
        words = shlex.split(reviewer.replace("\\", "\\\\") if os.name == "nt" else reviewer)
    except ValueError as error:
        raise InputError(f"--reviewer: {error}") from error
    if not words:
        raise InputError("--reviewer is empty; give a command")
    # It runs in the artifact, but was typed here.
    return [
        os.path.abspath(word) if os.path.isfile(word) and ("." in word or os.sep in word) else word for word in words
    ]
