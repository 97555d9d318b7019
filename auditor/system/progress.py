"""A progress bar on a terminal's standard error, once work has proved to be long."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

_PATIENCE = 0.4


def with_progress(items: Iterable[T], total: int, label: str, *, wanted: bool = True) -> Iterator[T]:
    remaining = iter(items)
    if not (wanted and sys.stderr.isatty()):
        yield from remaining
        return
    began, done = time.monotonic(), 0
    for done, item in enumerate(remaining, 1):
        yield item
        if time.monotonic() - began > _PATIENCE and done < total:
            break
    else:
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=total, completed=done)
        for item in remaining:
            yield item
            bar.advance(task)
