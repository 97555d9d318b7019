"""The collector as a child process: a request per line in; per line out, its facts or a list of error lines."""

import gc
import json
import sys

import msgspec

from auditor.collect.repository import collect
from auditor.model.errors import InputError, describe_crash
from auditor.model.request import Request
from auditor.parse.redaction import redacted
from auditor.system.lifetime import STOPPED, run_and_exit

_FULL_COLLECTION_EVERY = 8


def serve() -> None:
    for served, line in enumerate(sys.stdin.buffer):
        if served:
            # Caches hold on to a request's inventory until the next, so only a full collection frees it.
            gc.collect(0 if served % _FULL_COLLECTION_EVERY else 2)
        sys.stdout.buffer.write(_answer(line))
        sys.stdout.buffer.write(b"\n")
        sys.stdout.buffer.flush()


def _answer(line: bytes) -> bytes:
    try:
        request = json.loads(line)
        if "home" in request:
            from auditor.collect.machine.survey import survey
            from auditor.model.installed import SurveyRequest

            return msgspec.json.encode(survey(SurveyRequest(**request)))
        return msgspec.json.encode(collect(Request(**request)).as_json())
    except InputError as error:
        return json.dumps(redacted(list(error.args))).encode()
    except Exception as error:
        return json.dumps(redacted([describe_crash(error)])).encode()


def _serve_until_closed() -> int:
    try:
        serve()
    except BrokenPipeError:
        return STOPPED
    return 0


if __name__ == "__main__":
    run_and_exit(_serve_until_closed)
