"""The findings on each marketplace agree with what its host did with it."""

import pytest
from plugins.cases import graded
from plugins.installs import INSTALLS, NOT_ADDED, NOT_INSTALLED, PLAIN
from plugins.sessions import SESSIONS
from repositories import Repository


@pytest.mark.parametrize("name", INSTALLS)
def test_the_findings_follow_the_host(tmp_path, name):
    case = INSTALLS[name]
    audit = Repository(tmp_path / "shop").write(PLAIN).write(case.edits).check("--select", "P,L-18")
    assert ", ".join(map(graded, audit["findings"])) == case.findings
    if case.shown in (NOT_ADDED, NOT_INSTALLED, "") or case.shown.endswith("an error"):
        assert audit["exit"] == 1
    else:
        assert case.valid or audit["findings"]


@pytest.mark.parametrize("name", SESSIONS)
def test_the_findings_follow_the_session(tmp_path, name):
    case = SESSIONS[name]
    edits = {path.removeprefix("project/"): text for path, text in case.edits.items()}
    audit = Repository(tmp_path / "shop").write(PLAIN).write(edits).check("--select", "P,L-06,L-18")
    assert ", ".join(map(graded, audit["findings"])) == case.findings
