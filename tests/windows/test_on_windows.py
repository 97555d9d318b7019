"""What only Windows does: a shell that expands nothing, a narrow code page, drives, locks, and its own file names."""

import json
import os
import shutil
import stat
import subprocess
import sys
import zipfile

import pytest
from repositories import AUDITOR, BASELINE_FILE, ENTRY, Repository, body, skill_text

from auditor.system.outputs import lock_folder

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


def test_two_baseline_commands_take_turns(repo, tmp_path):
    repo.write(body("[a](gone.md)") | {"skills/beta/tests": None})
    other = Repository(tmp_path / "other").fill()
    with lock_folder(str(repo.root).upper()):  # the same folder, spelt another way
        runs = [repo.start("baseline", "update", "--skills", name) for name in ("alpha", "beta")]
        # Twice as long as they need, however slow the machine is.
        for _ in range(2):
            other.start("baseline", "update").communicate()
        assert [run.poll() for run in runs] == [None, None]
    assert [(run.communicate()[1], run.returncode) for run in runs] == [(b"", 0)] * 2
    known = json.loads(repo.read(BASELINE_FILE))["known_findings"]
    assert [entry["path"] for entry in known] == [ENTRY, "skills/beta/SKILL.md"]


def test_a_program_in_the_repository_is_not_taken_for_git(repo):
    (repo / ".git").mkdir()
    (repo / ".git/index").touch()
    shutil.copy(sys.executable, repo / "git.exe")
    done = repo.run("check", env={"PATH": os.path.dirname(sys.executable)})
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("name", [".git./config", "alpha/NUL", "alpha/notes.md.", "alpha/why?.md"])
def test_an_archive_with_a_name_that_windows_cannot_hold_is_refused(project, name):
    with zipfile.ZipFile(project / "a.zip", "w") as archive:
        archive.writestr("alpha/SKILL.md", skill_text())
        archive.writestr(name, "")
    assert project.refuses("check", "a.zip") == f"auditor: a.zip: Windows cannot hold the entry {name}\n"


@pytest.mark.parametrize("mode", [stat.S_IWRITE, stat.S_IREAD], ids=["writable", "read-only"])
def test_an_output_that_another_program_has_open_leaves_no_temporary_file(repo, mode):
    output = repo.out / "findings.json"
    output.touch()
    output.chmod(stat.S_IREAD | mode)
    with output.open():
        assert "cannot write" in repo.refuses("check", "--json", output)
    assert list(repo.out.iterdir()) == [output]


def test_an_output_may_be_the_null_device(repo):
    assert repo.run("check", "--json", "NUL").returncode == 0


@pytest.mark.parametrize("separator", ["/", "\\"])
def test_installed_powers_have_short_paths_with_one_separator(project, separator):
    work = str(project / "work").replace("\\", separator)
    servers = {"projects": {work: {"mcpServers": {"rows": {"command": "rows"}}}}}
    entry = skill_text(extra="allowed-tools: Bash\n")
    project.write({"home/.claude.json": json.dumps(servers), "work/.claude/skills/alpha/SKILL.md": entry})
    shown = project.run("powers", "--installed", "work", "--home", "home", env={}).stdout
    assert "  .claude/skills/alpha/SKILL.md:4" in shown
    assert "  ~/.claude.json:1" in shown
