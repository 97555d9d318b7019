import os
import signal
import subprocess
import sys

import pytest

from auditor import InputError
from auditor.system.workers import in_workers

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="without fork there are no workers"),
    pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork:DeprecationWarning"),
]


def own_id(_):
    return str(os.getpid()).encode()


@pytest.mark.parametrize("count", [1, 3])
def test_every_batch_is_answered_once_whatever_its_size(count):
    sizes = [0, 1, 3_000_000, *range(500)]
    answers = in_workers(lambda size: b"x" * size, sizes, count)
    assert sorted((index, len(answer)) for index, answer in answers) == list(enumerate(sizes))


def test_one_worker_is_this_process():
    assert list(in_workers(own_id, [0], 8)) == [(0, own_id(0))]


def test_a_slow_batch_holds_up_no_other_and_leaving_early_ends_the_workers():
    answers = in_workers(lambda batch: own_id(batch) if batch else signal.pause(), range(10), 2)
    indexes, workers = zip(*(next(answers) for _ in range(9)), strict=True)
    assert indexes == tuple(range(1, 10))
    answers.close()
    with pytest.raises(ProcessLookupError):
        os.kill(int(workers[0]), 0)


def test_busy_workers_end_when_their_parent_is_killed():
    code = (
        "import os, time; from auditor.system.workers import in_workers; parent = os.getpid()\n"
        "list(in_workers(lambda kills: (kills and os.kill(parent, 9), time.sleep(60)), [False, True], 2))"
    )
    # The output is complete only once no worker holds it open.
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, timeout=30).returncode == -9


def refuse():
    raise InputError("first", "second")


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda: signal.raise_signal(signal.SIGKILL), "a worker process died"),
        (lambda: signal.raise_signal(signal.SIGTERM), "a worker process died"),
        (lambda: os._exit(0), "a worker process died"),
        (lambda: 1 / 0, "internal error: ZeroDivisionError"),
        (refuse, "first\nsecond"),
    ],
)
def test_a_fault_in_one_worker_ends_the_work_at_once(fault, message):
    with pytest.raises(InputError, match=message):
        list(in_workers(lambda batch: fault() if batch else signal.pause(), [0, 1], 2))
