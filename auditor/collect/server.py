"""The collector as a child process: a request per line in; per line out, its facts or a list of error lines."""

import gc
import json
from typing import IO

import msgspec

from auditor.collect.repository import collect
from auditor.model.errors import InputError, describe_crash
from auditor.model.request import Request
from auditor.parse.redaction import redacted
from auditor.system.lifetime import STOPPED

_FULL_COLLECTION_EVERY = 8


def serve(requests: IO[bytes], answers: IO[bytes]) -> int:
    """Gives the exit code, once the judge has closed either pipe."""
    try:
        for served, line in enumerate(requests):
            if served:
                # Caches hold on to a request's inventory until the next, so only a full collection frees it.
                gc.collect(0 if served % _FULL_COLLECTION_EVERY else 2)
            answers.write(_answer(line))
            answers.write(b"\n")
            answers.flush()
    except BrokenPipeError:
        return STOPPED
    return 0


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
