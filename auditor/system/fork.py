"""A copy of this process that runs one function. Unlike a new Python, it has all that is already loaded."""

import os
import signal
from collections.abc import Callable
from contextlib import suppress
from typing import IO

from auditor.system.lifetime import STOPPED, run_and_exit


class Fork:
    """Used like a `subprocess.Popen` with two pipes. Start it inside `signals_held`."""

    def __init__(self, work: Callable[[IO[bytes], IO[bytes]], int]) -> None:
        """`work` reads what is written to `stdin`, writes what is read from `stdout`, and gives the exit code."""
        its_input, self.stdin = _pipe()
        self.stdout, its_output = _pipe()
        self.returncode: int | None = None
        self.pid = os.fork()
        if not self.pid:
            try:
                self.stdin.close()
                self.stdout.close()
                run_and_exit(lambda: work(its_input, its_output))
            finally:
                os._exit(STOPPED)  # it must never go on in its parent's code
        its_input.close()
        its_output.close()

    def poll(self) -> int | None:
        return self._reap(os.WNOHANG)

    def wait(self) -> int:
        return self._reap(0) or 0

    def terminate(self) -> None:
        if self.poll() is None:
            os.kill(self.pid, signal.SIGTERM)

    def _reap(self, options: int) -> int | None:
        with suppress(ChildProcessError):  # whoever started us ignores SIGCHLD, so the system keeps no exit code
            if self.returncode is None and (ended := os.waitpid(self.pid, options))[0]:
                self.returncode = os.waitstatus_to_exitcode(ended[1])
            return self.returncode
        return 0


def _pipe() -> tuple[IO[bytes], IO[bytes]]:
    reading, writing = os.pipe()
    return open(reading, "rb"), open(writing, "wb")
