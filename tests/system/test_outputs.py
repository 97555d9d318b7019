import json
import os
import resource
import signal

import pytest
from repositories import body, gate


def test_all_or_none(repo):
    assert "folder does not exist" in repo.refuses(
        "audit", "--json", repo.out / "f.json", "--report", repo.out / "no/r.md"
    )
    assert list(repo.out.iterdir()) == []


def small_disk():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300))


def test_a_full_disk_leaves_the_old_files_whole(repo):
    repo.run("baseline", "update")
    (repo.out / "r.md").write_text("old")
    before = repo.read("baseline/baseline.json")
    repo.write(body("[a](gone.md)"))
    for command in (["baseline", "update"], ["audit", "--report", repo.out / "r.md"]):
        done = repo.run(*command, preexec_fn=small_disk)
        assert done.returncode == 2 and "cannot write" in done.stderr
    assert (repo.read("baseline/baseline.json"), (repo.out / "r.md").read_text()) == (before, "old")
    assert (os.listdir(repo / "baseline"), os.listdir(repo.out)) == (["baseline.json"], ["r.md"])


def test_a_tracked_file_needs_force_and_no_gate_runs_first(repo):
    repo.commit({"report.md": "old", "auditor.toml": gate("pass")})
    assert (
        repo.refuses("audit", "--gates", "--report", "report.md")
        == "auditor: report.md: git tracks this file; pass --force to overwrite it\n"
    )
    assert repo.run("audit", "--gates", "--report", "report.md", "--force").returncode == 0
    assert repo.read("report.md").startswith("# Skills audit")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("flag", ["--report", "--json"])
def test_an_answered_report_is_never_overwritten(repo, encoding, flag):
    report = repo.out / "r.md"
    assert [repo.run("audit", "--report", report).returncode for _ in range(2)] == [0, 0]
    answered = (report.read_text("utf-8") + "\nLooks right.\n").replace("\n", "\r\n").encode(encoding)
    report.write_bytes(answered)
    assert "never overwritten" in repo.refuses("audit", flag, report, "--force")
    assert report.read_bytes() == answered


def test_two_outputs_cannot_share_a_place(repo):
    assert "place of its own" in repo.refuses("audit", "--json", "-", "--report", "-")


def test_a_device_is_written_to_and_not_replaced(repo):
    assert repo.run("audit", "--json", os.devnull).returncode == 0
    assert not os.path.isfile(os.devnull)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_a_new_file_gets_the_usual_mode_and_an_old_one_keeps_its_own(repo):
    new, old = repo.out / "new.json", repo.out / "old.md"
    old.touch(0o600)
    repo.run("audit", "--json", new, "--report", old, umask=0o027)
    assert [path.stat().st_mode & 0o777 for path in (new, old)] == [0o640, 0o600]


@pytest.mark.parametrize("command", ["check", "audit", "hosts", "cost", "powers", "history", "diff HEAD"])
def test_a_bare_json_is_standard_output(repo, command):
    explicit = repo.commit().run(*command.split(), "--json", "-").stdout
    assert explicit.startswith("{")
    assert repo.run(*command.split(), "--json").stdout == explicit


def test_a_folder_after_json_is_what_is_read(repo):
    assert json.loads(repo.commit().run("check", "--json", "skills/beta").stdout)["skills"] == ["skills/beta"]


@pytest.mark.parametrize("command", ["diff --json main", "history --json HEAD~1..HEAD"])
def test_a_revision_after_json_is_not_taken_for_a_file(repo, command):
    before = repo.commit().commit().snapshot()
    assert "give it before --json" in repo.refuses(*command.split())
    assert repo.snapshot() == before
