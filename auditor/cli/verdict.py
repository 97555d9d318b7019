"""Turns a checklist manifest into a verdict file. Exits 0 for PASS, 1 for FAIL and 2 for an error."""

import os
import re
import sys
from argparse import ArgumentParser, Namespace
from typing import NamedTuple

from auditor.cli import options
from auditor.evaluate.checklist.manifest import read_manifest
from auditor.evaluate.checklist.rerun import Artifacts
from auditor.evaluate.checklist.search import Searcher
from auditor.evaluate.checklist.verdict import Verdict, decide, defused, render_verdict, verdict_result
from auditor.evaluate.results import Destination, distinct_name, result_output
from auditor.model.errors import InputError
from auditor.parse.text import read_input
from auditor.report.console import Line, Piece, line, show
from auditor.system.outputs import check_outputs, write_outputs

EXAMPLES = (
    "auditor verdict work/DEMO_EVAL_CRITERIA_v1.md",
    "auditor verdict checklist.md --artifacts-root build --strict",
)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("manifest", metavar="MANIFEST", help="<task>_EVAL_CRITERIA_v1.md")
    parser.add_argument(
        "--artifacts-root", metavar="DIR", help="where rows are re-run (default: the manifest's folder)"
    )
    parser.add_argument("--mode", choices=["verify", "trust"], default="verify", help="whether to re-run ticked rows")
    parser.add_argument("--output", metavar="FILE", help="default: <task>_EVAL_VERDICT_v1.md beside the manifest")
    parser.add_argument("--strict", action="store_true", help="also fail trusted rows, and unticked rows with a note")
    options.add_force(parser)
    options.add_result(parser)


class _Request(NamedTuple):
    manifest: str
    artifacts: str
    mode: str
    strict: bool
    output: str | None
    force: bool
    result: Destination | None


def run(args: Namespace) -> int:
    options.check_result(args)
    artifacts = args.artifacts_root or os.path.dirname(args.manifest) or "."
    result = Destination(args.result_dir, args.phase) if args.result_dir else None
    return _judge(_Request(args.manifest, artifacts, args.mode, args.strict, args.output, args.force, result))


def _judge(request: _Request) -> int:
    manifest = read_manifest(read_input(request.manifest))
    if not manifest.rows and not manifest.gate_faults:
        raise InputError(f"{request.manifest}: manifest had zero C-NNN rows; a row starts `- [ ] C-ID | ` in column 0")
    folder, file = os.path.split(request.manifest)
    task = re.sub(r"(?:_EVAL_CRITERIA(?:_v\d+)?)?(?:\.\w+)?$", "", file, flags=re.IGNORECASE)
    name = f"{task}_EVAL_VERDICT_v1.md"
    output = request.output or os.path.join(folder, name)
    check_outputs([output], force=request.force, inputs=[request.manifest], new_folders=True)
    mode = _possible_mode(request)
    with Searcher() as searcher:
        own_files = {os.path.realpath(path) for path in (request.manifest, output, os.path.join(folder, name))}
        artifacts = Artifacts(request.artifacts, searcher, own_files, manifest.log) if mode == "verify" else None
        verdict = decide(manifest, artifacts, strict=request.strict)
    outputs: dict[str, str | bytes] = {output: render_verdict(verdict, name, request.manifest, mode)}
    if to := request.result:
        checklist = distinct_name(task, request.manifest, to.folder)
        result = verdict_result(verdict, checklist, to.phase, rerun=mode == "verify", strict=request.strict)
        outputs |= result_output(to.folder, result)
    write_outputs(outputs)
    show(_summary(verdict, mode, output), sys.stderr if output == "-" else sys.stdout)
    return int(bool(verdict.failing))


def _possible_mode(request: _Request) -> str:
    root = request.artifacts
    if request.mode == "verify" and not (os.path.isdir(root) and os.access(root, os.R_OK | os.X_OK)):
        return f"trust (fell back from verify: the artifacts at {root} are unreadable)"
    return request.mode


def _summary(verdict: Verdict, mode: str, output: str) -> list[Line]:
    overall = Piece(f"OVERALL: {verdict.overall}", "bold red" if verdict.failing else "bold green")
    return [
        line(overall, f" -- {defused(verdict.basis)}"),
        *(line(f"{row.id}: {row.mark} -- {defused(row.why)}", indent=2) for row in verdict.failing[1:10]),
        line(f"{', '.join(f'{count} {mark}' for mark, count in verdict.counts.items())}; mode: {mode}"),
        line(f"Written to {output}", overflow="keep"),
    ]
