"""The one memo of scans. A scan is a pure function of a file's bytes, so mirrors, revisions and edits share it."""

from collections.abc import Callable
from functools import cache, lru_cache, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

# A memo holds on to the bytes of its files, so it keeps only a few large ones.
_LARGE_BYTES = 64 << 10


def _memo(files: int) -> Callable[[bytes], dict[Any, Any]]:
    """Gives the scans of a file's bytes, and forgets the file that was used least recently."""
    return lru_cache(maxsize=files)(lambda data: {})


_small, _large = _memo(2048), _memo(16)


@cache
def keep_little() -> None:
    """For a worker, which reads a file once and is one of several."""
    global _small, _large
    _small, _large = _memo(128), _memo(2)


def scan(function: Callable[Concatenate[bytes, P], T]) -> Callable[Concatenate[bytes, P], T]:
    """Whoever calls it must not change what it gives."""

    @wraps(function)
    def remembered(data: bytes, /, *arguments: P.args, **keywords: P.kwargs) -> T:
        scans, key = (_large if len(data) > _LARGE_BYTES else _small)(data), (function, arguments, *keywords.items())
        if key not in scans:
            scans[key] = function(data, *arguments, **keywords)
        result: T = scans[key]
        return result

    return remembered
