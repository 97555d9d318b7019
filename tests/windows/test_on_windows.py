"""What only Windows does: a shell that expands nothing, a narrow code page, and drives."""

import os
import subprocess

import pytest
from repositories import AUDITOR, body

pytestmark = pytest.mark.skipif(os.name != "nt", reason="needs Windows")


def test_a_pattern_is_expanded(repo):
    assert repo.check("skills/*")["skills"] == ["skills/alpha", "skills/beta"]


def test_redirected_output_is_utf8(repo):
    repo.write(body("[a](表.md)"))
    done = subprocess.run([*AUDITOR, "check"], cwd=repo.root, env=repo.environment(), capture_output=True)
    assert "表.md does not exist" in done.stdout.decode()


def test_paths_on_two_drives(repo):
    here = os.path.join(os.path.dirname(__file__), "..", "sample")
    if os.path.splitdrive(os.path.abspath(here))[0] == repo.root.drive:
        pytest.skip("needs two drives")
    assert "several drives" in repo.refuses("check", "skills/alpha", here)
    assert repo.check(here)["skills"]
