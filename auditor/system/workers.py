"""Worker processes that end with the run, and batches of work spread over them."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from auditor.model.errors import InputError, describe_crash
from auditor.system.signals import STOPPING, let_signals_in, signals_held

if TYPE_CHECKING:
    from concurrent.futures import Future

T = TypeVar("T")
R = TypeVar("R")

# In a worker: the function that it runs. It comes with the fork, so it may be a closure over all that was read so far.
_work: Callable[[Any], Any]


def cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def can_fork_workers() -> bool:
    """A pool needs semaphores, which an agent's sandbox may refuse."""
    if not hasattr(os, "fork"):
        return False
    import multiprocessing

    try:
        multiprocessing.get_context("fork").Lock()
    except (OSError, ImportError):
        return False
    return True


def in_workers(
    work: Callable[[T], bytes], batches: Sequence[T], count: int, meanwhile: Callable[[], object] = lambda: None
) -> Iterator[tuple[int, bytes]]:
    """Gives each batch's index and result, in any order. Batches start in their order, so put the heaviest first.

    This process calls `meanwhile` as they start. With one worker, or if none can start, it does their work too.
    A worker that raises or dies gives InputError.
    """
    count = min(count, len(batches))
    if count < 2 or not can_fork_workers():
        meanwhile()
        yield from enumerate(map(work, batches))
        return
    from concurrent.futures import as_completed

    with _noticing_deaths(), worker_pool(work, count) as submit:
        indexes = {submit(batch): index for index, batch in enumerate(batches)}
        meanwhile()
        for done in as_completed(indexes):
            yield indexes.pop(done), done.result()


@contextmanager
def in_a_worker(work: Callable[[], bytes]) -> Iterator[Callable[[], bytes]]:
    """Starts `work` beside the block, and gives a function that waits for its result."""
    with _noticing_deaths(), worker_pool(lambda _: work(), 1) as submit:
        yield submit(None).result


@contextmanager
def _noticing_deaths() -> Iterator[None]:
    from concurrent.futures import BrokenExecutor

    try:
        yield
    except BrokenExecutor as error:
        raise InputError("a worker process died; try again, or with --jobs 1") from error


@contextmanager
def worker_pool(work: Callable[[T], R], count: int) -> Iterator[Callable[[T], "Future[R]"]]:
    """Gives a function that starts `work` in a worker. Leaving the block ends the workers, even busy ones."""
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    others = set(multiprocessing.active_children())
    context = multiprocessing.get_context("fork" if hasattr(os, "fork") else "spawn")
    pool = ProcessPoolExecutor(count, context, _start_worker, (work,))

    def submit(job: T) -> "Future[R]":
        with signals_held():  # the first job starts the workers, and none may unwind into its parent's code
            return pool.submit(_run_job, job)

    try:
        yield submit
    finally:
        # The pool's own shutdown lets a busy worker finish, and waits for ever on one that died while it answered.
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
            worker.join()
        pool.shutdown(wait=False, cancel_futures=True)


def _start_worker(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    for number in STOPPING:  # Ctrl-C reaches the whole process group, and is the parent's to handle
        signal.signal(number, signal.SIG_DFL if number == signal.SIGTERM else signal.SIG_IGN)
    let_signals_in()
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
    os._exit(0)


def _run_job(job: object) -> Any:
    try:
        return _work(job)
    except InputError:
        raise
    except Exception as error:
        raise InputError(describe_crash(error)) from error  # only the worker has the traceback
