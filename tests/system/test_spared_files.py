"""An output never takes the place of what is audited, of an answer, or of the stream that it names."""

import os
import shutil
import signal
import subprocess
import sys

import pytest
from repositories import AUDITOR, ENTRY, GUIDE, body, gate, wait_for

PLUGIN = {".claude-plugin/plugin.json": '{"name": "rows"}', "hooks/stop.sh": "exit 0\n", "agents/a.md": "A.\n"}
FLAGS = ["--json", "--report", "--sarif", "--html", "--out"]


@pytest.mark.parametrize("path", [ENTRY, GUIDE, "AGENTS.md", "README.md", *PLUGIN, "notes/prompt.txt"])
def test_an_audited_file_is_never_overwritten(repo, path):
    repo.write(PLUGIN | {"auditor.toml": 'root_prompts = ["notes/prompt.txt"]\n', "notes/prompt.txt": "A.\n"})
    before = repo.snapshot()
    for words in [*(["check", flag] for flag in FLAGS), ["check", "--force", "--json"], ["collect", "--out"]]:
        assert "give it as a path" in repo.refuses(*words, path)
    assert repo.snapshot() == before


@pytest.mark.parametrize("path", ["docs/terms.md", "CLAUDE.local.md", ".claude/plugins/installed_plugins.json"])
def test_nor_is_what_a_host_loads(repo, path):
    repo.write({"AGENTS.md": "@docs/terms.md\n", path: "Mine.\n"})
    assert "never overwritten" in repo.refuses("cost", "--json", path) and repo.read(path) == "Mine.\n"


def test_nor_does_a_companion_overwrite_a_skill(repo):
    before = repo.read(ENTRY)
    assert "never overwritten" in repo.refuses("compose", "--phase", "after_plan", "--output", ENTRY)
    assert repo.read(ENTRY) == before


@pytest.mark.parametrize(
    "words",
    [
        *(["check", flag] for flag in FLAGS),
        ["cost", "--json"],
        ["hosts", "--json"],
        ["powers", "--json"],
        ["history", "--svg"],
        ["history", "--json"],
        ["diff", "HEAD", "--json"],
        ["diff", "HEAD", "--report"],
    ],
    ids=" ".join,
)
def test_an_empty_file_and_our_own_output_are_overwritten(repo, words):
    repo.commit().write({"skills/alpha/out": "", "other.txt": "Old.\n"})
    for path in ("skills/alpha/out", "skills/alpha/out", "other.txt"):
        assert repo.run(*words, path).returncode == 0 and len(repo.read(path)) > 10


@pytest.mark.skipif(os.name == "nt", reason="needs /dev")
@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_an_output_that_is_a_stream_is_appended_to(repo, stream):
    for name in (f"/dev/{stream}", repo.out / "log.txt"):
        (repo.out / "log.txt").write_text("Earlier.\n")
        with open(repo.out / "log.txt", "a") as log:
            subprocess.run([*AUDITOR, "check", "--report", name], cwd=repo.root, **{stream: log}, check=True)
        assert (repo.out / "log.txt").read_text().startswith("Earlier.\n# Skills audit")


def test_an_answer_that_is_written_while_the_gates_run_is_kept(repo):
    report = repo.out / "report.md"
    repo.write(body("[a](gone.md)")).run("audit", "--gates", "--report", report)
    repo.write({"auditor.toml": gate(f"open({str(report)!r}, 'a').write('F-01 uphold')")})
    assert "below Human Adjudication" in repo.refuses("audit", "--gates", "--report", report)
    assert report.read_text("utf-8").endswith("F-01 uphold")


@pytest.mark.skipif(sys.platform == "win32", reason="has no SIGHUP")
def test_a_hangup_leaves_no_copy_of_an_archive(repo, tmp_path):
    archive = shutil.make_archive(tmp_path / "skills", "zip", repo.root)
    with repo.start("diff", archive, archive, env=repo.environment({"TMPDIR": str(repo.out)})) as process:
        wait_for(lambda: any(repo.out.glob("*/skills")))
        process.send_signal(signal.SIGHUP)
    assert (process.returncode, list(repo.out.iterdir())) == (130, [])


def test_an_answer_in_the_page_is_never_overwritten(repo):
    page = repo.out / "r.html"
    repo.run("check", "--html", page)
    page.write_text(answered := page.read_text("utf-8") + "<p>Fine by me.</p>", "utf-8")
    assert "below Human Adjudication" in repo.refuses("check", "--html", page)
    assert page.read_text("utf-8") == answered


def test_an_answered_report_is_refused_before_any_gate_runs(repo):
    repo.write({"auditor.toml": gate("open('ran', 'w')")})
    (repo.out / "r.md").write_text("## Human Adjudication\n\nFine by me.\n", "utf-8")
    assert "below Human Adjudication" in repo.refuses("audit", "--gates", "--report", repo.out / "r.md")
    assert not (repo / "ran").exists()
