"""How one of our processes starts and ends: quietly when it is asked to stop, and with all of its output written."""

import datetime  # noqa: F401 - msgspec imports it from C, and crashes if that import is interrupted
import gc
import io
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

from auditor.model.errors import InputError
from auditor.system.signals import STOPPING, let_signals_in

STOPPED = 130

# One request to stop often arrives twice, from the terminal and from the parent. The second must not break the cleanup.
_ECHO_SECONDS = 1.0

_asked_at: float | None = None
_put_off = False


def run_and_exit(work: Callable[[], int]) -> NoReturn:
    """In `work`, Ctrl-C and SIGTERM raise KeyboardInterrupt. After either, the exit code is 130."""
    gc.disable()  # a run is short, and its many rows hold no cycles
    # An interrupt can land where nothing catches it, such as in a callback of the import system.
    sys.excepthook = _unless_stopped(sys.excepthook)
    sys.unraisablehook = _unless_stopped(sys.unraisablehook)
    for number in STOPPING:
        if number == signal.SIGTERM or signal.getsignal(number) != signal.SIG_IGN:  # as in a background job
            signal.signal(number, _stop)
    let_signals_in()
    _prepare_streams()
    code = work()
    with suppress(OSError):
        sys.stderr.flush()
    # A normal exit would free every row one by one, and would turn a closed pipe into exit 120.
    os._exit(STOPPED if was_stopped() else code)


def flush_output() -> None:
    try:
        sys.stdout.flush()
    except BrokenPipeError:
        raise  # the reader has seen enough, and needs no message
    except OSError as error:
        raise InputError(f"cannot write standard output: {error.strerror}") from error


def was_stopped() -> bool:
    """True even if a library has turned the KeyboardInterrupt into an error of its own."""
    return _asked_at is not None


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Raises KeyboardInterrupt only once the block has ended. A process started inside it is not affected."""
    global _put_off
    before, _put_off = _asked_at, True
    try:
        yield
    finally:
        _put_off = False
        if _asked_at != before:
            raise KeyboardInterrupt


def _stop(*_: object) -> None:
    global _asked_at
    if _asked_at is None or time.monotonic() - _asked_at > _ECHO_SECONDS:
        _asked_at = time.monotonic()
        if not _put_off:
            raise KeyboardInterrupt


def _unless_stopped(hook: Callable[..., object]) -> Callable[..., object]:
    return lambda *fault: os._exit(STOPPED) if was_stopped() else hook(*fault)


def _prepare_streams() -> None:
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            stream = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
        elif isinstance(stream.buffer, io.RawIOBase):
            # Under PYTHONUNBUFFERED a write may take only part of its bytes, and nothing would notice.
            stream = io.TextIOWrapper(io.BufferedWriter(stream.buffer), stream.encoding, line_buffering=True)
        # Windows gives a pipe or a file the local code page, in which most names cannot be written.
        is_narrowed = os.name == "nt" and not os.environ.get("PYTHONIOENCODING")
        stream.reconfigure(errors="backslashreplace", encoding="utf-8" if is_narrowed else None)
        setattr(sys, name, stream)
