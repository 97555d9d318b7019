"""Counts matching lines. Patterns run in a child process, which can be stopped when one is slow."""

import multiprocessing
import os
import re
import signal
import sys
import warnings
from functools import lru_cache
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, Literal, Self

from auditor.model.errors import UnreadableError
from auditor.parse.text import read_content
from auditor.system.signals import signals_held

Syntax = Literal["basic", "extended", "either", "fixed"]

PATIENCE = 3
_LARGEST = 1 << 28
_CLASSES = {
    "alpha": "a-zA-Z",
    "digit": "0-9",
    "alnum": "a-zA-Z0-9",
    "upper": "A-Z",
    "lower": "a-z",
    "space": r"\s",
    "blank": r" \t",
    "xdigit": "0-9a-fA-F",
    "graph": r"!-~\xa1-\U0010ffff",
    "print": r" -~\xa0-\U0010ffff",
    "cntrl": r"\x00-\x1f\x7f",
    "punct": r"!-/:-@\[-`{-~",
}
_TOKEN = re.compile(r"\[\^?\]?(?:\[:\w+:\]|[^]])*+\]|\\.|.", re.DOTALL)


class SearchError(Exception):
    """A pattern that is invalid or too slow, or a place to search that cannot be found."""


def _class(name: str) -> str:
    if name not in _CLASSES:
        raise SearchError(f"[:{name}:] is not a character class")
    return _CLASSES[name]


def to_python(pattern: str, syntax: Syntax) -> str:
    """grep's syntax as Python's. `either` is extended syntax in which `\\|` is also an alternation."""
    if syntax == "fixed":
        return re.escape(pattern)
    tokens, parts = _TOKEN.findall(pattern), list[str]()
    for index, token in enumerate(tokens):
        if token[0] == "[" and len(token) > 1:
            inner = re.sub(r"\[:(\w+):\]|[\\\[]", lambda m: _class(m[1]) if m[1] else "\\" + m[0], token[1:-1])
            token = f"[{inner}]"
        elif token in (r"\<", r"\>"):
            token = r"\b"
        elif syntax == "basic" and token[-1] in "|(){}+?":
            token = token[1] if len(token) == 2 else "\\" + token
        elif syntax == "basic" and token in "*^$":
            token = token if _is_live(token, parts[-1:], tokens[index + 1 : index + 2]) else "\\" + token
        elif syntax == "either" and token == r"\|":
            token = "|"
        parts.append(token)
    return "".join(parts)


def _is_live(mark: str, before: list[str], after: list[str]) -> bool:
    """In basic syntax, `*`, `^` and `$` are plain text wherever they could have no other meaning."""
    opening = before in ([], ["("], ["|"])
    return {"*": not opening and before != ["^"], "^": opening, "$": after in ([], [r"\|"], [r"\)"])}[mark]


@lru_cache(maxsize=64)
def text_of(path: str) -> str:
    return read_content(path, _LARGEST).text.decode()


def _count_literal(text: str, needle: str) -> int:
    count, offset = 0, text.find(needle)
    while 0 <= offset < len(text):
        count, offset = count + 1, text.find(needle, (text.find("\n", offset) + 1) or len(text))
    return count


def _count_pattern(pattern: str, paths: list[str]) -> int:
    with warnings.catch_warnings(action="ignore"):
        search = re.compile(pattern).search
    texts = (text_of(path) for path in paths)
    return sum(len(list(filter(search, text.removesuffix("\n").split("\n")))) for text in texts if text)


def _serve(connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    while parent and parent.is_alive():
        if not connection.poll(1):
            continue
        job = connection.recv()
        if sys.platform != "win32":
            signal.alarm(int(PATIENCE) + 3)  # should the parent be gone, nothing else would stop a slow pattern
        try:
            connection.send(_count_pattern(*job))
        except (re.error, UnreadableError, OverflowError, RecursionError) as error:
            connection.send(str(error))
        if sys.platform != "win32":
            signal.alarm(0)


class Searcher:
    def __init__(self) -> None:
        self._child: tuple[BaseProcess, Any] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        text_of.cache_clear()
        if self._child:
            self._child[0].kill()
            self._child[0].join()
            self._child = None

    def count(self, pattern: str, paths: list[str]) -> int:
        """The lines of the files that a Python regular expression matches."""
        if not re.search(r"[\[\](){}*+?.^$|\\]", re.sub(r"\\\W", "", pattern)):
            return sum(_count_literal(text_of(path), re.sub(r"\\(\W)", r"\1", pattern)) for path in paths)
        if self._child is None:
            os.environ["PYTHONSAFEPATH"] = "1"  # a spawned child must not import from the current folder
            context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
            ours, theirs = context.Pipe()
            self._child = (context.Process(target=_serve, args=(theirs,), daemon=True), ours)
            with signals_held():  # the child keeps them held: it is ours to end
                self._child[0].start()
        connection = self._child[1]
        connection.send((pattern, paths))
        if not connection.poll(PATIENCE):
            self.__exit__()
            raise SearchError(f"the pattern timed out after {PATIENCE} s; simplify it")
        answer: int | str = connection.recv()
        if isinstance(answer, str):
            raise SearchError(f"the search failed: {answer}")
        return answer
