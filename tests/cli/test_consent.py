"""A repository's commands run, and are offered as evidence, only with the user's consent."""

import json
import os
import subprocess

import pytest
from repositories import AUDITOR, ENTRY, gate, states

import auditor

MARKING = gate("open('ran', 'w')")
NEED_CONSENT = ["audit", "audit --since HEAD", "audit --new-only", "collect", "diff", "reproduce C-09 auditor.toml"]
OWN_RULE = """
id = "L-99"
title = "Dead link"
level = "error"
each = "skills"
when = "skill == 'alpha'"
observed = "it is there"
expected = "nothing"
evidence = "touch ran"
"""


@pytest.fixture
def gated(repo):
    repo.write({"auditor.toml": MARKING}).run("baseline", "update")
    return repo.commit()


@pytest.mark.parametrize("command", NEED_CONSENT)
def test_without_consent_nothing_runs_and_nothing_passes(gated, command):
    done = gated.run(*command.split())
    assert not (gated / "ran").exists()
    assert done.returncode == 2
    assert ["--gates" in line for line in done.stderr.splitlines()] == [True]


@pytest.mark.parametrize("command", NEED_CONSENT)
def test_the_flag_is_consent(gated, command):
    assert gated.run(*command.split(), "--gates").returncode == command.startswith("reproduce")
    assert (gated / "ran").exists()


@pytest.mark.parametrize(
    "command",
    [
        "audit --no-gates",
        "audit --select L",
        "audit --ignore C-09",
        "collect --select L",
        "check --gates",
        "diff HEAD",
        "baseline update",
        "baseline prune",
        "baseline update --gates",
        "rules test --select C-09",
    ],
)
def test_what_judges_no_gate_runs_none_and_needs_no_consent(gated, command):
    assert gated.run(*command.split()).returncode == 0
    assert not (gated / "ran").exists()


def test_facts_that_lack_consent_are_no_pass_for_the_judge(gated):
    gated.run("collect", "--out", gated.out / "facts.json")
    audit = gated.json("judge", "--facts", gated.out / "facts.json")
    assert (audit["exit"], states(audit)["C-09"]) == (2, "incomplete")


def test_a_skipped_gate_is_not_reported_as_mended(gated):
    assert "cannot tell" in gated.refuses("reproduce", "C-09", "auditor.toml", "--no-gates")


@pytest.mark.parametrize(("given", "state"), [({}, "incomplete"), ({"gates": False}, "not_executed")])
def test_in_python_only_true_is_consent(gated, given, state):
    assert [rule.state for rule in auditor.audit(gated.root, select=["C-09"], **given).rules] == [state]
    assert not (gated / "ran").exists()
    assert auditor.audit(gated.root, select=["C-09"], gates=True).exit_code == 0
    assert (gated / "ran").exists()


def test_a_yes_from_a_pipe_is_no_consent(gated):
    assert gated.run("audit", input="y\n").returncode == 2
    assert not (gated / "ran").exists()


def at_a_terminal(repo, answer, *words):
    """The exit code, and what the command wrote to its standard error."""
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    os.write(ours, answer)
    streams = {"stdin": theirs, "stderr": theirs, "stdout": subprocess.DEVNULL}
    code = subprocess.run([*AUDITOR, *words], cwd=repo.root, env=repo.environment(), timeout=60, **streams).returncode
    os.write(theirs, b"\0")
    shown = b""
    while not shown.endswith(b"\0"):
        shown += os.read(ours, 65536)
    os.close(ours)
    os.close(theirs)
    return code, shown.decode()


@pytest.mark.parametrize(("answer", "code"), [(b"y\n", 0), (b"Yes\n", 0), (b"\n", 2), (b"no\n", 2), (b"\x04", 2)])
def test_a_terminal_shows_the_commands_and_asks(gated, answer, code):
    exit_code, shown = at_a_terminal(gated, answer, "audit")
    assert "ran" in shown.partition("[y/N]")[0]
    assert (exit_code, (gated / "ran").exists()) == (code, code == 0)


def test_the_commands_at_the_prompt_stay_text(repo):
    repo.write({"auditor.toml": gate("pass # \x1b[2K\r\n\u202e\u200b[red]" + "x" * 500 + "end", "\x1b[8m")})
    question = at_a_terminal(repo, b"n\n", "audit")[1].partition("[y/N]")[0]
    assert "\\x1b[2K\\r\\n\\u202e\\u200b[red]" + "x" * 500 + "end" in question
    assert "\x1b" not in question


def test_an_example_of_the_repository_s_rule_needs_consent_for_its_gate(repo):
    config = json.dumps(gate(f"open({str(repo.out / 'ran')!r}, 'w')"))
    rule = OWN_RULE.replace('"skills"', '"gates"').replace("skill == 'alpha'", "exit_code == 0")
    rule += f'[[examples]]\nfires = true\nfiles."auditor.toml" = {config}\n'
    repo.write({"auditor.toml": 'rule_dirs = ["own"]\n', "own/x.toml": rule})
    assert "--gates" in repo.refuses("rules", "test", "--select", "L-99")
    assert not (repo.out / "ran").exists()
    assert repo.run("rules", "test", "--select", "L-99", "--gates").returncode == 0


@pytest.mark.parametrize("command", ["check", "audit"])
def test_the_evidence_of_the_repository_s_rule_is_offered_only_with_the_flag(repo, command):
    repo.write({"auditor.toml": 'rule_dirs = ["own"]\n', "own/x.toml": OWN_RULE})
    offered = [repo.json(command, *flag)["findings"][0]["evidence_cmd"] for flag in ([], ["--gates"])]
    assert offered == [f"auditor reproduce L-99 {ENTRY}", "touch ran"]
