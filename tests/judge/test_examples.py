"""The built-in rules' examples reach every check and level, their evidence holds, and their remedies mend."""

import json
import re
import shutil

import pytest
from remedies import follow
from repositories import PROJECT, Repository, collect_here

from auditor.judge.rules import examples_of, load_rules
from auditor.judge.unreached import unreached
from auditor.model.rule import CheckFile
from auditor.parse.configuration import load_settings
from auditor.parse.data import parse_toml
from auditor.pipeline.example_files import UnstorableNameError
from auditor.pipeline.examples import collect_example, fault_of, judge_example, rules_to_run

RULES = load_rules(str(PROJECT), load_settings(str(PROJECT), isolated=True))
NAMES_A_REPLACEMENT = re.compile(r"\{(meant|near_path|instead|resembles|elsewhere)\}|(to|into) \{wanted\}")


def tried(rule, example, repo):
    running = rules_to_run(RULES, rule, example)
    return judge_example(collect_example(collect_here, running, example, str(repo.root.resolve())), running)


@pytest.fixture(scope="module", params=RULES)
def rule(request):
    return RULES[request.param]


@pytest.fixture(scope="module")
def trials(rule, tmp_path_factory):
    """Each example of the rule, with its repository and what the rule makes of it."""
    repos = [(example, Repository(tmp_path_factory.mktemp("example") / "repo")) for example in examples_of(rule)]
    try:
        return [(example, repo, tried(rule, example, repo)) for example, repo in repos]
    except UnstorableNameError as error:
        pytest.skip(str(error))


def test_a_rule_is_documented(rule):
    assert all([rule.file.why, rule.file.remedy, rule.file.source, *(each.title for each in examples_of(rule))])


def test_a_rule_has_examples_that_state_findings_and_that_have_none(rule):
    assert {(bool(example.findings), example.fires) for example in examples_of(rule)} == {(True, False), (False, False)}


def test_nothing_follows_the_examples_in_a_file(rule):
    [file] = PROJECT.glob(f"rules/{rule.id}-*.toml")
    assert list(parse_toml("".join(file.read_text("utf-8").partition("\n[[examples]]")[1:]))) == ["examples"]


def test_the_examples_hold(trials):
    assert {example.title: fault for example, _, trial in trials if (fault := fault_of(example, trial))} == {}


def test_the_examples_reach_every_check_and_level(rule, trials):
    assert unreached(rule, [hit for _, _, trial in trials for hit in trial.outcome.hits]) == []


def test_the_evidence_holds(rule, trials):
    """An example that is a change has no history, which `auditor reproduce` would need."""
    for example, repo, trial in trials:
        commands = [finding.evidence_cmd for finding in trial.findings]
        commands = [each for each in commands if not (example.earlier and each.startswith("auditor reproduce"))]
        if example.params:
            params = "".join(f"{key} = {json.dumps(value)}\n" for key, value in example.params.items())
            repo.write({"auditor.toml": f"[rules.{rule.id}]\n{params}"})
        assert [command for command in commands if repo.shell(command)] == [], example.title


def test_a_remedy_that_is_followed_leaves_no_finding_at_its_place(rule, trials, tmp_path):
    left = {}
    for number, (example, original, trial) in enumerate(trials):
        repo = Repository(shutil.copytree(original.root, tmp_path / str(number), symlinks=True))
        edits = []
        for (row, check), finding in zip(trial.outcome.hits, trial.findings, strict=True):
            edits.append(follow(repo.root, finding, row))
            advice = (rule.file.checks or [CheckFile()])[check.number - 1].advice or rule.file.advice
            assert edits[-1] or not NAMES_A_REPLACEMENT.search(advice), f"cannot follow: {finding.remedy}"
        for finding in repo.check()["findings"] if any(edits) else ():
            if {(finding["path"], finding["line"]), (finding["path"], None)} & set(edits):
                left[example.title] = f"{trial.findings[0].remedy} Then: {finding['message']}"
    assert left == {}
