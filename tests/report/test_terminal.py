import os
import pty
import re
import subprocess

import pytest
from repositories import AUDITOR, GUIDE, TOO_DEEP, body, skill_text
from rich.cells import cell_len


def on_a_terminal(repo, *arguments, **variables):
    ours, theirs = pty.openpty()
    shown = b""
    with repo.start(
        *arguments, stdout=theirs, stderr=theirs, env=repo.environment({"TERM": "xterm-256color", **variables})
    ):
        os.close(theirs)
        with os.fdopen(ours, "rb", buffering=0) as screen, pytest.raises(OSError):
            while chunk := screen.read(65536):
                shown += chunk
            raise OSError("the end, on systems that do not raise it themselves")
    return shown.decode().replace("\r\n", "\n")


def test_a_finding_shows_its_place_line_remedy_and_evidence(repo):
    lines = repo.write(body("See [it](references/GUIDE.md).")).run("audit").stdout.splitlines()
    assert lines[:4] == [
        "error L-09 Link in SKILL.md leads nowhere (F-01)",
        "  skills/alpha/SKILL.md:5: references/GUIDE.md does not exist in that letter case",
        "  5 │ See [it](references/GUIDE.md).",
        "  remedy: The file is references/guide.md.",
    ]
    assert repo.shell(lines[4].removeprefix("  evidence: ")) == 0
    assert "exits 0" in lines[6] and lines[7] == "FAIL: 1 error in 2 skills"
    assert lines[8].startswith("Next: auditor explain L-09")
    assert repo.run("audit", "--quiet").stdout == "FAIL: 1 error in 2 skills\n"


def test_400_skills_fit_and_a_lone_high_comes_first(repo):
    repo.write(
        {**body("[a](gone.md)"), **{f"skills/s{n}/SKILL.md": skill_text(f"s{n}", "a" * 600) for n in range(400)}}
    )
    shown = repo.run("audit").stdout
    assert shown.startswith("error L-09") and shown.count("\n") < 200 and "400 findings in 400 skills" in shown
    assert repo.run("audit", "--verbose").stdout.count("HIGH C-01") == 400


def test_colour_links_and_no_colour(repo):
    repo.write(body("[a](gone.md)"))
    assert "\x1b]8;" in on_a_terminal(repo, "audit")
    assert "\x1b" not in on_a_terminal(repo, "audit", NO_COLOR="1") + repo.run("audit").stdout


def test_a_narrow_window_with_wide_characters(repo):
    repo.write(body("漢字" * 40 + "[a](消えた文書の長い名前です.md)"))
    lines = on_a_terminal(repo, "audit", COLUMNS="40", NO_COLOR="1").splitlines()
    assert max(cell_len(line) for line in lines if not re.match(r"  evidence:|Next:", line)) <= 40


def test_a_narrow_encoding_gets_a_plain_gutter(repo):
    shown = repo.write(body("[a](gone.md)")).run("audit", env={"PYTHONIOENCODING": "cp1252"}).stdout
    assert "5 | [a](gone.md)" in shown


def test_evidence_says_where_it_runs(repo):
    repo.write(body("See [a](gone.md)."))
    done = subprocess.run([*AUDITOR, "check"], cwd=repo.root / "skills", capture_output=True, text=True)
    assert "Run in .., an evidence command" in done.stdout


UNTESTED = {"skills/alpha/tests": None, "skills/beta/tests": None}
MISSPELT = body("Read references/GUIDE.md first.")
MANY_WARNINGS = {f"skills/alpha/references/{n}.md": f"[a](gone{n}.md)\n" for n in range(6)}


@pytest.mark.parametrize(
    ("edits", "step"),
    [
        (UNTESTED | body("[a](gone.md)"), "auditor explain L-09 "),
        (MANY_WARNINGS | body("[a](gone.md) See references/ for more."), "auditor explain L-09 "),
        (MISSPELT | {"skills/beta/tests": None}, "auditor explain C-01 "),
        (MISSPELT | UNTESTED, "auditor init  # turn off the house rules that no skill here follows, such as C-01"),
        (MISSPELT | UNTESTED | {"auditor.toml": ""}, "auditor audit --select C-01 --verbose "),
    ],
    ids=["broken before house", "error before a crowd", "house before a warning", "unfollowed", "configured"],
)
def test_the_next_step_names_what_failed_the_run(repo, edits, step):
    assert repo.write(edits).run("audit").stdout.splitlines()[-1].startswith(f"Next: {step}")


def test_the_next_step_of_an_incomplete_run_names_an_incomplete_rule(repo):
    repo.write(MISSPELT | {GUIDE: TOO_DEEP})
    rule = next(rule["id"] for rule in repo.check()["rules"] if rule["state"] == "incomplete")
    assert repo.run("check").stdout.splitlines()[-1].startswith(f"Next: auditor check --select {rule} --verbose")


def test_a_failing_house_rule_shows_its_remedy(repo):
    remedy = repo.write(UNTESTED).audit()["findings"][0]["remedy"]
    assert f"\n    remedy: {remedy}\n" in repo.run("audit").stdout
