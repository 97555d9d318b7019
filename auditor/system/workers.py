"""Spreads batches of work over forked processes.

Plain pipes, because a process pool takes longer to import than a small repository takes to read, and its shutdown
can wait for ever on a worker that a signal ended.
"""

import json
import os
import selectors
import signal
import struct
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from typing import NoReturn, TypeVar

from auditor.model.errors import InputError, describe_crash
from auditor.system.signals import let_signals_in, signals_held

T = TypeVar("T")

_TICKET = struct.Struct("q")
# Before each answer: the batch's index, or _FAILED for a list of error lines, and the answer's length.
_HEADER = struct.Struct("qq")
_FAILED = -1
_DIED = "a worker process died; try again, or with --jobs 1"


def cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def in_workers(work: Callable[[T], bytes], batches: Sequence[T], count: int) -> Iterator[tuple[int, bytes]]:
    """Gives each batch's index and result, in any order. Batches start in their order, so put the heaviest first.

    A worker that raises or dies gives InputError. With one worker, or without fork, this process does the work.
    """
    count = min(count, len(batches))
    if count < 2 or not hasattr(os, "fork"):
        yield from enumerate(map(work, batches))
        return
    with ExitStack() as cleanup:
        # This pipe holds the index of the next batch. A worker that is free takes it and puts back the one after.
        tickets = os.pipe()
        # Nothing is written to this one. It closes when this process ends, even if it is killed outright.
        lifeline = os.pipe()
        for end in (*tickets, *lifeline):
            cleanup.callback(os.close, end)
        os.write(tickets[1], _TICKET.pack(0))
        pipes: list[int] = []
        with signals_held():  # no worker may go unrecorded, or unwind into its parent's code
            for _ in range(count):
                reading, writing = os.pipe()
                cleanup.callback(os.close, reading)
                pipes.append(reading)
                try:
                    if (worker := os.fork()) == 0:
                        _serve(work, batches, tickets, writing, lifeline)
                    cleanup.callback(_end, worker)
                finally:
                    os.close(writing)
        yield from _gather(pipes, len(batches))


def _serve(
    work: Callable[[T], bytes], batches: Sequence[T], tickets: tuple[int, int], answers: int, lifeline: tuple[int, int]
) -> NoReturn:
    try:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        let_signals_in()
        os.close(lifeline[1])
        threading.Thread(target=_follow_parent, args=(lifeline[0],), daemon=True).start()
        with open(answers, "wb") as stream:
            for index, answer in _answers(work, batches, tickets):
                stream.write(_HEADER.pack(index, len(answer)))
                stream.write(answer)
                stream.flush()
    finally:
        os._exit(0)


def _follow_parent(lifeline: int) -> NoReturn:
    os.read(lifeline, 1)
    os._exit(0)


def _answers(work: Callable[[T], bytes], batches: Sequence[T], tickets: tuple[int, int]) -> Iterator[tuple[int, bytes]]:
    """Ends with an index past the last batch, which tells a worker that finished from one that died."""
    try:
        while True:
            [index] = _TICKET.unpack(os.read(tickets[0], _TICKET.size))
            os.write(tickets[1], _TICKET.pack(index + 1))
            if index >= len(batches):
                break
            yield index, work(batches[index])
        yield index, b""
    except Exception as error:
        yield _FAILED, json.dumps(error.args if isinstance(error, InputError) else [describe_crash(error)]).encode()


def _gather(pipes: list[int], total: int) -> Iterator[tuple[int, bytes]]:
    with selectors.DefaultSelector() as selector:
        for pipe in pipes:
            selector.register(pipe, selectors.EVENT_READ)
        while selector.get_map():
            for ready, _ in selector.select():
                index, length = _HEADER.unpack(_read(ready.fd, _HEADER.size))
                answer = _read(ready.fd, length)
                if index == _FAILED:
                    raise InputError(*json.loads(answer))
                if index < total:
                    yield index, answer
                else:
                    selector.unregister(ready.fd)


def _read(pipe: int, length: int) -> bytes:
    chunks = []
    while length:
        if not (chunk := os.read(pipe, length)):
            raise InputError(_DIED)
        chunks.append(chunk)
        length -= len(chunk)
    return b"".join(chunks)


def _end(worker: int) -> None:
    with suppress(OSError):  # already gone, where the caller ignores SIGCHLD
        os.kill(worker, signal.SIGKILL)
        os.waitpid(worker, 0)
