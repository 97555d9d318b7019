"""A result replaces an earlier one only when it covers as much."""

import json

import pytest
from repositories import Repository, body, gate, run_here

from auditor.evaluate.coverage import Coverage

TO = ["--result-dir", "results", "--phase", "after_plan"]
# Every run then falls within one second, where a name alone cannot tell the order.
FROZEN = {"SOURCE_DATE_EPOCH": "0"}


def record(repo, command):
    return run_here([*command.split(), *TO], repo.root, repo.environment(FROZEN)).returncode


def outcome(repo):
    done = repo.run("compose", "--json", "--results-dir", "results", "--phase", "after_plan")
    composed = json.loads(done.stdout)
    return composed["outcome"], "still counts" in done.stderr


@pytest.mark.parametrize(
    ("failing", "passing", "replaced"),
    [
        ("--skills alpha", "--skills beta", False),
        ("--skills alpha", "--skills alpha", True),
        ("--skills alpha", "--skills alpha,beta", True),
        ("--skills alpha", "", True),
        ("--skills alpha", "--skills alpha --ignore L-09", False),
        ("--select L", "--select C", False),
        ("--select L", "--skills beta", False),
        ("--select L-09", "--select L", True),
        ("--isolated", "", True),
        ("", "--config other.toml", False),
        ("", "other", False),
    ],
)
def test_audits(repo, failing, passing, replaced):
    Repository(repo / "other").fill()
    repo.write({**body("[a](gone.md)"), "other.toml": 'exclude = ["other/"]', "auditor.toml": 'exclude = ["other/"]'})
    assert record(repo, f"audit {failing}") == 1
    assert record(repo.write(body("Mended.")), f"audit {passing}") == 0
    assert outcome(repo) == (("pass", False) if replaced else ("block", True))


@pytest.mark.parametrize(
    ("passing", "result"),
    [("check", "block"), ("check skills/beta", "block"), ("audit --since HEAD", "block"), ("audit", "pass")],
)
def test_a_check_or_an_audit_of_changes_does_not_replace_a_house_rules_failure(repo, passing, result):
    assert record(repo.commit({"skills/alpha/tests": None}), "audit --skills alpha") == 1
    assert (record(repo.fill().commit(), passing), outcome(repo)[0]) == (0, result)


def test_a_failure_after_a_pass_counts(repo):
    assert (record(repo, "audit"), record(repo.write(body("[a](gone.md)")), "audit --skills alpha")) == (0, 1)
    assert outcome(repo) == ("block", False)


def test_skipping_a_gate_does_not_clear_it_but_the_configuration_can(repo):
    repo.write({"auditor.toml": gate("exit(1)")})
    assert (record(repo, "audit --gates"), record(repo, "audit --no-gates"), outcome(repo)[0]) == (1, 0, "block")
    assert (record(repo.write({"auditor.toml": None}), "audit"), outcome(repo)[0]) == (0, "pass")


def test_a_stored_review_that_names_no_coverage_yields_only_to_a_whole_audit(repo):
    evaluator = {"id": "auditor-review", "version": "1"}
    old = {"schema_version": "1.0", "evaluator": evaluator, "phase": "after_plan", "outcome": "block", "findings": []}
    repo.write({"results/auditor-review-after_plan-19600101T000000Z.json": json.dumps(old)})
    assert (record(repo, "audit --skills beta"), outcome(repo)[0]) == (0, "block")
    assert (record(repo, "audit"), outcome(repo)[0]) == (0, "pass")


@pytest.mark.parametrize(
    ("earlier", "later", "replaced"),
    [
        (Coverage(narrowed_by="paths", paths=["docs/a.md"]), Coverage(narrowed_by="paths", paths=["docs"]), True),
        (Coverage(narrowed_by="paths", paths=["docs"]), Coverage(narrowed_by="paths", paths=["docs/a.md"]), False),
        (Coverage(narrowed_by="--since", paths=["AGENTS.md"]), Coverage(narrowed_by="--since"), False),
        (Coverage(narrowed_by="--skills", skills=["a/b"]), Coverage(narrowed_by="--skills", skills=["a"]), False),
        (Coverage(whole=True), Coverage(whole=True, unchecked=["skills/alpha"]), False),
        (Coverage(checks=["finished L-09"]), Coverage(checks=["tried L-09"]), False),
    ],
)
def test_places_outside_skills_and_unfinished_rules(earlier, later, replaced):
    assert later.includes(earlier) == replaced


def test_trusting_a_checklist_does_not_replace_rerunning_it(project):
    project.write({"T.md": "- [x] C-1 | 1 | s | a.txt | file exists | EVIDENCE: e | NOTE:"})
    assert (record(project, "verdict T.md"), record(project, "verdict T.md --mode trust")) == (1, 0)
    assert outcome(project) == ("block", True)
    assert (record(project.write({"a.txt": ""}), "verdict T.md"), outcome(project)[0]) == (0, "pass")


def test_approving_other_work_does_not_replace_a_failure(project):
    gaps = {key: {"holds": True} for key in ("reachable", "data_present", "state_crosses")}
    seed = "id: s\ngoal: g\nacceptance_criteria: {description: d, verify_command: test -f done.json}"
    project.write({"seed.yaml": seed, "form.json": json.dumps({"gaps": gaps}), "a/x.json": "1", "b/done.json": "1"})
    command = "evaluate -s seed.yaml --assessment form.json --gap-audit -a"
    assert (record(project, f"{command} a"), record(project, f"{command} b"), outcome(project)[0]) == (1, 0, "iterate")
    assert (record(project.write({"a/done.json": "1"}), f"{command} a"), outcome(project)[0]) == (0, "pass")
