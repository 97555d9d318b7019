import json
import shlex
import shutil
import sys

import pytest
import yaml
from repositories import complete_skill

from auditor.evaluate.stages.specification import load_specification

PYTHON = shlex.quote(sys.executable)
JUDGED = (
    "goal: Count words\nacceptance_criteria:\n  - It counts\nevaluation_principles:\n"
    "  - {name: right, weight: 0.3}\n  - {name: clear, weight: 0.1}\n"
)
GAPS = {"gaps": {key: {"holds": True} for key in ("reachable", "data_present", "state_crosses")}}
REVIEWER = """
import json, os, sys
role, brief = os.environ["AUDITOR_ROLE"], sys.stdin.read()
open(os.path.join(sys.argv[1], role), "w", encoding="utf-8").write(brief)
print("Here it is.\\n```json\\n" + open(os.path.join(sys.argv[1], "answer.json")).read() + "\\n```\\nThanks.")
"""


def ran(**criterion):
    return json.dumps({"goal": "Count words", "acceptance_criteria": [{"description": "It counts", **criterion}]})


def assessment(right=0.9, clear=0.9, drift=0.0, anchors=("[REPO:count.py:1]",), **rest):
    form = {
        "criteria": {"AC1": {"verdict": "MET", "anchors": list(anchors)}},
        "principles": {"right": right, "clear": clear},
    }
    return form | {
        "goal_alignment": 1,
        "uncertainty": 0,
        "drift": dict.fromkeys(["goal", "constraint", "ontology"], drift),
        **rest,
    }


def votes(*cast):
    return {
        role: {"vote": vote, "reason": f"{role} thinks so"}
        for role, vote in zip(("proposer", "devils_advocate", "synthesizer"), cast, strict=False)
    }


@pytest.fixture
def evaluate(project):
    project.write({"count.py": "if __name__ == '__main__':\n    print(3)\n"})

    def run(seed, *flags, form=None, env=None):
        (project.out / "seed.yaml").write_text(seed, "utf-8")
        (project.out / "form.yaml").write_text(json.dumps(form))
        given = ["--assessment", project.out / "form.yaml"] if form else []
        done = project.run("evaluate", "--seed", project.out / "seed.yaml", "--artifact", ".", *given, *flags, env=env)
        done.decision = done.stdout.rpartition("Final Decision: ")[2].strip()
        return done

    return run


@pytest.mark.parametrize(
    ("criterion", "decision"),
    [
        (
            {"verify_command": f"{PYTHON} count.py | cat", "output_assertion": "3", "expected_artifacts": "count.py"},
            "APPROVED",
        ),
        ({"verify_command": "true", "output_assertion": "Exit code 0"}, "APPROVED"),
        ({"verify_command": f"{PYTHON} count.py", "output_assertion": "4"}, "NEEDS WORK"),
        ({"verify_command": "echo FAILED", "output_assertion": "PASSED"}, "NEEDS WORK"),
        ({"verify_command": "echo 3 errors", "output_assertion": "no errors"}, "NEEDS WORK"),
        ({"verify_command": "echo success", "output_assertion": "success"}, "APPROVED"),
        ({"verify_command": "false"}, "NEEDS WORK"),
        ({"verify_command": "echo x >> count.py"}, "NEEDS WORK"),
        ({"expected_artifacts": ["count.py", "docs/gone.md"]}, "NEEDS WORK"),
        ({"verify_command": "NONE"}, "PENDING"),
    ],
)
def test_criteria_that_can_be_run(evaluate, project, criterion, decision):
    done = evaluate(ran(**criterion))
    assert (done.decision, done.returncode) == (decision, int(decision != "APPROVED"))
    [saved] = [yaml.safe_load(path.read_text("utf-8")) for path in project.root.glob("evaluations/eval-*.yaml")]
    assert (saved["decision"], saved["stages"]["consensus"]) == (decision.replace(" ", "_"), None)
    assert saved["stages"]["semantic"]["score"] == {"APPROVED": 1, "NEEDS WORK": 0, "PENDING": None}[decision]


@pytest.mark.parametrize(
    ("form", "decision", "consensus"),
    [
        (assessment(0.8, 0.8, drift=0.3), "APPROVED", False),
        (assessment(1.0, 0.2), "APPROVED", False),
        (assessment(0.2, 1.0), "NEEDS WORK", False),
        (assessment(anchors=[]), "NEEDS WORK", False),
        (assessment(uncertainty=None), "PENDING", False),
        (assessment(reward_hacking_risk=0.7), "REJECTED", False),
        (assessment(0.7, 0.7), "PENDING", True),
        (assessment(0.7, 0.7, votes=votes("approve", "reject", "approve")), "APPROVED", True),
        (assessment(drift=0.31, votes=votes("reject", "reject", "approve")), "REJECTED", True),
        (assessment(declared={"ontology_changed": True}, votes=votes("approve", "approve")), "PENDING", True),
    ],
)
def test_an_assessment(evaluate, form, decision, consensus):
    done = evaluate(JUDGED, form=form)
    assert (done.decision, "Stage 3" in done.stdout) == (decision, consensus)


@pytest.mark.parametrize(
    ("form", "named"),
    [
        (assessment(anchors=["[REPO:count.py:9]"]), "does not resolve"),
        (assessment(anchors=["[REPO:../x]"]), "does not resolve"),
        (assessment(1.5), "principles"),
        (assessment(principles={"other": 1}), "'other'"),
    ],
)
def test_a_bad_assessment_is_exit_2(evaluate, project, form, named):
    done = evaluate(JUDGED, form=form)
    assert (done.returncode, named in done.stderr, (project / "evaluations").exists()) == (2, True, False)


def test_the_blank_form_can_be_filled_in(evaluate, project):
    assert evaluate(JUDGED).decision == "PENDING"
    [form], [brief] = (list(project.root.glob(f"evaluations/{kind}-*")) for kind in ("form", "brief"))
    assert "AC1: It counts" in brief.read_text("utf-8")
    assert evaluate(JUDGED, "--assessment", form).decision == "PENDING"
    text = (
        form.read_text().replace("verdict: null", "verdict: met").replace("anchors: []", "anchors: [REPO:count.py:2]")
    )
    for key, value in {
        "right": 1,
        "clear": 1,
        "goal_alignment": 1,
        "uncertainty": 0,
        " goal": 0,
        "constraint": 0,
        "ontology": 0,
    }.items():
        text = text.replace(f"{key}: null", f"{key}: {value}")
    form.write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    assert evaluate(JUDGED, "--assessment", form).decision == "APPROVED"


def test_a_reviewer_is_asked_once_per_role(evaluate, project):
    (project.out / "answer.json").write_text(
        json.dumps(assessment(votes=votes("approve", "reject", "approve"), **GAPS))
    )
    command = shlex.join([sys.executable, "-c", REVIEWER, str(project.out)])
    done = evaluate(JUDGED, "--reviewer", command, "--force-consensus", "--gap-audit")
    assert (done.decision, done.stderr.count("asking the reviewer")) == ("APPROVED", 5)
    briefs = {role: (project.out / role).read_text("utf-8") for role in ("devils_advocate", "synthesizer")}
    assert "proposer thinks so" in briefs["synthesizer"] and "proposer thinks so" not in briefs["devils_advocate"]


@pytest.mark.parametrize(
    "code",
    ["import time; time.sleep(30)", "print('Looks good to me')", "exit(3)", "import sys; print(sys.stdin.read())"],
)
def test_a_useless_reviewer_is_pending(evaluate, code):
    done = evaluate(JUDGED, "--reviewer", shlex.join([sys.executable, "-c", code]), "--reviewer-timeout", "1")
    assert (done.decision, done.returncode, "no usable answer" in done.stdout) == ("PENDING", 1, True)


def mechanical(**steps):
    return {".ouroboros/mechanical.toml": "".join(f"{key} = {json.dumps(value)}\n" for key, value in steps.items())}


@pytest.mark.parametrize(
    ("files", "shown"),
    [
        ({"a.py": "def (:"}, "[FAIL] syntax -- a.py:1"),
        ({"a.py": "return 1"}, "[FAIL] syntax -- a.py:1"),
        ({"a.json": "{,}"}, "[FAIL] syntax -- a.json:1"),
        ({"a.toml": "a ="}, "[FAIL] syntax -- a.toml:1"),
        ({"a.yml": "a: b: c"}, "[FAIL] syntax -- a.yml:1"),
        ({"a.md": "\n[a](b.md)"}, "[FAIL] markdown links -- a.md:2"),
        ({"a.md": "---\na: b: c\n---\n"}, "[FAIL] markdown frontmatter"),
        ({**complete_skill("skills/a"), "skills/a/tests": None}, "[FAIL] skills audit"),
        ({"test_a.py": "def test():\n    assert 0\n"}, "[FAIL] test -- pytest"),
        ({"count.py": None, "a.bin": ""}, "No check could run"),
        (mechanical(lint="no-such-program", test="true"), "[FAIL] lint"),
        (mechanical(lint="true | touch ran"), "needs a shell"),
        (mechanical(coverage="echo TOTAL 10 4 60%"), "60%, where 70% is needed"),
        (mechanical(test="sleep 9", timeout=0.1), "timed out"),
    ],
)
def test_a_mechanical_failure_stops_there(evaluate, project, files, shown):
    project.write(files)
    done = evaluate(ran(verify_command="touch ran"))
    assert (done.decision, shown in done.stdout, "Stage 2" in done.stdout) == ("NEEDS WORK", True, False)
    assert not (project / "ran").exists()


def test_absent_tools_are_skipped(evaluate, project):
    project.write(
        {
            "pyproject.toml": "",
            "go.mod": "",
            "Cargo.toml": "",
            "package.json": '{"scripts": {"lint": "x"}}',
            "bun.lock": "",
            "tsconfig.json": "{// ok\n}",
        }
    )
    done = evaluate(JUDGED, "--stage", "1", env={"PATH": str(project.out)})
    assert done.returncode == 0
    assert all(f"{tool} is not installed" in done.stdout for tool in ("ruff", "pytest", "go", "cargo", "bun", "tsc"))


def test_no_tests_to_run_is_skipped(evaluate, project):
    project.write({"test_nothing.py": ""})
    assert (
        "[SKIP] test (skipped) -- pytest -q -p no:cacheprovider: no tests to run"
        in evaluate(JUDGED, "--stage", "1").stdout
    )


@pytest.mark.skipif(not shutil.which("npm"), reason="npm is not installed")
def test_a_package_script(evaluate, project):
    project.write({"package.json": '{"scripts": {"lint": "exit 0", "test": "exit 1"}}'})
    shown = evaluate(JUDGED, env={"NO_UPDATE_NOTIFIER": "1"}).stdout
    assert "[PASS] lint" in shown and "[FAIL] test" in shown


@pytest.mark.parametrize(
    ("files", "form", "decision"),
    [
        ({}, GAPS, "APPROVED"),
        ({}, None, "PENDING"),
        ({}, {"gaps": GAPS["gaps"] | {"state_crosses": {"holds": False}}}, "NEEDS WORK"),
        ({"orphan.py": "X = 1\n"}, GAPS, "NEEDS WORK"),
        ({"main.py": "import os, part\nKEY = os.environ['KEY']\n", "part.py": ""}, GAPS, "NEEDS WORK"),
        (
            {"main.py": "import os, part\nKEY = os.environ['KEY']\n", "part.py": "", "notes.txt": "Set KEY."},
            GAPS,
            "APPROVED",
        ),
    ],
)
def test_the_gap_audit(evaluate, project, files, form, decision):
    project.write(files)
    assert evaluate(ran(verify_command="true"), "--gap-audit", form=form).decision == decision


@pytest.mark.parametrize(("flags", "outcome"), [([], "gather_evidence"), (["--gap-audit"], "pass")])
def test_an_approval_closes_only_with_the_gap_audit(evaluate, project, flags, outcome):
    done = evaluate(
        ran(verify_command="true"), *flags, "--result-dir", "results", "--phase", "after_implement", form=GAPS
    )
    assert (done.decision, "outstanding" in done.stdout) == ("APPROVED", not flags)
    assert (
        json.loads(project.run("compose", "--phase", "after_implement", "--results-dir", "results", "--json").stdout)[
            "outcome"
        ]
        == outcome
    )


def test_qa_rounds(project):
    def qa(score):
        (project.out / "qa.json").write_text(
            json.dumps({"qa": dict.fromkeys(["correctness", "completeness", "quality", "intent", "domain"], score)})
        )
        shown = project.run(
            "evaluate", "--qa", "--artifact", ".", "--max-iterations", "2", "--assessment", project.out / "qa.json"
        ).stdout
        return shown.rpartition(": ")[2].strip(), "ESCALATE" in shown

    assert [qa(score) for score in (None, 0.39, 0.4, 0.8, 0.5)] == [
        ("PENDING", False),
        ("REJECTED", False),
        ("NEEDS WORK", True),
        ("APPROVED", False),
        ("NEEDS WORK", False),
    ]


@pytest.mark.parametrize(
    "criteria",
    [
        "  - AC1: one\n  - 'AC2: uses a: colon'\n",
        "  AC1: one\n  AC2: uses a: colon\n",
        "  - one\n  - uses a: colon\n```\n",
        "- one\n- uses a: colon\nnotes: `not: yaml: at all\n",
        "  - criterion: one\n  - description: uses a: colon\n    verify_command: NONE\n",
    ],
)
def test_both_dialects_are_read_leniently(tmp_path, criteria):
    (tmp_path / "s.yaml").write_bytes(
        f"id: s\ncreated: 2026-01-01\ngoal: >-\n  Café\n  open\nacceptance_criteria:\n{criteria}".replace(
            "\n", "\r\n"
        ).encode("utf-16")
    )
    specification = load_specification(str(tmp_path / "s.yaml"))
    assert (specification.goal, [each[:2] for each in specification.criteria]) == (
        "Café open",
        [("AC1", "one"), ("AC2", "uses a: colon")],
    )


@pytest.mark.parametrize(
    ("seed", "named"),
    [
        ("goal: x\n", "acceptance_criteria"),
        ("acceptance_criteria: [x]\n", "no goal"),
        (ran(output_assertion="3"), "no verify_command"),
        (ran(expected_artifacts=["../x"]), "plain relative path"),
    ],
)
def test_a_bad_specification(evaluate, seed, named):
    done = evaluate(seed)
    assert done.returncode == 2 and named in done.stderr


@pytest.mark.parametrize(
    ("criteria", "exit_code"),
    [
        ('  - description: a\n    verify_command: "false"\n   - description: b\n     verify_command: "true"\n', 2),
        ("  AC1: {description: a, verify_command: 'false'}\n  AC1: {description: b, verify_command: 'true'}\n", 1),
        ('\t- description: a\n    verify_command: "false"\n', 2),
        ("  - description: a\n    verify_command: ! grep -q print count.py\n", 1),
        ("  - description: a: b\n    verify_command: test 'a:  b' = 'a: b'\n", 1),
    ],
)
def test_lenient_reading_never_loses_a_failing_command(evaluate, criteria, exit_code):
    assert evaluate(f"goal: g\nacceptance_criteria:\n{criteria}").returncode == exit_code


@pytest.mark.parametrize("text", ['tests = "false"', '[mechanical]\ntest = "false"'])
def test_a_misplaced_command_is_an_error(evaluate, project, text):
    project.write({".ouroboros/mechanical.toml": text})
    assert "unknown key" in evaluate(JUDGED).stderr


def test_reporting_a_gap_does_not_close_it(evaluate, project):
    project.write({"orphan.py": ""})
    for _ in range(2):
        done = evaluate(
            ran(verify_command="true"), "--gap-audit", "--result-dir", "r", "--phase", "after_plan", form=GAPS
        )
        assert done.decision == "NEEDS WORK"
        project.write({"run.txt": done.stdout})


@pytest.mark.parametrize(
    ("written", "decision"),
    [
        ("metadata: {ambiguity_score: 0.2}", "APPROVED"),
        ("metadata: {ambiguity_score: 0.21}", "PENDING"),
        ("ambiguity_score: 0.9", "PENDING"),
        ("metadata:\n  note: not: yaml\n  ambiguity_score: 0.9", "PENDING"),
        ("metadata: {ambiguity_score: high}", ""),
    ],
)
def test_an_ambiguous_specification_needs_a_vote(evaluate, written, decision):
    done = evaluate(f"{JUDGED}{written}\n", form=assessment())
    assert (done.decision, "ambiguity_score" in done.stdout) == (decision, decision == "PENDING")


@pytest.mark.parametrize(
    ("form", "flags", "fields"),
    [
        (assessment(uncertainty=None, clear=None), [], "principles.clear, uncertainty"),
        (
            assessment(criteria={}) | {"drift": {"goal": 0}},
            [],
            "criteria.AC1.verdict, drift.constraint, drift.ontology",
        ),
        (
            assessment(votes=votes("approve", "approve") | {"synthesizer": {"vote": "approve"}}),
            ["--force-consensus"],
            "votes.synthesizer.reason",
        ),
        (assessment(gaps=GAPS["gaps"] | {"reachable": {}}), ["--gap-audit"], "gaps.reachable.holds"),
        ({"qa": dict.fromkeys(["correctness", "completeness", "quality", "intent"], 1)}, ["--qa"], "qa.domain"),
    ],
)
def test_pending_names_the_missing_fields(evaluate, form, flags, fields):
    assert f"The assessment lacks: {fields}.\n" in evaluate(JUDGED, *flags, form=form).stdout


@pytest.mark.parametrize(
    ("checks", "form", "decision"),
    [
        ({"expected_artifacts": "a short video"}, None, "PENDING"),
        ({"expected_artifacts": ["count.py", "Demo: input/output, shown."], "verify_command": "true"}, None, "PENDING"),
        ({"expected_artifacts": ["count.py", "a short video"]}, assessment(principles={}), "APPROVED"),
        ({"expected_artifacts": ["gone.py", "a short video"]}, assessment(principles={}), "NEEDS WORK"),
        ({"expected_artifacts": ["docs/my notes.md"]}, None, "NEEDS WORK"),
    ],
)
def test_an_expected_artifact_in_prose_goes_to_the_assessment(evaluate, checks, form, decision):
    assert evaluate(ran(**checks), form=form).decision == decision


def test_the_brief_shows_an_expected_artifact_in_prose(evaluate, project):
    evaluate(ran(expected_artifacts="a short video"))
    [brief] = project.root.glob("evaluations/brief-*")
    assert "a short video" in brief.read_text("utf-8")
