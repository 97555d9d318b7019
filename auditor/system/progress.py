"""A progress bar on a terminal's standard error, once work has proved to be long."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

# Short work ends before rich could be imported.
_PATIENCE = 0.4


def with_progress(items: Iterable[T], total: int, label: str, *, wanted: bool = True) -> Iterator[T]:
    remaining, began = iter(items), time.monotonic()
    for done, item in enumerate(remaining, 1):
        yield item
        if wanted and done < total and time.monotonic() - began > _PATIENCE and sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import track

            yield from track(remaining, label, total, completed=done, console=Console(stderr=True), transient=True)
