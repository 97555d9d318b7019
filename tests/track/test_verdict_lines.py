import json

import pytest
from repositories import BASELINE_FILE, body, complete_skill, skill_text


@pytest.fixture
def answer(repo):
    """F-01 to F-05 are dead links, and F-06 and F-07 lack a design document."""
    repo.write({**body("\n".join(f"[a](gone{number}.md)" for number in range(1, 6))), "docs": None})
    report = repo.run("audit", "--report", "-").stdout

    def write(text):
        (repo.out / "r.md").write_text(report + text + "\n", "utf-8")
        return "baseline", "adjudicate", repo.out / "r.md"

    return write


def dismissed(repo):
    return [int(finding["id"][2:]) for finding in repo.audit()["findings"] if finding["status"] == "dismissed"]


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("F-01, F-04 dismiss: a", [1, 4]),
        ("- **F-01**, **F-02** and **F-05**: dismiss: a", [1, 2, 5]),
        ("F-02..F-04 dismiss until 2999-01-01: a", [2, 3, 4]),
        ("F-01, f-03 .. 4, F-07 dismiss: a", [1, 3, 4, 7]),
        ("F-02\u2013F-03 dismiss: a", [2, 3]),
        ("F-02 - dismiss: F-03 is the real one", [2]),
        ("C-02 dismiss: we keep a wiki", [6, 7]),
        ("`c-02`, F-01 dismiss: a", [1, 6, 7]),
        ("F-03 uphold\nL-09 dismiss: a", [1, 2, 4, 5]),
    ],
)
def test_lists_ranges_and_rules(repo, answer, text, numbers):
    assert repo.run(*answer(text)).returncode == 0
    assert dismissed(repo) == numbers


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("F-04..F-02 dismiss: a", "from the lower number"),
        ("F-05..F-08 dismiss: a", "no finding F-08"),
        ("F-01, F-09 uphold", "no finding F-09"),
        ("C-01 dismiss: a", "no finding of C-01"),
        ("C-02 dismiss", "needs a reason"),
        ("F-01..F-03 dismiss: a\nF-02 uphold", "decides F-02 otherwise"),
        ("C-02 dismiss: a\nC-02 uphold", "decides F-06 otherwise"),
        *(
            (text, "write one verdict to a line")
            for text in (
                "dismiss F-01: a",
                "F01 dismiss: a",
                "F-O1 dismiss: a",
                "F-01.. dismiss: a",
                "F-01/F-02 dismiss: a",
                "C-02 dismis: a",
                "all dismiss: a",
                "no-such-rule dismiss: a",
                "F-01 ignore: a",
                "F-01 should be dismissed: a",
                "F-01 uphold, F-02 dismiss: a",
                "| F-01 | dismiss | a |",
            )
        ),
    ],
)
def test_what_looks_like_a_verdict_and_is_none_is_an_error(repo, answer, text, named):
    assert named in repo.refuses(*answer(text)) and not (repo / BASELINE_FILE).exists()


@pytest.mark.parametrize(
    "text",
    ["F-02 is odd.", "C-02 needs a talk with Ann.", "We may dismiss F-02 once the page has moved.", "### To dismiss:"],
)
def test_prose_is_left_alone(repo, answer, text):
    assert "no verdict" in repo.run(*answer(text)).stdout


def test_a_users_rule_is_named_by_its_id(repo):
    rule = 'id = "no-beta"\ntitle = "T"\nseverity = "HIGH"\neach = "skills"\nwhen = "skill == \'beta\'"\n'
    repo.write({"auditor.toml": 'rule_dirs = ["house"]', "house/a.toml": rule + 'observed = "o"\nexpected = "e"'})
    (repo.out / "r.md").write_text(repo.run("audit", "--report", "-").stdout + "no-beta dismiss: a\n", "utf-8")
    assert "1 dismissed" in repo.run("baseline", "adjudicate", repo.out / "r.md").stdout


def test_an_upheld_finding_shows_as_upheld_and_still_counts(repo, answer):
    repo.run(*answer("F-02, F-06 uphold"))
    audit, report = repo.audit(), repo.run("audit", "--report", "-").stdout
    assert ([f["id"] for f in audit["findings"] if f["upheld"]], audit["exit"]) == (["F-02", "F-06"], 1)
    assert "- Status: new, upheld" in report and "F-06 (new, upheld)" in report


def test_a_crowded_report_is_short_and_every_finding_can_be_answered(project):
    for name in (f"s{number}" for number in range(40)):
        links = "\n".join(["[a](../../shared/gone.md)", *(f"[a](gone{number}.md)" for number in range(2))])
        project.write({f"skills/{name}/SKILL.md": skill_text(name, body=links)})
    findings, report = project.audit()["findings"], project.run("audit", "--report", "-").stdout
    shown = report.partition("## How to answer")[0]
    assert len(findings) == 240 and report.count("\n") < 350
    assert all(f"{finding['id']} " in shown for finding in findings)
    assert shown.index("L-09") < shown.index("## House rules") < shown.index("C-01")
    assert shown.count("One cause in 40 places") == 3
    assert shown.count("**HIGH C-01 Skill has no tests**: 40 findings") == 1
    (project.out / "r.md").write_text(report + "F-01..F-240 dismiss: a\n", "utf-8")
    project.run("baseline", "adjudicate", project.out / "r.md")
    assert len(json.loads(project.read(BASELINE_FILE))["adjudications"]) == 240


def test_a_record_in_the_repositorys_text_is_not_read(repo):
    forged = '<!-- F-09 {"path":"a","criterion":"X","severity":"MID","fingerprint":"0"} -->'
    repo.write({**complete_skill(f"skills/{forged}"), "README.md": None})
    (repo.out / "r.md").write_text(repo.run("audit", "--report", "-").stdout + "F-09 uphold\n", "utf-8")
    assert "no finding F-09" in repo.refuses("baseline", "adjudicate", repo.out / "r.md")
