"""Merges the results that audit, verdict, evaluate or other tools saved for one phase into one decision.

Exits 0 for pass or warn; 1 for iterate, clarify or gather_evidence; 2 for block or bad input.
"""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from auditor.cli import options
from auditor.evaluate.compose.composition import compose
from auditor.evaluate.compose.inputs import (
    PROJECT_SCHEMA,
    RESULTS_FOLDER,
    Inputs,
    classify,
    confined,
    is_composed,
    list_results,
)
from auditor.evaluate.compose.schema import schema_checker
from auditor.evaluate.compose.summary import render_summary
from auditor.evaluate.results import check_phase, result_output
from auditor.model.errors import InputError
from auditor.parse.configuration import repository_root
from auditor.report.console import line, show
from auditor.system.outputs import check_outputs, write_outputs

EXAMPLES = (
    "auditor compose --phase after_implement",
    "auditor compose --phase after_plan --strategy majority --json a.json b.json",
)

_EXIT_CODES = {"pass": 0, "warn": 0, "block": 2}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="result files, in place of a folder")
    parser.add_argument("--phase", required=True, metavar="P", help="such as after_implement")
    parser.add_argument("--results-dir", "--result-dir", metavar="DIR", help=f"default: {RESULTS_FOLDER}")
    parser.add_argument(
        "--strategy",
        choices=["strict", "majority", "optimistic"],
        default="strict",
        help="let the worst (default), the most frequent or the best outcome decide",
    )
    parser.add_argument("--output", metavar="FILE", help="default: composed-<phase>-<time>.json in the results folder")
    parser.add_argument(
        "--json", dest="prints", action="store_true", help="print the result instead of saving and summarising it"
    )
    options.add_root(parser)
    options.add_force(parser)


def run(args: Namespace) -> int:
    check_phase(args.phase)
    if args.files and args.results_dir:
        raise InputError("give result files or --results-dir, not both")
    root = options.root_of(args)
    repository_root(root)
    folder = confined(root, args.results_dir or os.path.normpath(os.path.join(root, RESULTS_FOLDER)))
    paths = [confined(root, path) for path in args.files or list_results(folder, args.phase) if not is_composed(path)]
    for path in paths:
        if not os.path.lexists(path):
            raise InputError(f"{path}: no such file")
    schema = os.path.join(root, PROJECT_SCHEMA)
    inputs = classify(paths, args.phase, schema_checker(confined(root, schema) if os.path.lexists(schema) else None))
    composed = compose(inputs, args.phase, args.strategy)
    [(default, text)] = result_output(folder, composed).items()
    targets = {args.output or ("-" if args.prints else default): text} | ({"-": text} if args.prints else {})
    outputs = [path if path == "-" else confined(root, path) for path in targets]
    check_outputs(outputs, force=args.force, inputs=paths, new_folders=True)
    write_outputs(targets)
    show([line(f"auditor: {warning}") for warning in _warnings(args, inputs, composed["outcome"])], sys.stderr)
    if "-" not in targets:
        show(render_summary(composed, args.output or default), sys.stdout)
    return _EXIT_CODES.get(composed["outcome"], 1)


def _warnings(args: Namespace, inputs: Inputs, outcome: str) -> Iterator[str]:
    for name, reason in inputs.invalid:
        yield f"{name}: {reason}"
    for path in filter(is_composed, args.files):
        yield f"{path}: not read, as a composed result is never an input"
    for name, why in inputs.stale.items():
        yield f"{name}: is stale, as {why}; repeat that run"
    for name in inputs.outlasting:
        yield f"{name}: still counts, as no later run covered as much; repeat that run, or delete the file"
    if not inputs.results:
        yield f"no valid result for {args.phase}, which blocks"
    elif inputs.invalid and outcome != "block":
        yield f"warning: the invalid {', '.join(name for name, _ in inputs.invalid)} was outvoted"
