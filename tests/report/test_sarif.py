import json
import os
from pathlib import Path

import jsonschema
import pytest
from repositories import Link, Repository, body


@pytest.fixture
def sarif(repo):
    repo.write({**body("[a](gone.md)"), "skills/alpha/a b.md": "x\n" * 1001}).run("baseline", "update")
    (repo.out / "r.md").write_text(repo.run("audit", "--report", "-").stdout + "F-01 dismiss: built later\n", "utf-8")
    repo.run("baseline", "adjudicate", repo.out / "r.md")
    return json.loads(
        repo.write({"skills/alpha/a b.md": "x\n" * 1002, "skills/beta/tests": None}).run("audit", "--sarif", "-").stdout
    )


def test_results_carry_place_state_and_dismissal(sarif):
    [run] = sarif["runs"]
    [link], (tests, long) = run["properties"]["dismissedResults"], run["results"]
    assert [result["baselineState"] for result in (link, tests, long)] == ["unchanged", "new", "updated"]
    assert link["suppressions"][0]["justification"] == "built later"
    assert link["locations"][0]["physicalLocation"]["region"] == {"startLine": 5, "startColumn": 5, "endColumn": 12}
    assert long["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "skills/alpha/a%20b.md"
    assert "Split it" in run["tool"]["driver"]["rules"][long["ruleIndex"]]["help"]["text"]


def test_a_dismissed_finding_is_no_result_and_the_file_says_so(sarif):
    [run] = sarif["runs"]
    assert [result["ruleId"] for result in run["results"]] == ["C-01", "C-06"]
    assert "1 dismissed finding" in run["invocations"][0]["toolExecutionNotifications"][-1]["message"]["text"]


@pytest.mark.parametrize(("in_git", "prefix"), [(True, "my%20tools/agent/"), (False, "")])
def test_every_result_has_a_region_and_a_path_from_the_git_root(project, in_git, prefix):
    Repository(project / "my tools/agent").fill().write({"skills/alpha/gone": Link("nowhere")})
    if in_git:
        project.commit()
    [run] = json.loads(project.run("audit", "my tools/agent", "--sarif", "-").stdout)["runs"]
    [place] = [result["locations"][0]["physicalLocation"] for result in run["results"]]
    assert (place["artifactLocation"]["uri"], place["region"]) == (f"{prefix}skills/alpha/gone", {"startLine": 1})


@pytest.mark.skipif("SARIF_SCHEMA" not in os.environ, reason="SARIF_SCHEMA does not name the published schema")
def test_it_is_valid_under_the_published_schema(sarif):
    schema = json.loads(Path(os.environ["SARIF_SCHEMA"]).read_text("utf-8"))
    validator = jsonschema.validators.validator_for(schema)(schema)
    assert [error.message for error in validator.iter_errors(sarif)] == []
    assert not validator.is_valid(sarif | {"runs": [{}]})
