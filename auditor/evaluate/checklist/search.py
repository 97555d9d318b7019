"""Counts what a pattern matches. Patterns run in a worker process, which can be stopped when one is slow."""

import faulthandler
import os
import re
import warnings
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from contextlib import ExitStack
from functools import lru_cache
from itertools import filterfalse
from typing import Literal, NamedTuple, Self

from auditor.model.errors import UnreadableError
from auditor.parse.text import read_content
from auditor.system.workers import worker_pool

Syntax = Literal["basic", "extended", "either", "fixed", "perl"]
Unit = Literal["matching line", "matching file", "occurrence"]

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


class Query(NamedTuple):
    # In Python's syntax.
    pattern: str
    unit: Unit = "matching line"
    any_case: bool = False
    inverted: bool = False


def _class(name: str) -> str:
    if name not in _CLASSES:
        raise SearchError(f"[:{name}:] is not a character class")
    return _CLASSES[name]


def to_python(pattern: str, syntax: Syntax) -> str:
    """grep's syntax as Python's. `either` is extended syntax in which `\\|` is also an alternation."""
    if syntax == "fixed":
        return re.escape(pattern)
    if syntax == "perl" and "[:" not in pattern:
        return pattern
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


def _count(query: Query, paths: list[str]) -> int:
    with warnings.catch_warnings(action="ignore"):
        pattern = re.compile(query.pattern, re.IGNORECASE if query.any_case else 0)
    total = 0
    for text in filter(None, map(text_of, paths)):
        found = list((filterfalse if query.inverted else filter)(pattern.search, text.removesuffix("\n").split("\n")))
        if query.unit == "occurrence":
            total += sum(bool(match[0]) for line in found for match in pattern.finditer(line))
        else:
            total += bool(found) if query.unit == "matching file" else len(found)
    return total


def _count_in_time(job: tuple[Query, list[str]]) -> int | str:
    """Gives the count, or why there is none. A slow pattern ends this process, even if its parent is gone."""
    with open(os.devnull, "w") as nowhere:
        faulthandler.dump_traceback_later(PATIENCE, exit=True, file=nowhere)
        try:
            return _count(*job)
        except (re.error, UnreadableError, OverflowError, RecursionError) as error:
            return str(error)
        finally:
            faulthandler.cancel_dump_traceback_later()


class Searcher:
    def __init__(self) -> None:
        self._worker = ExitStack()
        self._submit: Callable[[tuple[Query, list[str]]], Future[int | str]] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        text_of.cache_clear()
        self._worker.close()
        self._submit = None

    def count(self, query: Query, paths: list[str]) -> int:
        if not re.search(r"[\[\](){}*+?^$|\\]", re.sub(r"\\\W", "", query.pattern)):
            return _count(query, paths)  # with no operator, it cannot be slow
        if self._submit is None:
            os.environ["PYTHONSAFEPATH"] = "1"  # a spawned worker must not import from the current folder
            self._submit = self._worker.enter_context(worker_pool(_count_in_time, 1))
        try:
            answer = self._submit((query, paths)).result()
        except BrokenExecutor as error:
            self.__exit__()
            raise SearchError(f"the pattern timed out after {PATIENCE} s; simplify it") from error
        if isinstance(answer, str):
            raise SearchError(f"the search failed: {answer}")
        return answer
