"""Judges work against a specification: mechanical checks, acceptance criteria and, when triggered, consensus.

It runs the artifact's own commands. It holds no model: a missing score or vote ends PENDING, with a form to fill in.
Exits 0 when approved, or clean up to --stage; 1 otherwise; 2 for an error.
"""

import os
import shlex
import sys
import uuid
from argparse import ArgumentParser, Namespace

from auditor.cli import options
from auditor.evaluate.results import distinct_name, result_output
from auditor.evaluate.stages.artifact import Artifact
from auditor.evaluate.stages.panel import Panel, Reviewer
from auditor.evaluate.stages.quality import run_quality
from auditor.evaluate.stages.record import Evaluation
from auditor.evaluate.stages.sequence import close, run_stages
from auditor.evaluate.stages.specification import load_specification
from auditor.evaluate.stages.writing import evaluation_result, render_evaluation, saved_evaluation, saved_rounds
from auditor.model.errors import InputError
from auditor.report.console import show
from auditor.system.outputs import write_outputs

EXAMPLES = (
    "auditor evaluate --seed seed.yaml --artifact . --stage 1",
    "auditor evaluate --seed seed.yaml --artifact . --assessment form.yaml --gap-audit",
    "auditor evaluate --qa --artifact docs --reviewer 'my-agent --stdin'",
)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("-s", "--seed", metavar="SPEC", help="the specification; not needed with --qa or --stage 1")
    parser.add_argument("-a", "--artifact", required=True, metavar="DIR", help="the work; commands run here")
    parser.add_argument("--stage", type=int, choices=[1, 2, 3], default=3, help="stop after this stage")
    parser.add_argument("--force-consensus", action="store_true", help="run stage 3 even if nothing triggers it")
    parser.add_argument("--assessment", metavar="FILE", help="the filled-in form")
    parser.add_argument("--reviewer", metavar="CMD", help="a command that reads a brief and prints the form")
    parser.add_argument(
        "--reviewer-timeout", type=options.positive, default=600, metavar="SECONDS", help="default: 600"
    )
    parser.add_argument("--gap-audit", action="store_true", help="after approval, look for gaps; needed to close work")
    parser.add_argument("--qa", action="store_true", help="score five dimensions instead of running the stages")
    parser.add_argument(
        "--max-iterations", type=options.positive, default=5, metavar="N", help="--qa rounds before escalating"
    )
    parser.add_argument("-o", "--output", metavar="DIR", help="default: evaluations/ in the artifact")
    options.add_result(parser)


def run(args: Namespace) -> int:
    options.check_result(args)
    if not os.path.isdir(args.artifact):
        raise InputError(f"--artifact {args.artifact}: not a folder")
    if not args.seed and not args.qa and args.stage != 1:
        raise InputError("--seed is needed, unless with --qa or --stage 1")
    specification = load_specification(args.seed) if args.seed else None
    artifact = Artifact(os.path.realpath(args.artifact), [path for path in (args.seed, args.assessment) if path])
    panel = Panel(artifact, specification, args.assessment, _reviewer(args))
    folder = args.output or os.path.normpath(os.path.join(args.artifact, "evaluations"))
    if args.qa:
        evaluation = Evaluation()
        evaluation.passes(run_quality(panel, saved_rounds(folder), args.max_iterations))
    else:
        evaluation = run_stages(artifact, specification, panel, last=args.stage, forced=args.force_consensus)
    close(evaluation, artifact, specification.text if specification else "", panel, gap_audit=args.gap_audit)
    id = f"eval-{uuid.uuid4()}"
    stem, outputs = os.path.join(folder, id), dict[str, str | bytes]()
    if evaluation.decision == "PENDING" and panel.unanswered:
        # Not named like an evaluation, so that a search for eval-*.yaml finds only those.
        brief, form = (
            os.path.join(folder, f"{kind}-{id[5:]}.{end}") for kind, end in (("brief", "md"), ("form", "yaml"))
        )
        outputs = {brief: panel.brief(panel.unanswered), form: panel.form_to_fill()}
        evaluation.recommendations.append(f"Read {brief}, fill in the form, and run again with --assessment {form}")
    outputs[f"{stem}.yaml"] = saved_evaluation(evaluation, id, specification.id if specification else None, panel.form)
    if args.result_dir:
        if specification and not args.qa:
            name = (
                specification.id
                if specification.has_id
                else distinct_name(specification.id, args.seed, args.result_dir)
            )
        else:
            name = distinct_name("qa" if args.qa else "mechanical", args.artifact, args.result_dir)
        outputs |= result_output(args.result_dir, evaluation_result(evaluation, name, args.phase))
    write_outputs(outputs)
    show(render_evaluation(evaluation, f"{stem}.yaml"), sys.stdout)
    return 0 if evaluation.decision == "APPROVED" or evaluation.clean_so_far else 1


def _reviewer(args: Namespace) -> Reviewer | None:
    if args.reviewer is None:
        return None
    try:
        words = shlex.split(args.reviewer, posix=os.name != "nt")
    except ValueError as error:
        raise InputError(f"--reviewer: {error}") from error
    if not words:
        raise InputError("--reviewer is empty; give a command")
    # It runs in the artifact, but was typed here.
    words = [
        os.path.abspath(word) if os.path.isfile(word) and ("." in word or os.sep in word) else word for word in words
    ]
    return Reviewer(words, args.reviewer_timeout)
