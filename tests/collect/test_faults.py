"""What people commit, and what machines do: none of it may give a traceback, a hang or a false pass."""

import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from repositories import (
    ENTRY,
    GO,
    GUIDE,
    Executable,
    Link,
    Repository,
    body,
    complete_skill,
    described,
    is_running,
    places,
    skill_text,
    states,
    wait_for,
)

BOMB = "a: &a [x, x]\n" + "".join(
    f"{chr(98 + n)}: &{chr(98 + n)} [{', '.join([f'*{chr(97 + n)}'] * 9)}]\n" for n in range(12)
)

PAST_A_LIMIT = {
    "size": ({GUIDE: "x" * (17 << 20)}, GUIDE, "C-06"),
    "YAML depth": (described("[" * 100_000), ENTRY, "L-01"),
    "YAML block depth": (described("x", "a:\n" + "- " * 50_000 + "b\n"), ENTRY, "L-01"),
    "aliases": (described("x", BOMB), ENTRY, "C-05"),
    "recursive alias": (described("x", "a: &a [*a]\n"), ENTRY, "L-03"),
    "Markdown depth": ({GUIDE: ">" * 100_000 + " [a](b.md)"}, GUIDE, "L-10"),
    "Markdown marks": ({GUIDE: "[a](b.md) " * 130_000}, GUIDE, "L-10"),
    "brackets": ({GO: "x = " + "(" * 50_000 + ")" * 50_000}, GO, "L-14"),
    "operators": ({GO: "type A = int\nx = " + "-" * 100_000 + "1"}, GO, "L-14"),
    "chain": ({GO: "x = " + "a + " * 100_000 + "1"}, GO, "L-16"),
    "elif": ({GO: "if a: pass\n" + "elif a: pass\n" * 20_000 + "import lxml\n"}, GO, "L-16"),
    "indentation": ({GO: "".join(" " * n + "if a:\n" for n in range(3000))}, GO, "L-14"),
    "JSON depth": ({".claude-plugin/plugin.json": "[" * 200_000}, ".claude-plugin/plugin.json", "L-18"),
}


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_past_a_limit_the_file_is_named_and_the_rest_stands(repo, name):
    edits, path, rule = PAST_A_LIMIT[name]
    repo.write({**edits, "docs/explanation/architecture/beta-design.md": None})
    repo.write({"auditor.toml": 'ignore = ["G-02"]\n[rules.C-06]\nlimit = 99999\n'})
    done = repo.run("audit", "--report", "-", preexec_fn=capped if sys.platform == "linux" else None)
    assert done.returncode == 2 and path in done.stderr
    audit = repo.audit()
    assert (states(audit)[rule], places(audit)) == ("incomplete", ["C-02 skills/beta/SKILL.md"])


def test_large_files_below_the_limits_are_read_whole(repo):
    links = "".join(f"[a](references/gone{number}.md) " for number in range(10_000))
    repo.write({GUIDE: links, **body("see scripts/ " * 100_000 + "[z](last.md)")})
    found = repo.audit("--select", "L")["findings"]
    assert (len(found), found[0]["subject"]) == (10_001, "last.md")


@pytest.mark.parametrize("path", [ENTRY, GUIDE, "AGENTS.md"])
def test_a_named_pipe(repo, path):
    os.mkfifo(repo.write({path: None}) / path)
    audit = repo.audit()
    assert (audit["exit"], audit["unread"][path]) == (2, "not a regular file")


@pytest.mark.parametrize("name", [b"caf\xe9.md", b"a\nb.md", b"\x1b[31m.md"])
def test_odd_names(repo, name):
    Path(os.fsdecode(os.fsencode(repo / "skills/alpha") + b"/" + name)).write_text("x\n" * 1001 + "[a](gone.md)")
    repo.commit({".gitignore": "*.tmp\n"})
    findings = repo.audit("--select", "C,L")["findings"]
    assert [repo.shell(finding["evidence_cmd"]) for finding in findings] == [0, 0]
    assert repo.run("baseline", "update").returncode == 0
    assert {finding["status"] for finding in repo.audit()["findings"]} == {"known"}
    assert repo.json("diff", "HEAD")["changes"] == []


@pytest.mark.parametrize(("call", "path"), [("open", GUIDE), ("os.scandir", "skills/alpha/tests")])
@pytest.mark.parametrize("error", ["PermissionError(13, 'Permission denied')", "FileNotFoundError(2, 'No such file')"])
def test_what_is_forbidden_or_vanishes_is_incomplete(repo, project, call, path, error):
    # Permissions do not bind root, so the refusal is raised where the system would raise it.
    hook = (
        "import sys\ndef hook(e, a):\n"
        f"    if e == {call!r} and str(a[0]).endswith({path!r}): raise {error}\nsys.addaudithook(hook)\n"
    )
    audit = repo.audit(env={"PYTHONPATH": str(project.write({"sitecustomize.py": hook}).root)})
    assert (audit["exit"], list(audit["unread"]), audit["findings"]) == (2, [path], [])


def test_long_paths_and_starry_patterns_do_not_hang(repo):
    long = "a/" * 400_000
    repo.write({**body(f"[a]({long}b.md)"), "README.md": long, ".gitignore": "*a" * 12 + "*b\nn[[:digit:]].md\n"})
    done = repo.write({"skills/alpha/" + "a" * 200: "", "skills/alpha/n1.md": "[a](gone.md)"}).run("audit")
    assert (done.returncode, done.stderr, "L-10" in done.stdout) == (0, "", False)


def test_without_git(repo, project):
    repo.commit({".gitignore": "old/\n[\n", "old/x/SKILL.md": ""})
    no_git = {"PATH": str(project.root)}
    assert repo.audit(env=no_git)["exit"] == 0
    assert "git is not installed" in repo.refuses("audit", "--since", "HEAD", env=no_git)


def test_submodules_work_trees_and_shallow_clones(repo, project, tmp_path):
    project.commit({"a.md": ""})
    repo.commit(body("[a](sub/a.md)")).git(
        "-c", "protocol.file.allow=always", "submodule", "add", str(project.root), "skills/alpha/sub"
    )
    repo.commit().git("worktree", "add", "-q", str(tmp_path / "linked"))
    repo.git("clone", "-q", "--depth", "1", repo.root.as_uri(), str(tmp_path / "shallow"))
    for each in (repo, Repository(tmp_path / "linked"), shallow := Repository(tmp_path / "shallow")):
        assert places(each.audit()) == each.json("diff", "HEAD")["changes"] == []
        assert each.audit("--since", "HEAD")["untouched"]
    assert "shallow" in shallow.refuses("diff", "HEAD~1")


def test_the_repositorys_git_settings_run_nothing(repo):
    repo.commit(
        {".gitattributes": "* filter=x diff=x\n", ".gitignore": "*.tmp\n", "skills/alpha/a.sh": "#!/bin/sh\r\n"}
    ).commit(body("New."))
    spy = repo.out / "spy"
    spy.write_text(f"#!/bin/sh\ntouch {repo.out}/ran\ncat\n")
    spy.chmod(0o755)
    for key in (
        "core.fsmonitor",
        "filter.x.clean",
        "filter.x.smudge",
        "filter.x.process",
        "diff.x.textconv",
        "diff.external",
    ):
        repo.git("config", key, str(spy))
    repo.write({f".git/hooks/{name}": Executable(spy.read_text()) for name in ("post-index-change", "post-checkout")})
    repo.write(body("Old."))
    os.utime(repo / ".git/index", (1, 1))  # makes every entry racy, which is when git runs clean filters unasked
    before = repo.snapshot()
    for command in (["audit", "--json", ENTRY], ["audit", "--since", "HEAD~1"], ["diff", "HEAD~1"], ["history"]):
        repo.run(*command)
    assert not (repo.out / "ran").exists() and repo.snapshot() == before


@pytest.fixture
def many(repo):
    return repo.write({f"skills/s{n}/SKILL.md": skill_text(f"s{n % 35}", body=f"[a](gone{n}.md)") for n in range(40)})


def test_workers_change_nothing(many):
    assert many.audit("--jobs", "3") == many.audit("--jobs", "1")


@pytest.mark.parametrize("narrowing", [[], ["--since", "HEAD"]])
def test_where_semaphores_are_refused_the_collector_reads_by_itself(many, project, narrowing):
    hook = (
        "import _multiprocessing\nclass Refused(_multiprocessing.SemLock):\n"
        "    def __new__(*_): raise PermissionError(1, 'Operation not permitted')\n_multiprocessing.SemLock = Refused\n"
    )
    many.commit({})
    many.write(body("[a](gone.md)"))
    refusing = {"PYTHONPATH": str(project.write({"sitecustomize.py": hook}).root)}
    assert many.audit(*narrowing, "--jobs", "2", env=refusing) == many.audit(*narrowing, "--jobs", "1")


@pytest.mark.skipif(sys.platform != "linux", reason="workers are forked on Linux")
@pytest.mark.parametrize("victim", ["worker", "collector", "interrupt"])
def test_no_worker_outlives_a_death(many, project, victim):
    pids = project / "pids"
    hook = (
        "import os, sys, time\ndef hook(e, a):\n    if e == 'open' and str(a[0]).endswith('s7/SKILL.md'):\n"
        f"        open({str(pids)!r}, 'w').write(f'{{os.getppid()}} {{os.getpid()}}'); "
        "time.sleep(99)\nsys.addaudithook(hook)\n"
    )
    env = many.environment({"PYTHONPATH": str(project.write({"sitecustomize.py": hook}).root)})
    with many.start("audit", "--jobs", "2", env=env) as audit:
        wait_for(lambda: pids.exists() and pids.read_text())
        collector, worker = map(int, pids.read_text().split())
        os.kill(
            *{
                "worker": (worker, signal.SIGKILL),
                "collector": (collector, signal.SIGKILL),
                "interrupt": (audit.pid, signal.SIGINT),
            }[victim]
        )
        error = audit.communicate(timeout=30)[1].decode()
    assert (audit.returncode, "died" in error) == ((130, False) if victim == "interrupt" else (2, True))
    assert "Traceback" not in error
    wait_for(lambda: not is_running(worker) and not is_running(collector))


def test_a_closed_pipe(repo):
    reading, writing = os.pipe()
    os.close(reading)
    with repo.start("audit", stdout=writing, stderr=subprocess.PIPE) as audit:
        assert audit.communicate()[1] == b""
    os.close(writing)
    assert audit.returncode == 2


def test_a_linked_skill_is_audited_once_and_answers_to_either_name(repo):
    repo.write(
        {
            "skills/alias": Link("alpha"),
            "skills/twin/SKILL.md": Link("../beta/SKILL.md"),
            **complete_skill("x/loop"),
            "x/loop/up": Link(".."),
        }
    )
    assert repo.audit()["skills"] == ["skills/alpha", "skills/beta", "x/loop"]
    assert repo.audit("--skills", "alias, ./skills/beta/")["skills"] == ["skills/alpha", "skills/beta"]
