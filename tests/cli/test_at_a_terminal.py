"""Every command, with a pseudo-terminal as its input and both of its outputs, works and speaks to a person."""

import os
import re
import select

import pytest

from auditor.cli.main import COMMANDS

pty = pytest.importorskip("pty")

RESULTS = "--results-dir results --phase after_plan"
# Each command's arguments, and words that it has to show.
RUNS = {
    "check": ("skills/changelog", "FAIL"),
    "explain": ("L-09", "L-09"),
    "hosts": ("", "claude"),
    "cost": ("", "characters"),
    "lsp": ("", ""),
    "init": ("skills", "auditor.toml"),
    "audit": ("--no-gates", "FAIL"),
    "rules": ("", "L-09"),
    "reproduce": ("L-11 skills/pdf-forms/SKILL.md", "BUTTONS.md"),
    "diff": ("HEAD~1 --no-gates", "PASS"),
    "baseline": ("update", "baseline.json"),
    "history": ("", "Commit"),
    "installed": ("--home . --hosts claude", "claude"),
    "powers": ("", "group.py"),
    "collect": ("--no-gates", '"schema_version"'),
    "judge": ("--facts OUT/facts.json", "FAIL"),
    "compose": (RESULTS, "Outcome: +pass"),
    "verdict": ("release/NOTES_EVAL_CRITERIA_v1.md --artifacts-root .", "OVERALL: PASS"),
    "evaluate": ("--stage 1 --artifact release", "Stage 1: Mechanical: passed"),
}
BEFORE = {
    "judge": "collect --no-gates --out OUT/facts.json",
    "compose": f"verdict {RUNS['verdict'][0]} {RESULTS}",
}
END_OF_INPUT = b"\x04"


def words(sample, command):
    return [word.replace("OUT", str(sample.out)) for word in command.split()]


def at_a_terminal(sample, command):
    """The exit code, and what the screen shows without its colours."""
    ours, theirs = pty.openpty()
    environment = sample.environment({"TERM": "xterm-256color", "COLUMNS": "200"})
    shown = b""
    with sample.start(*words(sample, command), stdin=theirs, stdout=theirs, stderr=theirs, env=environment) as process:
        os.write(ours, END_OF_INPUT)
        while process.poll() is None or select.select([ours], [], [], 0)[0]:
            shown += os.read(ours, 65536) if select.select([ours], [], [], 0.05)[0] else b""
    os.close(ours)
    os.close(theirs)
    return process.returncode, re.sub(r"\x1b\[[0-9;?]*[a-zA-Z]|\x1b\]8;.*?\x1b\\|\r", "", shown.decode())


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_at_a_terminal(sample, name):
    arguments, said = RUNS[name]
    if name in BEFORE:
        sample.run(*words(sample, BEFORE[name]))
    exit_code, shown = at_a_terminal(sample, f"{name} {arguments}")
    assert exit_code == int(said == "FAIL"), shown
    assert re.search(said, shown), shown
    assert ('"schema_version"' in shown) == (name == "collect")


@pytest.mark.parametrize(("flag", "saved"), [("", 1), ("--json", 0)])
def test_compose_saves_its_decision_unless_it_prints_it(sample, flag, saved):
    sample.run(*words(sample, BEFORE["compose"]))
    shown = at_a_terminal(sample, f"compose {RESULTS} {flag}")[1]
    assert (len(list(sample.root.glob("results/composed-*"))), "Written to" in shown) == (saved, bool(saved))
