"""Signals are raised from audit hooks, so each lands at a chosen moment and no test depends on timing."""

import os
import resource
import signal

import pytest
from repositories import gate, is_running, wait_for

# Each is the body of an audit hook, which sees an `event` and its `details`.
MOMENTS = {
    "the first import": "if event == 'import' and details[0] == 'auditor.system.lifetime': stop()",
    "a later import": "if event == 'import' and details[0] == 'argparse': stop()",
    "the collector's start": "if event == 'import' and details[0] == 'auditor.collect': stop()",
    "the fork": "if event == 'os.fork': stop()",
    "an import by a C module": "if event == 'import' and details[0] == 'datetime': stop()",
    "a finaliser": "if event == 'import' and details[0] == 'argparse': type('A', (), {'__del__': stop})()",
    "a library that wraps it": (
        "if event == 'import' and details[0] == 'auditor.model.findings':\n"
        "        try: stop()\n"
        "        except KeyboardInterrupt: raise ImportError('wrapped')"
    ),
}


def hooked(repo, project, hook, number=signal.SIGINT):
    """An environment in which `stop()` signals the whole process group, as a terminal does."""
    source = (
        f"import os, sys\ndef stop(*_):\n    os.killpg(0, {int(number)})\n    for _ in range(9): pass\n"
        f"def hook(event, details):\n    {hook}\nsys.addaudithook(hook)\n"
    )
    return repo.environment({"PYTHONPATH": str(project.write({"sitecustomize.py": source}).root)})


def outcome(repo, environment, *arguments):
    with repo.start(*arguments, env=environment, start_new_session=True) as process:
        error = process.communicate(timeout=60)[1].decode()
    return process.returncode, error


@pytest.mark.parametrize("moment", MOMENTS)
def test_ctrl_c_is_quiet_at_any_moment(repo, project, moment):
    environment = hooked(repo, project, MOMENTS[moment])
    assert outcome(repo, environment, "audit", "--json", repo.out / "f.json") == (130, "")
    assert os.listdir(repo.out) == []


def test_ctrl_c_is_quiet_as_the_collector_starts_where_nothing_can_fork(repo, project):
    hook = (
        "vars(os).pop('fork', None)\n"
        "    if event == 'import' and details[0] == 'runpy' and 'auditor.collect' in sys.orig_argv: stop()"
    )
    assert outcome(repo, hooked(repo, project, hook), "audit") == (130, "")


def test_a_run_ends_well_when_its_parent_ignores_the_end_of_children(repo):
    with repo.start("check", preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN)) as process:
        error = process.communicate(timeout=60)[1]
    assert (process.returncode, error) == (0, b"")


def test_a_signal_between_two_outputs_leaves_both_written(repo, project):
    hook = "if event == 'os.rename' and str(details[1]).endswith('r.md'): stop()"
    flags = ["--json", repo.out / "f.json", "--report", repo.out / "r.md"]
    assert outcome(repo, hooked(repo, project, hook, signal.SIGTERM), "audit", *flags) == (130, "")
    assert sorted(os.listdir(repo.out)) == ["f.json", "r.md"]


def test_a_signal_as_a_gate_starts_leaves_no_gate_running(repo, project):
    pid = repo.out / "pid"
    repo.write({"auditor.toml": gate(f"import os, time; os.symlink(str(os.getpid()), {str(pid)!r}); time.sleep(60)")})
    hook = (
        "if event == 'subprocess.Popen' and details[0] == '/bin/sh':\n"
        f"        while not os.path.islink({str(pid)!r}): os.sched_yield()\n"
        "        stop()"
    )
    code, error = outcome(repo, hooked(repo, project, hook), "audit", "--gates")
    assert (code, "Traceback" in error) == (130, False)
    wait_for(lambda: not is_running(os.readlink(pid)))


@pytest.mark.parametrize("arguments", [["audit", "--json", "-"], ["audit"], ["--help"]])
def test_a_short_write_to_unbuffered_output_is_an_error(repo, arguments):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))

    environment = repo.environment({"PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": "1"})
    with (
        open(repo.out / "stdout", "wb") as stdout,
        repo.start(*arguments, stdout=stdout, env=environment, preexec_fn=small_disk) as process,
    ):
        assert b"cannot write standard output: File too large" in process.communicate()[1]
    assert process.returncode == 2
