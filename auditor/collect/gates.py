"""Runs the configured gates, each announced first."""

import shlex
import sys

from auditor.model.config import Gate
from auditor.model.tables.gates import GateRun
from auditor.parse.text import visible


def run_gates(root: str, gates: list[Gate], anchor: str) -> list[GateRun]:
    runs = []
    for gate in gates:
        from auditor.system.process import run_command

        print(visible(f"auditor: running gate {gate.name}: {shlex.join(gate.run)}"), file=sys.stderr, flush=True)
        outcome = run_command(gate.run, root, gate.timeout)
        # What a passing gate prints, its timings above all, would make equal audits differ.
        tail = "" if outcome.exit_code == 0 else outcome.tail
        runs.append(
            GateRun(
                path=anchor, name=gate.name, run=gate.run, exit_code=outcome.exit_code, outcome=outcome.words, tail=tail
            )
        )
    return runs
