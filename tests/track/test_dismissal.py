"""`baseline dismiss` records a verdict for one place, and nothing else."""

import json

import pytest
from repositories import BASELINE_FILE, ENTRY, GO, body, marketplace, run_here, skill_text

MARCH_SECOND = "1803945600"  # 2027-03-02


@pytest.fixture
def repo(repo):
    return repo.commit(body("[a](gone.md)\n[b](lost.md)\nRun `python scripts/go.py`.") | {GO: "def (\n"})


def dismiss(repo, place, *flags):
    return repo.run("baseline", "dismiss", place, "--reason", "made by the build", *flags)


def dismissed(repo):
    return sorted(f"{f['criterion']}:{f['line']}" for f in repo.check()["findings"] if f["status"] == "dismissed")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ([f"{ENTRY}:5"], ["L-09:5"]),
        ([f"./{ENTRY}:6:5"], ["L-09:6"]),
        ([ENTRY], ["L-09:5", "L-09:6"]),
        (["skills/alpha"], ["L-09:5", "L-09:6", "L-14:1"]),
        (["skills/alpha/", "--select", "L-14"], ["L-14:1"]),
    ],
)
def test_only_the_findings_at_the_place_are_dismissed(repo, words, expected):
    assert dismiss(repo, *words).returncode == 0
    assert dismissed(repo) == expected
    assert repo.check("--new-only")["exit"] == (len(expected) < 3)


def test_it_says_what_it_dismissed(repo):
    assert dismiss(repo, f"{ENTRY}:5").stdout.splitlines() == [
        f"{BASELINE_FILE}: dismissed 1 finding",
        f"  error L-09 {ENTRY}:5: gone.md does not exist",
    ]


def test_the_baseline_is_the_one_that_an_answered_report_gives(repo):
    report = repo.run("check", "--report", "-").stdout + "F-01 dismiss until 2027-03-01: made by the build\n"
    (repo.out / "report.md").write_text(report, "utf-8")
    repo.run("baseline", "adjudicate", repo.out / "report.md")
    answered = repo.read(BASELINE_FILE)
    dismiss(repo.write({BASELINE_FILE: None}), f"{ENTRY}:5", "--until", "2027-03-01")
    assert repo.read(BASELINE_FILE) == answered


def test_an_existing_baseline_gains_only_the_verdicts(repo):
    repo.run("baseline", "update")
    before = json.loads(repo.read(BASELINE_FILE))
    repo.write({"skills/beta/tests": None, "AGENTS.md": "# Rules\n" * 50})
    for line in (5, 6, 5):
        dismiss(repo, f"{ENTRY}:{line}")
    after = json.loads(repo.read(BASELINE_FILE))
    assert len(after["adjudications"]) == 2
    assert after | {"adjudications": []} == before


def test_it_lapses_after_its_day(repo):
    dismiss(repo, "skills/alpha", "--until", "2027-03-01")
    assert repo.run("check", env={"SOURCE_DATE_EPOCH": "1803859200"}).returncode == 0
    assert repo.run("check", env={"SOURCE_DATE_EPOCH": MARCH_SECOND}).returncode == 1


def test_the_place_runs_from_where_the_user_stands(repo):
    run_here(["baseline", "dismiss", "SKILL.md:5", "--reason", "x"], repo / "skills/alpha", repo.environment())
    assert dismissed(repo) == ["L-09:5"]


def test_a_finding_about_a_whole_file_is_at_its_first_line(repo):
    repo.write({"skills/beta/tests": None})
    assert "C-01" in dismiss(repo, "skills/beta/SKILL.md:1").stdout


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["dismiss", ENTRY], "needs a reason"),
        (["dismiss", ENTRY, "--reason", " "], "needs a reason"),
        (["dismiss", "--reason", "x"], "needs a place"),
        (["dismiss", "gone.md:3", "--reason", "x"], "gone.md: no such file"),
        (["dismiss", f"{ENTRY}:2", "--reason", "x"], "lines that have one: 5, 6"),
        (["dismiss", "skills/beta", "--reason", "x"], "no error or warning at skills/beta"),
        (["dismiss", ENTRY, "--reason", "x", "--until", "May"], "'May' is not a date"),
        (["dismiss", ".", "--reason", "x", "--select", "C-09"], "BLOCKER cannot be dismissed"),
        (["update", "--reason", "x"], "are for `auditor baseline dismiss`"),
    ],
)
def test_bad_input_records_nothing(repo, words, said):
    assert said in repo.refuses("baseline", *words)
    assert not (repo / BASELINE_FILE).exists()


def test_a_blocker_among_them_records_nothing(repo):
    repo.write({"auditor.toml": '[rules.L-14]\nseverity = "BLOCKER"\n'})
    assert "BLOCKER cannot be dismissed" in repo.refuses("baseline", "dismiss", "skills/alpha", "--reason", "x")
    assert not (repo / BASELINE_FILE).exists()


@pytest.fixture
def left_out(project):
    """`check` warns of beta with P-20, which yields to a house rule in `audit`."""
    skills = {ENTRY: skill_text(), "skills/beta/SKILL.md": skill_text("beta", "Joins two tables.")}
    return project.commit(skills | marketplace({"source": "./", "strict": False, "skills": ["./skills/alpha"]}))


def test_what_only_check_shows_can_be_dismissed_for_good(left_out):
    dismiss(left_out, "skills/beta/SKILL.md:1")
    left_out.run("baseline", "prune")
    assert [(f["criterion"], f["status"]) for f in left_out.check()["findings"]] == [("P-20", "dismissed")]


def test_what_only_check_shows_is_known_after_an_update(left_out):
    left_out.run("baseline", "update")
    assert [(f["criterion"], f["status"]) for f in left_out.check()["findings"]] == [("P-20", "known")]


def test_what_only_check_shows_is_not_taken_for_fixed(left_out):
    left_out.run("baseline", "update")
    assert left_out.json("diff")["changes"] == []
