"""Runs somebody else's command: no shell, a deadline, bounded output, and nothing left behind."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from typing import IO, NamedTuple

from auditor.model import limits
from auditor.parse.secrets import redact, secrets_in, secrets_of
from auditor.parse.text import shorten, visible
from auditor.system.lifetime import uninterrupted

# Ends a process group when its own standard input closes, which happens even if we are killed outright.
_WATCHER = 'read -r line; kill -s KILL -- "-$1"'


class Outcome(NamedTuple):
    # None when the command timed out or did not start.
    exit_code: int | None
    words: str
    output: str
    # Those of its environment and its arguments, which it may print.
    secrets: Sequence[str] = ()

    @property
    def tail(self) -> str:
        """The end of the output, fit to show."""
        lines = redact(self.output.rstrip().replace("\r\n", "\n"), self.secrets).split("\n")
        return "\n".join(shorten(line, 400) for line in lines[-limits.TAIL_LINES :])


def announce(what: str) -> None:
    print(visible(redact(f"auditor: {what}")), file=sys.stderr, flush=True)


def run_command(
    command: Sequence[str],
    folder: str,
    timeout: float,
    *,
    stdin: str = "",
    keep: int = limits.OUTPUT_BYTES,
    with_stderr: bool = True,
    environment: Mapping[str, str] | None = None,
) -> Outcome:
    """Keeps the last `keep` bytes of output. Unless `with_stderr`, the command's errors go to our own."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, ExitStack() as cleanup:
        given = cleanup.enter_context(tempfile.TemporaryFile())
        given.write(stdin.encode())
        given.seek(0)
        with uninterrupted():  # or the command could start with nothing in place to end it
            try:
                process = subprocess.Popen(
                    command,
                    cwd=folder,
                    # Unlike PYTHONDONTWRITEBYTECODE, this also redirects compileall.
                    env={**os.environ, **(environment or {}), "PYTHONPYCACHEPREFIX": scratch},
                    stdin=given,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT if with_stderr else None,
                    start_new_session=True,
                    bufsize=0,
                )
            except (OSError, ValueError) as error:
                return Outcome(None, f"could not start {command[0]}: {getattr(error, 'strerror', None) or error}", "")
            kept = bytearray()
            reader = threading.Thread(target=_drain, args=(process.stdout, kept, keep), daemon=True)
            reader.start()
            cleanup.callback(reader.join, 2)  # a process that left the group may hold the pipe for ever
            _watch(process.pid, cleanup)
            cleanup.callback(_end_group, process)
        try:
            code: int | None = process.wait(timeout)
        except subprocess.TimeoutExpired:
            code = None
    output = bytes(kept[-keep:]).decode("utf-8", "replace")
    secrets = [*secrets_of(os.environ), *secrets_in(" ".join(command))]
    if code is None:
        return Outcome(None, f"timed out after {timeout:g} s", output, secrets)
    if code < 0:
        return Outcome(128 - code, f"was ended by signal {-code}", output, secrets)
    return Outcome(code, f"exited {code}", output, secrets)


def _drain(pipe: IO[bytes], kept: bytearray, keep: int) -> None:
    with pipe:
        while chunk := pipe.read(65536):
            kept += chunk
            if len(kept) > 2 * keep:
                del kept[:-keep]


def _watch(group: int, cleanup: ExitStack) -> None:
    if sys.platform != "win32":
        with suppress(OSError):
            watcher = subprocess.Popen(
                ["/bin/sh", "-c", _WATCHER, "sh", str(group)],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
            cleanup.enter_context(watcher)
            cleanup.callback(watcher.kill)


def _end_group(process: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
        else:
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()
