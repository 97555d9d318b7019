"""The collector's process, seen from the judge's."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, TYPE_CHECKING, Self

import msgspec

from auditor.model.errors import InputError
from auditor.model.facts import Facts, decode_facts
from auditor.model.request import Request
from auditor.system.fork import Fork
from auditor.system.signals import signals_held

if TYPE_CHECKING:
    from auditor.model.installed import Survey, SurveyRequest


class Collector:
    """Start it before the judge is imported, so that the child loads while the parent reads the rules."""

    def __init__(self) -> None:
        # A copy of this process must hold nothing of the judge, and no lock that another thread has taken.
        may_fork = hasattr(os, "fork") and "auditor.judge" not in sys.modules and threading.active_count() == 1
        self._process = _forked() if may_fork else _started_anew()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure:
            self._process.terminate()
        for pipe in filter(None, (self._process.stdout, self._process.stdin)):
            with suppress(OSError):
                pipe.close()
        self._process.wait()

    @property
    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def collect(self, request: Request, meanwhile: Callable[[], None] = lambda: None) -> Facts:
        return decode_facts(self._ask(request, meanwhile))

    def survey(self, request: "SurveyRequest") -> "Survey":
        from auditor.model.installed import Survey

        return msgspec.json.decode(self._ask(request, lambda: None), type=Survey)

    def _ask(self, request: "Request | SurveyRequest", meanwhile: Callable[[], None]) -> bytes:
        assert self._process.stdin and self._process.stdout
        with suppress(BrokenPipeError):
            # The standard encoder, because it keeps a path that is not UTF-8.
            self._process.stdin.write(json.dumps(msgspec.structs.asdict(request)).encode() + b"\n")
            self._process.stdin.flush()
        meanwhile()
        answer = self._process.stdout.readline()
        if not answer.endswith(b"\n"):
            if (code := self._process.wait()) == 130:
                raise KeyboardInterrupt
            raise InputError(
                f"the collector died ({f'signal {-code}' if code < 0 else f'exit {code}'}); nothing was written"
            )
        if answer.startswith(b"["):
            raise InputError(*json.loads(answer))
        return answer


def _forked() -> Fork:
    # Both processes need these, so they are loaded once.
    from auditor.parse import configuration, file_kinds, frontmatter, secrets  # noqa: F401

    secrets.compile_patterns()
    with signals_held():  # until the child can stop without a traceback
        return Fork(_serve)


def _serve(requests: IO[bytes], answers: IO[bytes]) -> int:
    from auditor.collect.server import serve

    return serve(requests, answers)


def _started_anew() -> "subprocess.Popen[bytes]":
    # Without -P, a repository that has its own `auditor` folder would have that code run.
    command = [sys.executable, "-P", "-m", "auditor.collect"]
    # An empty or relative entry would bring the current folder back.
    paths = [path for path in os.environ.get("PYTHONPATH", "").split(os.pathsep) if os.path.isabs(path)]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(paths)} if "PYTHONPATH" in os.environ else None
    with signals_held():
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
