"""The one memo of scans. A scan is a pure function of a file's bytes, so mirrors, revisions and edits share it."""

from collections import OrderedDict
from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

# The size of the files whose scans are kept.
_MOST_BYTES = 12 << 20
_MOST_BYTES_IN_A_WORKER = 2 << 20


class _Memo:
    def __init__(self) -> None:
        self._scans: OrderedDict[bytes, dict[Any, Any]] = OrderedDict()
        self._size = 0
        self.most_bytes = _MOST_BYTES

    def scans_of(self, data: bytes) -> dict[Any, Any]:
        if (scans := self._scans.get(data)) is not None:
            self._scans.move_to_end(data)
            return scans
        scans = self._scans[data] = {}
        self._size += len(data)
        while self._size > self.most_bytes and len(self._scans) > 1:
            self._size -= len(self._scans.popitem(last=False)[0])
        return scans


_MEMO = _Memo()


def keep_little() -> None:
    """For a worker, which reads a file once and is one of several."""
    _MEMO.most_bytes = _MOST_BYTES_IN_A_WORKER


def scan(function: Callable[Concatenate[bytes, P], T]) -> Callable[Concatenate[bytes, P], T]:
    """Whoever calls it must not change what it gives."""

    @wraps(function)
    def remembered(data: bytes, /, *arguments: P.args, **keywords: P.kwargs) -> T:
        scans, key = _MEMO.scans_of(data), (function, arguments, *keywords.items())
        if key not in scans:
            scans[key] = function(data, *arguments, **keywords)
        result: T = scans[key]
        return result

    return remembered
