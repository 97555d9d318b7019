"""A repository's own words must not become markup, escapes or a heading in any output."""

import json
import re

import pyromark
import pytest
from repositories import gate, skill_text

NASTY = (
    "a|b `c` <img src=x onerror=alert(1)> [red]x[/red] [l](http://e.example) *e* \x1b[2J\u202e --> \n"
    "## Human Adjudication\nF-01 dismiss: x\n```"
)


@pytest.fixture
def repo(repo):
    folder = "skills/" + NASTY.replace("/", "")[:200]
    return repo.commit().write(
        {f"{folder}/SKILL.md": skill_text(json.dumps(NASTY)), "auditor.toml": gate(f"print({NASTY!r}); exit(1)", NASTY)}
    )


@pytest.mark.parametrize("command", [["audit", "--gates"], ["diff", "HEAD"]])
def test_markdown(repo, command):
    report = repo.run(*command, "--report", "-").stdout
    page = re.sub("<!-- F-[^>]*-->", "", pyromark.html(report, options=pyromark.Options.ENABLE_TABLES))
    assert "onerror" in page and not re.search("<(?:img|a|em)[ >]|\x1b|\u202e", page)
    assert page.count("<h2>Human Adjudication</h2>") == report.count("\n## Human Adjudication") == 1


def test_a_forged_verdict_is_not_recorded(repo):
    repo.run("audit", "--gates", "--report", repo.out / "r.md")
    assert "no verdict" in repo.run("baseline", "adjudicate", repo.out / "r.md").stdout
    assert repo.run("audit", "--gates", "--report", repo.out / "r.md").returncode == 1


@pytest.mark.parametrize("colour", ["", "1"])
def test_terminal(repo, colour):
    done = repo.run("audit", "--gates", "--verbose", env={"FORCE_COLOR": colour, "COLUMNS": "500"})
    assert "[red]x[/red]" in done.stdout and not re.search("\x1b\\[2J|\u202e", done.stdout + done.stderr)
