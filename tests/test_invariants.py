"""The design's invariants, each observed from outside the program."""

import os
import shutil
import signal
import subprocess
import sys
from collections import Counter

import pytest
from repositories import PROJECT, Link, Repository, body, described, gate, is_running, wait_for

MESSY = {
    **body("[a](gone.md) [b](../beta/) `references/é.md` https://example.com/a.md"),
    "skills/alpha/scripts/go.py": "import lxml, yaml, bs4\nopen('ran', 'w')\n",
    "skills/alpha/references/naïve.md": "x\n" * 1001,
    "skills/beta/tests": None,
}
FORMATS = ("json", "report", "sarif", "html")
SPY = """
import os, sys
def hook(event, arguments):
    if event.startswith("socket.") or event in ("import", "open"):
        os.write(log, f"{os.getpid()} {event} {arguments[0]}\\n".encode(errors="replace"))
log = os.open(os.environ["SPY_LOG"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)
sys.addaudithook(hook)
"""


def outputs(repo):
    return [word for name in FORMATS for word in (f"--{name}", repo.out / name)]


@pytest.fixture
def events(repo, project):
    """What every Python process of an audit did."""
    project.write({"sitecustomize.py": SPY})
    repo.write({**MESSY, "skills/alpha/out": Link(project / "secret.md")})
    project.write({"secret.md": "secret"})
    # The page also lists powers, for which files are read again as they are, whatever the configuration says.
    repo.run("audit", *outputs(repo)[:-2], env={"PYTHONPATH": str(project.root), "SPY_LOG": str(project / "log")})
    return [line.split(" ", 2) for line in project.read("log").splitlines()]


def test_no_network(events):
    assert len({pid for pid, _, _ in events}) == 2
    assert [event for _, event, _ in events if event.startswith("socket.")] == []


def test_facts_and_findings_are_separate_processes(events):
    collectors, judges = (
        {pid for pid, _, what in events if what.startswith(f"auditor.{part}")} for part in ("collect", "judge")
    )
    assert len(collectors) == len(judges) == 1 and collectors != judges


def test_the_collector_opens_each_file_once_and_nothing_outside(events, repo):
    collector = next(pid for pid, _, what in events if what.startswith("auditor.collect"))
    opened = [what for pid, event, what in events if (pid, event) == (collector, "open") and str(repo.root) in what]
    assert [path for path, count in Counter(opened).items() if count > 1] == []
    assert len(opened) > 8
    assert not [what for _, _, what in events if what.endswith(("secret.md", "alpha/out"))]


def test_the_same_bytes_anywhere(repo, tmp_path):
    repo.write(MESSY).run("audit", *outputs(repo), env={"PYTHONHASHSEED": "1"})
    other = Repository(tmp_path / "else where é" / repo.root.name)  # the page is titled by the folder
    shutil.copytree(repo.root, other.root, dirs_exist_ok=True)
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    other.run(
        "audit",
        *outputs(other),
        env={"PYTHONHASHSEED": "2", "TZ": "Asia/Tokyo", "SOURCE_DATE_EPOCH": "0", **ascii_only},
    )
    for name in FORMATS:
        assert (repo.out / name).read_bytes() == (other.out / name).read_bytes()
    assert "naïve" in (repo.out / "json").read_text("utf-8")


def test_collect_then_judge_equals_audit(repo):
    repo.write(MESSY).run("collect", "--out", repo.out / "facts.json")
    assert repo.json("judge", "--facts", repo.out / "facts.json") == repo.audit()


def test_the_tree_is_unchanged_and_nothing_in_it_runs(repo):
    hijack = "open('ran', 'w')\n"
    repo.commit(
        {**MESSY, "auditor/__init__.py": hijack, "yaml.py": hijack, "rows.py": "", "auditor.toml": gate("import rows")}
    )
    before = repo.snapshot()
    assert repo.run("audit", "--gates", *outputs(repo), env={"PYTHONDONTWRITEBYTECODE": ""}).returncode == 1
    assert repo.snapshot() == before


@pytest.mark.parametrize("edits", [{}, MESSY, described("Sorts: rows")])
def test_the_report_ends_at_human_adjudication(repo, edits):
    assert repo.write(edits).run("audit", "--report", "-").stdout.endswith("\n\n## Human Adjudication\n")


def test_a_crash_is_one_line_and_exit_2(repo):
    code = "import auditor.judge.findings as f, auditor.cli.main as m; f.Counter = None; m.run()"
    done = subprocess.run([sys.executable, "-P", "-c", code, "audit"], cwd=repo.root, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and "internal error" in done.stderr


@pytest.mark.parametrize("whole_group", [True, False])
def test_ctrl_c_exits_130_and_leaves_nothing(repo, whole_group):
    pid = repo.out / "pid"
    repo.write(
        {"auditor.toml": gate(f"import os, time; open({str(pid)!r}, 'w').write(str(os.getpid())); time.sleep(99)")}
    )
    with repo.start("audit", "--gates", "--json", repo.out / "f.json", start_new_session=True) as audit:
        wait_for(lambda: pid.exists() and pid.read_text())
        (os.killpg if whole_group else os.kill)(audit.pid, signal.SIGINT)
        assert b"Traceback" not in audit.communicate(timeout=30)[1]
    assert audit.returncode == 130 and list(repo.out.iterdir()) == [pid]
    wait_for(lambda: not is_running(pid.read_text()))


def test_the_layers_hold():
    linter = os.path.join(os.path.dirname(sys.executable), "lint-imports")
    done = subprocess.run([linter, "--no-cache"], cwd=PROJECT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
