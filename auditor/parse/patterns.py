"""Patterns in gitignore syntax, and globs."""

import re
import warnings
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from auditor.model.errors import InputError
from auditor.parse.names import grep_escape, parent

_CLASSES = {"digit": "0-9", "alpha": "a-zA-Z", "alnum": "a-zA-Z0-9", "upper": "A-Z", "lower": "a-z", "space": " \t"}
# A star that has another after it in the same name can take its first match, and so never needs to backtrack.
_EARLY_STAR = re.compile(r"\[\^/\]\*((?:\\.|\[\^/\](?!\*)|\[(?!\^/\])[^]]*\]|[\w -])++)(?=\[\^/\]\*)")
_GLOB_PARTS = {"**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def _compile(lines: list[str]) -> Any:
    from pathspec import GitIgnoreSpec

    lines = [re.sub(r"\[:(\w+):\]", lambda name: _CLASSES.get(name[1], name[0]), line) for line in lines]
    with warnings.catch_warnings(action="ignore"):
        spec: Any = GitIgnoreSpec.from_lines(lines, backend="simple")
        for pattern in spec.patterns:
            if pattern.regex:
                pattern.regex = re.compile(_EARLY_STAR.sub(r"(?>[^/]*?\1)", pattern.regex.pattern))
    return spec


class Patterns:
    def __init__(self, lines: Iterable[str], *, source: str | None = None) -> None:
        """A line that does not compile is an error in `source`; with no source it is passed over, as git does."""
        self._spec = None
        if lines := list(lines):
            try:
                self._spec = _compile(lines)
            except (ValueError, re.error) as error:
                if source:
                    raise InputError(f"{source}: {error}; use gitignore syntax") from error
                if len(lines) > 1:
                    self._spec = _compile([line for line in lines if Patterns([line])])

    @cached_property
    def _any_line(self) -> re.Pattern[str]:
        """All lines as one expression, which clears most paths at a fraction of the cost of trying each."""
        patterns: Any = self._spec.patterns if self._spec else []
        sources = (re.sub(r"\(\?P<\w+>", "(?:", each.regex.pattern) for each in patterns if each.regex)
        with warnings.catch_warnings(action="ignore"):
            return re.compile("|".join(f"(?:{source})" for source in sources))

    def __bool__(self) -> bool:
        return self._spec is not None

    def verdict(self, path: str, *, folder: bool = False) -> bool | None:
        """True if `path` is matched, False if it is taken back with `!`, None if no line speaks of it."""
        path += "/" * folder
        return self._spec.check_file(path).include if self._spec is not None and self._any_line.search(path) else None

    def covers(self, path: str) -> bool:
        """Whether a file, or any folder above it, is matched."""
        if self._spec is None:
            return False
        matched = self.verdict(path)
        while not matched and (path := parent(path)) != ".":
            matched = self.verdict(path, folder=True)
        return bool(matched)


def glob_pattern(glob: str) -> str:
    """A regular expression for `glob` that Python and `grep -E` read alike."""

    def part(match: re.Match[str]) -> str:
        text = match[0]
        ranges = re.findall(r"(\w)-(\w)", text)
        if re.fullmatch(r"\[!?(?:\w-\w|[\w.])+\]", text) and all(low <= high for low, high in ranges):
            return text.replace("[!", "[^")
        return _GLOB_PARTS.get(text) or grep_escape(text)

    return re.sub(r"\*\*/?|\[[^]]+\]|.", part, glob, flags=re.DOTALL)
