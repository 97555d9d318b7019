"""Runs the configured gates, each announced first, if the user consents."""

import shlex

from auditor.model.config import Gate
from auditor.model.tables.gates import WITHHELD, GateRun


def run_gate(root: str, gate: Gate, anchor: str, *, consent: bool) -> GateRun:
    if not consent:
        return GateRun(path=anchor, name=gate.name, run=gate.run, exit_code=None, outcome=WITHHELD)
    from auditor.system.process import announce, run_command

    announce(f"running gate {gate.name}: {shlex.join(gate.run)}")
    outcome = run_command(gate.run, root, gate.timeout)
    # What a passing gate prints, its timings above all, would make equal audits differ.
    code, tail = outcome.exit_code, "" if outcome.exit_code == 0 else outcome.tail
    return GateRun(path=anchor, name=gate.name, run=gate.run, exit_code=code, outcome=outcome.words, tail=tail)
