"""One of our own results counts only for the files that it judged."""

import json
import os
import shutil

import pytest
from repositories import ENTRY, GO, GUIDE, Executable, Repository, body, complete_skill

TO = ["--result-dir", "results", "--phase", "after_plan"]
COMPOSE = ["compose", *TO, "--json"]
GAPS = {"gaps": {key: {"holds": True} for key in ("reachable", "data_present", "state_crosses")}}
INPUTS = {
    "T.md": "- [x] C-1 | 1 | s | grep `done` build/run.txt | 1 match | EVIDENCE: e | NOTE:\n"
    "- [x] C-2 | 1 | s | grep `TODO` over docs | 0 matches | EVIDENCE: e | NOTE:\n"
    "- [x] C-3 | 1 | s | lock.txt | does not exist | EVIDENCE: e | NOTE:\n",
    "build/run.txt": "done\n",
    ".gitignore": "build/\n",
    "seed.yaml": "goal: g\nacceptance_criteria: {description: d, verify_command: 'true'}\n",
    "form.json": json.dumps(GAPS),
    "work/a.json": "1",
}
VERDICT = "verdict T.md"
EVALUATE = "evaluate -s seed.yaml -a work --assessment form.json --gap-audit"


def record(repo, command):
    return repo.run(*command.split(), *TO).returncode


def outcome(repo):
    return json.loads(repo.run(*COMPOSE).stdout)["outcome"]


@pytest.mark.parametrize(
    ("command", "edits", "reason"),
    [
        ("audit", body("[a](gone.md)"), f"{ENTRY} has changed"),
        ("audit", {GUIDE: None}, f"{GUIDE} is gone"),
        ("audit", {GO: Executable("print('going')\n")}, f"{GO} has changed"),
        ("audit", {"auditor.toml": ""}, "auditor.toml is new"),
        ("audit", complete_skill("skills/gamma"), "is new, and 3 more"),
        ("audit --skills alpha", body("Other."), f"{ENTRY} has changed"),
        (VERDICT, {"T.md": INPUTS["T.md"] + "\n"}, "T.md has changed"),
        (VERDICT, {"build/run.txt": "failed\n"}, "build/run.txt has changed"),
        (VERDICT, {"docs/new.md": "TODO\n"}, "docs/new.md is new"),
        (VERDICT, {"lock.txt": ""}, "lock.txt is new"),
        (f"{VERDICT} --mode trust", {"T.md": ""}, "T.md has changed"),
        (EVALUATE, {"work/a.json": "2"}, "a.json has changed"),
        (EVALUATE, {"work": None}, "is gone"),
        (EVALUATE, {"seed.yaml": ""}, "seed.yaml has changed"),
        (EVALUATE, {"form.json": "{}"}, "form.json has changed"),
    ],
)
def test_a_change_makes_a_pass_stale(repo, command, edits, reason):
    record(repo.write(INPUTS), command)
    assert outcome(repo) == "pass"
    done = repo.write(edits).run(*COMPOSE)
    assert (done.returncode, json.loads(done.stdout)["outcome"]) == (1, "gather_evidence")
    assert reason in done.stderr


@pytest.mark.parametrize(
    ("command", "edits"),
    [("audit", {"build/new.txt": "", "run.log": ""}), (VERDICT, body("Other.")), (EVALUATE, body("Other."))],
)
def test_what_was_not_judged_may_change(repo, command, edits):
    record(repo.write(INPUTS), command)
    assert outcome(repo.write(edits)) == "pass"


def test_outputs_a_commit_and_a_move_change_nothing(repo, tmp_path):
    record(repo.write(INPUTS), "audit --report report.md --html page.html --json findings.json --sarif a.sarif")
    record(repo, VERDICT)
    record(repo, EVALUATE)
    repo.run("compose", *TO, "--output", "decision.json")
    os.utime(repo.commit() / ENTRY, (0, 0))
    assert outcome(Repository(shutil.copytree(repo.root, tmp_path / "moved"))) == "pass"


def test_a_commands_redirected_output_changes_nothing(repo):
    assert repo.shell(f"auditor audit {' '.join(TO)} > said.txt && auditor compose {' '.join(TO)} > decided.txt") == 0


def test_a_new_run_replaces_a_stale_one(repo):
    record(repo, "audit")
    record(repo.write(body("Other.")), "audit")
    assert outcome(repo) == "pass"


def test_a_stale_block_still_blocks(repo):
    record(repo.write(body("[a](gone.md)")), "audit")
    assert outcome(repo.write(body("Mended."))) == "block"


@pytest.mark.parametrize(("edits", "expected"), [({}, "pass"), (body("[a](gone.md)"), "gather_evidence")])
def test_judging_facts_from_before_a_change(repo, edits, expected):
    repo.run("collect", "--out", "facts.json")
    record(repo.write(edits), "judge --facts facts.json")
    assert outcome(repo) == expected


def test_an_archive_is_judged_as_one_file(repo):
    archive = shutil.make_archive(repo / "alpha", "zip", repo / "skills", "alpha")
    record(repo, "check alpha.zip")
    with open(archive, "ab") as file:
        file.write(b"more")
    assert "is stale, as alpha.zip has changed" in repo.run(*COMPOSE).stderr


@pytest.mark.parametrize(("evaluator", "expected"), [("links", "pass"), ("auditor-audit", "gather_evidence")])
def test_a_result_that_records_no_files(repo, evaluator, expected):
    result = {"schema_version": "1.0", "phase": "after_plan", "outcome": "pass", "findings": []}
    result["evaluator"] = {"id": evaluator, "version": "1"}
    assert outcome(repo.write({f"results/{evaluator}-after_plan-1.json": json.dumps(result)})) == expected
