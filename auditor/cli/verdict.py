"""Verifies a checklist's ticked rows against the files. Exits 0 for PASS, 1 for FAIL and 2 for bad input."""

import os
import re
import sys
from argparse import ArgumentParser, Namespace

from auditor.cli import options
from auditor.evaluate.checklist.artifacts import Artifacts
from auditor.evaluate.checklist.manifest import read_manifest
from auditor.evaluate.checklist.rerun import Rerunner
from auditor.evaluate.checklist.search import Searcher
from auditor.evaluate.checklist.verdict import Verdict, decide, defused, render_verdict, verdict_result
from auditor.evaluate.results import distinct_name, result_output
from auditor.model.errors import InputError
from auditor.parse.text import read_input
from auditor.report.console import Line, Piece, line, show
from auditor.system.outputs import check_outputs, write_outputs
from auditor.system.snapshot import Snapshot, take_snapshot

EXAMPLES = (
    "auditor verdict work/DEMO_EVAL_CRITERIA_v1.md",
    "auditor verdict checklist.md --artifacts-root build --strict",
)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("manifest", metavar="CHECKLIST", help="a Markdown file, such as <task>_EVAL_CRITERIA_v1.md")
    parser.add_argument(
        "--artifacts-root", metavar="DIR", help="where the rows' paths start (default: the checklist's folder)"
    )
    parser.add_argument("--mode", choices=["verify", "trust"], default="verify", help="whether to re-run ticked rows")
    parser.add_argument("--output", metavar="FILE", help="default: <task>_EVAL_VERDICT_v1.md beside the checklist")
    parser.add_argument("--strict", action="store_true", help="also fail trusted rows, and unticked rows with a note")
    options.add_force(parser)
    options.add_result(parser)


def run(args: Namespace) -> int:
    options.check_result(args)
    manifest = read_manifest(read_input(args.manifest))
    if not manifest.rows and not manifest.gate_faults:
        raise InputError(f"{args.manifest}: manifest had zero C-NNN rows; a row starts `- [ ] C-ID | ` in column 0")
    folder, file = os.path.split(args.manifest)
    task = re.sub(r"(?:_EVAL_CRITERIA(?:_v\d+)?)?(?:\.\w+)?$", "", file, flags=re.IGNORECASE)
    name = f"{task}_EVAL_VERDICT_v1.md"
    output = args.output or os.path.join(folder, name)
    check_outputs([output], force=args.force, inputs=[args.manifest], new_folders=True)
    root, mode = args.artifacts_root or folder or ".", args.mode
    if mode == "verify" and not (os.path.isdir(root) and os.access(root, os.R_OK | os.X_OK)):
        mode = f"trust (fell back from verify: the artifacts at {root} are unreadable)"
    with Searcher() as searcher:
        own_files = {os.path.realpath(path) for path in (args.manifest, output, os.path.join(folder, name))}
        artifacts = Artifacts(root, own_files) if mode == "verify" else None
        rerunner = Rerunner(artifacts, searcher, manifest.log) if artifacts else None
        verdict = decide(manifest, rerunner, strict=args.strict)
    outputs: dict[str, str | bytes] = {output: render_verdict(verdict, name, args.manifest, mode)}
    if args.result_dir:
        checklist = distinct_name(task, args.manifest, args.result_dir)
        judged = _judged(args.manifest, artifacts).seen_from(args.result_dir)
        result = verdict_result(verdict, checklist, args.phase, judged, rerun=mode == "verify", strict=args.strict)
        outputs |= result_output(args.result_dir, result)
    write_outputs(outputs)
    show(_summary(verdict, mode, output), sys.stderr if output == "-" else sys.stdout)
    return int(bool(verdict.failing))


def _judged(manifest: str, artifacts: Artifacts | None) -> Snapshot:
    if not artifacts:
        return take_snapshot(os.path.dirname(manifest), globs=[], inputs=[manifest])
    globs, paths = artifacts.globs_read, artifacts.paths_read
    return take_snapshot(artifacts.root, globs, paths, inputs=[manifest], ignored_too=True)


def _summary(verdict: Verdict, mode: str, output: str) -> list[Line]:
    overall = Piece(f"OVERALL: {verdict.overall}", "bold red" if verdict.failing else "bold green")
    return [
        line(overall, f" -- {defused(verdict.basis)}"),
        *(line(f"{row.id}: {row.mark} -- {defused(row.why)}", indent=2) for row in verdict.failing[1:10]),
        *([line(f"On trust: {', '.join(verdict.trusted)}")] if verdict.failing and verdict.trusted else []),
        line(f"{', '.join(f'{count} {mark}' for mark, count in verdict.counts.items())}; mode: {mode}"),
        line(f"Written to {output}", overflow="keep"),
    ]
