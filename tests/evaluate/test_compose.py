import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st
from repositories import Link, Repository, body, described, gate, run_here

from auditor.evaluate.compose.composition import compose
from auditor.evaluate.compose.inputs import PROJECT_SCHEMA, RESULTS_FOLDER, classify
from auditor.evaluate.compose.schema import schema_checker
from auditor.evaluate.results import OUTCOMES

PHASE = "after_plan"
FAULT = schema_checker(None)


def result(id, outcome="pass", *, second=0, **rest):
    document = {
        "schema_version": "1.0",
        "evaluator": {"id": id, "version": "1"},
        "phase": PHASE,
        "outcome": outcome,
        "findings": [],
    }
    return {f"{RESULTS_FOLDER}/{id}-{PHASE}-20260101T0000{second:02}Z.json": json.dumps(document | rest)}


def finding(id, kind="other", evidence="asserted", severity="low"):
    return {
        "id": id,
        "severity": severity,
        "kind": kind,
        "subject": "REQ-1",
        "evidence_refs": [{"ref": "a", "kind": evidence}],
    }


def composed(project, *flags):
    done = project.run("compose", "--phase", PHASE, "--json", *flags)
    document = json.loads(done.stdout)
    assert FAULT(document) is None
    return document, done


@pytest.mark.parametrize(
    ("votes", "outcomes"),
    [
        ("pass", "pass pass pass"),
        ("block", "block block block"),
        ("pass pass block", "block pass pass"),
        ("pass block", "block block pass"),
        ("warn iterate iterate clarify", "iterate iterate warn"),
        ("gather_evidence clarify", "gather_evidence gather_evidence clarify"),
    ],
)
def test_the_vote_and_the_exit_code(project, votes, outcomes):
    for number, vote in enumerate(votes.split()):
        project.write(result(f"e{number}", vote))
    for strategy, outcome in zip(("strict", "majority", "optimistic"), outcomes.split(), strict=True):
        document, done = composed(project, "--strategy", strategy)
        metadata = document["metadata"]
        assert (document["outcome"], done.returncode) == (outcome, {"pass": 0, "warn": 0, "block": 2}.get(outcome, 1))
        assert metadata["gating"] == ("non_gating_reason" not in metadata) == (strategy == "strict")
        assert metadata.get("block_overridden", False) == ("block" in votes and outcome != "block")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("{", "malformed JSON"),
        (b"\xff", "not UTF-8"),
        *(
            (*result("a", **change).values(), why)
            for change, why in [
                ({"x": 1}, "schema validation failed at <root>"),
                ({"phase": "after_tasks"}, "phase mismatch"),
            ]
        ),
    ],
)
def test_an_invalid_file_blocks_and_is_warned_of_when_outvoted(project, text, reason):
    project.write({f"{RESULTS_FOLDER}/bad-{PHASE}-1.json": text})
    document, done = composed(project, "--strategy", "optimistic")
    assert [f["id"] for f in document["findings"]] == ["composed:NO-RESULTS", f"invalid:bad-{PHASE}-1.json"]
    assert done.returncode == 2 and reason in done.stderr
    _, done = composed(project.write(result("good")), "--strategy", "optimistic")
    assert done.returncode == 0 and "outvoted" in done.stderr


def test_no_folder_is_no_pass(project):
    document, done = composed(project)
    assert (done.returncode, document["metadata"]["no_results"], os.listdir(project.root)) == (2, True, [])


def test_the_latest_run_counts_and_inputs_are_left_alone(project):
    [(name, text)] = result("a", second=1, state={"n": 2}).items()
    before = project.write({**result("a", "block"), name: "\ufeff" + text}).snapshot()
    for _ in range(2):  # the second run must not read the first one's result
        done = run_here(["compose", "--phase", PHASE], project.root, project.environment({"SOURCE_DATE_EPOCH": "0"}))
        assert done.returncode == 0 and "1: a (pass)" in done.stdout
    document = json.loads(project.read(f"{RESULTS_FOLDER}/composed-{PHASE}-19700101T000000Z.json"))
    assert (document["state"], len(document["metadata"]["duplicate_results_ignored"])) == ({"a": {"n": 2}}, 1)
    assert all(project.snapshot()[path] == seen for path, seen in before.items() if path.is_file())


def test_contradictions_targets_and_routing(project):
    back = {"kind": "iterate", "target_phase": "specify"}
    triggers = [{"condition": str(number), "escalate_to": "premium"} for number in range(7)]
    project.write(
        result(
            "a",
            "iterate",
            findings=[finding("1", evidence="observed")],
            next_action=back,
            model_routing={"recommended_tier": "portfolio", "escalation_triggers": triggers},
        )
    )
    project.write(
        result(
            "b",
            findings=[finding("1", evidence="contradicted", severity="high")],
            model_routing={"recommended_tier": "standard", "estimated_tokens": 5},
        )
    )
    document, _ = composed(project)
    assert document["metadata"]["contradictory_findings"][0]["finding_ids"] == ["b:1", "a:1"]
    assert document["next_action"]["target_phase"] == "specify"
    assert document["model_routing"] == {
        "recommended_tier": "standard",
        "estimated_tokens": 5,
        "reason": "[2 routing(s)]",
        "escalation_triggers": triggers[:5],
    }


@pytest.mark.parametrize("count", [1, 30])
def test_the_lag_sentence_is_never_cut(project, count):
    metadata = {
        "lanes": {"lane_2": {"bundle": {"below_explained": 2.0, "verified_unexplained": True}}},
        "not_understood": ["x"],
    }
    for number in range(30):
        project.write(result(f"evaluator-with-a-long-name-{number}", metadata=metadata if number < count else {}))
    summary = composed(project)[0]["summary"]
    assert (
        "lags lane 1 (machine verification): "
        "evaluator-with-a-long-name-0: 2 claim(s) below the explained stage, 1 residual" in summary
    )
    assert summary.endswith("not acceptance or digestion.")


@pytest.mark.parametrize(
    "flags",
    [
        ["--results-dir", "link"],
        ["--results-dir", "link/../real"],
        ["--results-dir", ".."],
        ["--output", "link/o.json"],
        ["real/a.json"],
    ],
)
def test_links_and_outside_paths_are_refused(project, flags):
    project.write({"real/b.json": "", "link": Link("real"), "real/a.json": Link("b.json")})
    error = project.refuses("compose", "--phase", PHASE, *flags)
    assert "symbolic link" in error or "outside the project" in error


def test_the_projects_own_schema_is_used_and_never_fetched(project):
    project.write({**result("a", extra=1), PROJECT_SCHEMA: '{"required": ["extra"]}'})
    assert composed(project)[0]["outcome"] == "pass"
    project.write({PROJECT_SCHEMA: '{"$ref": "urn:example:elsewhere"}'})
    assert "nothing is fetched" in project.refuses("compose", "--phase", PHASE)


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from([*OUTCOMES, "bad"])), max_size=6), st.randoms())
def test_any_order_of_inputs_gives_the_same_result(tmp_path_factory, runs, random):
    project = Repository(tmp_path_factory.mktemp("order"))
    files = {
        name: text
        for n, (id, vote) in enumerate(runs)
        for name, text in result(id, vote, second=n, findings=[finding("1")]).items()
    }
    paths = [str(project.write(files) / name) for name in files]
    one, other = (
        compose(classify(order, PHASE, FAULT), PHASE, "majority") for order in (paths, random.sample(paths, len(paths)))
    )
    assert one == other | {"metadata": other["metadata"] | {"timestamp": one["metadata"]["timestamp"]}}


@pytest.mark.parametrize(
    ("edits", "flags", "outcome"),
    [
        ({}, [], "pass"),
        ({}, ["--isolated"], "gather_evidence"),
        ({"auditor.toml": gate("exit(1)")}, ["--gates", "--ignore", "C-09"], "gather_evidence"),
        (described("a" * 600), [], "warn"),
        (described("a" * 600), ["--no-gates"], "gather_evidence"),
        ({"auditor.toml": gate("import time; time.sleep(9)", timeout=0.1)}, ["--gates"], "gather_evidence"),
        ({"auditor.toml": gate("pass")}, [], "gather_evidence"),
        (body("[a](gone.md)"), ["--no-gates"], "block"),
    ],
)
def test_an_audit_adds_its_outcome(repo, edits, flags, outcome):
    repo.write(edits).run("audit", *flags, "--result-dir", RESULTS_FOLDER, "--phase", PHASE)
    document, _ = composed(repo)
    assert (document["outcome"], document["metadata"]["invalid_results"]) == (outcome, [])


def test_a_review_or_a_namesake_never_replaces_a_failure(repo):
    row = "- [%s] C-1 | 1 | s | by eye | good | EVIDENCE: e | NOTE:"
    repo.write({**body("[a](gone.md)"), "a/T.md": row % " ", "b/T.md": row % "x"})
    for command in ("audit", "audit --skills beta", "verdict a/T.md", "verdict b/T.md"):
        repo.run(*command.split(), "--result-dir", RESULTS_FOLDER, "--phase", PHASE)
    votes = composed(repo)[0]["metadata"]["evaluator_results"]
    assert sorted(vote["outcome"] for vote in votes) == ["block", "block", "pass", "pass"]
