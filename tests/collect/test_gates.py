import os
import signal

from repositories import gate, is_running, places, states, wait_for


def sleeper(repo):
    """A gate that starts a child, says who they and the collector are, and sleeps."""
    code = (
        "import os, subprocess, time; child = subprocess.Popen(['sleep', '99']); print('so far so good', flush=True);"
        f"open({str(repo.out / 'pids')!r}, 'w').write(f'{{os.getppid()}} {{os.getpid()}} {{child.pid}}'); "
        "time.sleep(99)"
    )
    return code, repo.out / "pids"


def test_a_timeout_ends_the_group_and_shows_the_tail(repo):
    code, pids = sleeper(repo)
    done = repo.write({"auditor.toml": gate(code, timeout=2)}).run("audit", "--gates", "--report", "-", env={})
    assert done.returncode == 2 and "running gate check" in done.stderr
    assert "timed out after 2 s" in done.stdout and "\n    | so far so good\n" in done.stdout
    wait_for(lambda: not any(map(is_running, pids.read_text().split())))


def test_a_killed_collector_is_exit_2_and_takes_its_gate_along(repo):
    code, pids = sleeper(repo)
    with repo.write({"auditor.toml": gate(code)}).start("audit", "--gates") as audit:
        wait_for(lambda: pids.exists() and pids.read_text())
        os.kill(int(pids.read_text().split()[0]), signal.SIGKILL)
        assert b"the collector died" in audit.communicate(timeout=30)[1]
    assert audit.returncode == 2
    wait_for(lambda: not any(map(is_running, pids.read_text().split())))


def test_a_gate_that_cannot_start_is_no_blocker(repo):
    audit = repo.write({"auditor.toml": '[[gates]]\nname = "a"\nrun = ["no-such-program; touch x"]\n'}).audit("--gates")
    assert (audit["exit"], states(audit)["C-09"], audit["findings"]) == (2, "incomplete", [])
    assert not (repo / "x").exists()


def test_output_is_capped_and_may_be_any_bytes(repo):
    code = "import sys; sys.stdout.buffer.write(b'x' * 30_000_000 + bytes(range(256)) + b'\\nthe end'); sys.exit(3)"
    audit = repo.write({"auditor.toml": gate(code)}).audit("--gates")
    assert places(audit) == ["C-09 auditor.toml"]
    assert audit["gates"][0]["tail"].endswith("the end") and len(audit["gates"][0]["tail"]) < 20_000


def test_skipped_gates_are_said_to_be_skipped(repo):
    done = repo.write({"auditor.toml": gate("exit(1)")}).run("audit", "--no-gates", "--report", "-")
    assert done.returncode == 0
    assert (
        "gate facts not collected — C-09 not executed" in done.stdout and "must run without --no-gates" in done.stdout
    )


def test_isolated_takes_nothing_from_the_repository(repo):
    config = 'ignore = ["C-01"]\nrule_dirs = ["none"]\n' + gate("open('ran', 'w')")
    repo.write({"auditor.toml": config, "skills/alpha/tests": None, "baseline/baseline.json": "{"})
    assert places(repo.audit("--isolated")) == ["C-01 skills/alpha/SKILL.md"]
    assert not (repo / "ran").exists()


def test_a_configuration_from_elsewhere(repo):
    (repo.out / "own.toml").write_text(gate("exit(1)"))
    audit = repo.audit("--gates", "--config", repo.out / "own.toml")
    assert audit["findings"][0]["criterion"] == "C-09" and str(repo.out) not in str(audit)
