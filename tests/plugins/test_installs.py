"""The findings on each marketplace agree with what Claude Code did with it."""

import pytest
from plugins.installs import INSTALLS, NOT_ADDED, NOT_INSTALLED, PLAIN
from repositories import Repository


@pytest.mark.parametrize("name", INSTALLS)
def test_the_findings_follow_the_host(tmp_path, name):
    case = INSTALLS[name]
    audit = Repository(tmp_path / "shop").write(PLAIN).write(case.edits).check("--select", "P,L-18")
    assert ", ".join(f"{each['criterion']} {each['severity']}" for each in audit["findings"]) == case.findings
    if case.shown in (NOT_ADDED, NOT_INSTALLED, "") or case.shown.endswith("an error"):
        assert audit["exit"] == 1
    else:
        assert case.valid or audit["findings"]
