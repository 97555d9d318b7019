"""No way of writing a check lets it go unchecked."""

import pytest

from auditor import InputError
from auditor.evaluate.stages.specification import load_specification

# The second is not valid YAML, so the file is read line by line.
DESCRIPTIONS = ["It works", "It works: mostly: yes"]


@pytest.fixture(params=DESCRIPTIONS)
def criterion(request, tmp_path):
    def read(rest):
        start = f"goal: g\nacceptance_criteria:\n  - description: {request.param}\n    verify_command: echo FAILED\n"
        (tmp_path / "seed.yaml").write_text(start + rest + "\n")
        return load_specification(str(tmp_path / "seed.yaml")).criteria[0]

    return read


@pytest.mark.parametrize(
    "key", ["output-assertion", "outputAssertion", "Output_Assertion", "ouput_asertion", "expected_output", "assert"]
)
def test_a_misspelt_check_is_refused(criterion, key):
    with pytest.raises(InputError, match=f"unknown key '{key}'.*did you mean 'output_assertion'"):
        criterion(f"    {key}: PASSED")


@pytest.mark.parametrize("text", ["## Fixed", "#1", "build #42", "\n      # Title", "!important", "&done", "[]"])
def test_an_assertion_that_yaml_would_drop_is_refused(criterion, text):
    with pytest.raises(InputError, match="in quotes"):
        criterion(f"    output_assertion: {text}")


@pytest.mark.parametrize(
    ("written", "read"),
    [("'## Fixed' #why", "## Fixed"), ("PASSED  # why", "PASSED"), ("C#", "C#"), ("|\n      # A", "# A"), ("", "")],
)
def test_quotes_and_comments_are_welcome(tmp_path, written, read):
    text = f"goal: g\nacceptance_criteria:\n  - output_assertion: {written}\n    # and\n"
    (tmp_path / "seed.yaml").write_text(text + "    description: d\n    verify_command: x #1\n")
    assert load_specification(str(tmp_path / "seed.yaml")).criteria[0].assertion == read


@pytest.mark.parametrize(
    ("rest", "named"),
    [
        ("output_assertion: PASSED", "belongs to no criterion"),
        ("acceptance-criteria: [more]", "did you mean 'acceptance_criteria'"),
        ("  - {description: d, verify_command: x, output_assertion: 3 passed, 0 failed}", "'0 failed' is cut off"),
    ],
)
def test_a_stray_part_is_refused(criterion, rest, named):
    with pytest.raises(InputError, match=named):
        criterion(rest)


def test_the_report_says_what_was_set_aside(project):
    seed = "goal: g\nacceptance_criteria: {description: d, verify_command: 'true', output_assertion: exit 0, rank: 1}"
    done = project.write({"seed.yaml": seed, "a.py": ""}).run("evaluate", "-s", "seed.yaml", "-a", ".")
    assert done.returncode == 0
    assert "the key 'rank' is not read; the output_assertion 'exit 0' was set aside" in done.stdout
