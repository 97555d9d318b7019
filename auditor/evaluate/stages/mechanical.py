"""Stage 1: checks that need no judgement."""

import os
import re
import shlex
import tempfile

from auditor.evaluate.stages.artifact import Artifact
from auditor.evaluate.stages.builtin_checks import markdown_checks, schema_checks, syntax_checks
from auditor.evaluate.stages.record import Item, Stage
from auditor.evaluate.stages.skill_audit import skill_checks
from auditor.evaluate.stages.toolchains import CONFIGURATION, Command, Mechanical, stage_commands
from auditor.parse.text import shorten
from auditor.system.process import Outcome, announce, run_command

_TOTAL = re.compile(r"^TOTAL(?:\s+\d+){2,4}\s+(\d+(?:\.\d+)?)%", re.MULTILINE)
_STATED = re.compile(r"\bcoverage:\s*(\d+(?:\.\d+)?)%", re.IGNORECASE)
_TOOL_ABSENT = re.compile(r"unrecognized arguments: --cov|no such (?:sub)?command|'cargo-clippy' is not installed")
_CARGO_COUNT = re.compile(r"^running (\d+) tests?$", re.MULTILINE)


def run_mechanical(artifact: Artifact) -> Stage:
    commands = stage_commands(artifact)
    items = [*syntax_checks(artifact), *schema_checks(artifact)]
    detecting = bool(artifact.file) or not artifact.has(CONFIGURATION)
    if detecting:
        items += markdown_checks(artifact)
    if detecting or artifact.repository:
        items += skill_checks(artifact)
    with tempfile.TemporaryDirectory() as scratch:
        items += [_run(artifact, command, scratch) for command in commands]
    stage = Stage("mechanical", "Stage 1: Mechanical", items)
    stage.recommendations = [f"Mend {item.name}: {item.detail}" for item in items if item.mark == "FAIL"]
    if all(item.mark == "SKIP" for item in items):
        stage.recommendations.append(f"No check could run, which is no pass. Name one in {CONFIGURATION}.")
    stage.ends = "NEEDS WORK" if stage.recommendations else None
    return stage


def _run(artifact: Artifact, command: Command, scratch: str) -> Item:
    settings, detected = command.settings or Mechanical(), command.settings is None
    shown = shorten(shlex.join([os.path.basename(command.words[0]), *command.words[1:]]), 100)
    if command.obstacle:
        return Item("SKIP" if detected else "FAIL", command.step, f"{shown}: {command.obstacle}")
    announce(f"running {command.step}: {shown}")
    environment = {}
    if detected:
        importable = [artifact.root, os.path.join(artifact.root, "src"), os.environ.get("PYTHONPATH", "")]
        environment["COVERAGE_FILE"] = os.path.join(scratch, "coverage")
        if shown.startswith("pytest"):
            environment["PYTHONPATH"] = os.pathsep.join(filter(None, importable))
    outcome = run_command(command.words, command.folder or artifact.root, settings.timeout, environment=environment)
    if detected and (why := _why_skipped(shown, outcome)):
        return Item("SKIP", command.step, f"{shown}: {why}")
    if outcome.exit_code != 0:
        return Item("FAIL", command.step, f"{shown} {outcome.words}", outcome.tail)
    return _coverage(shown, outcome, settings) if command.step == "coverage" else Item("PASS", command.step, shown)


def _coverage(shown: str, outcome: Outcome, settings: Mechanical) -> Item:
    # Go gives a figure for each package and no total.
    figures = [float(each) for each in _TOTAL.findall(outcome.output)[-1:] or _STATED.findall(outcome.output)]
    if not figures:
        return Item("PASS", "coverage", f"{shown} printed no figure, so the threshold was not applied")
    percent, wanted = sum(figures) / len(figures), round(100 * settings.coverage_threshold, 6)
    return Item("PASS" if percent >= wanted else "FAIL", "coverage", f"{percent:g}%, where {wanted:g}% is needed")


def _why_skipped(shown: str, outcome: Outcome) -> str:
    if outcome.exit_code == 127 or (outcome.exit_code and _TOOL_ABSENT.search(outcome.output)):
        return "its tool is not installed"
    if shown.startswith("pytest") and outcome.exit_code == 5:
        return "no tests to run"
    counts = _CARGO_COUNT.findall(outcome.output) if shown.startswith("cargo") and not outcome.exit_code else []
    return "no tests to run" if set(counts) == {"0"} else ""
