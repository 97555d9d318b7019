import os
import pty
import re
import subprocess

import pytest
from repositories import AUDITOR, body, skill_text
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
