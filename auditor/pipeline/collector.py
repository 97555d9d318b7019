"""The collector's process, seen from the judge's."""

import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Self

from auditor.model.errors import InputError
from auditor.system.signals import signals_held

if TYPE_CHECKING:
    from auditor.model.facts import Facts
    from auditor.model.installed import Survey, SurveyRequest
    from auditor.model.request import Request


class Collector:
    """Starts at once and imports little, so that the child loads while the parent reads the rules."""

    def __init__(self) -> None:
        # Without -P, a repository that has its own `auditor` folder would have that code run.
        command = [sys.executable, "-P", "-m", "auditor.collect"]
        # An empty or relative entry would bring the current folder back.
        paths = [path for path in os.environ.get("PYTHONPATH", "").split(os.pathsep) if os.path.isabs(path)]
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(paths)} if "PYTHONPATH" in os.environ else None
        with signals_held():  # until the child can stop without a traceback
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure:
            self._process.terminate()
        with suppress(OSError):
            self._process.__exit__(None, None, None)

    @property
    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def collect(self, request: "Request", meanwhile: Callable[[], None] = lambda: None) -> "Facts":
        from auditor.model.facts import decode_facts

        return decode_facts(self._ask(request, meanwhile))

    def survey(self, request: "SurveyRequest") -> "Survey":
        import msgspec

        from auditor.model.installed import Survey

        return msgspec.json.decode(self._ask(request, lambda: None), type=Survey)

    def _ask(self, request: "Request | SurveyRequest", meanwhile: Callable[[], None]) -> bytes:
        import json

        import msgspec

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
