"""Patterns in gitignore syntax, and globs."""

import re
import warnings
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Any

from auditor.model.errors import InputError
from auditor.parse.names import grep_escape, parent

_CLASSES = {"digit": "0-9", "alpha": "a-zA-Z", "alnum": "a-zA-Z0-9", "upper": "A-Z", "lower": "a-z", "space": " \t"}
# A star that has another after it in the same name can take its first match, and so never needs to backtrack.
_EARLY_STAR = re.compile(r"\[\^/\]\*((?:\\.|\[\^/\](?!\*)|\[(?!\^/\])[^]]*\]|[\w -])++)(?=\[\^/\]\*)")
_NOT_LITERAL = re.compile(r"\[.*|\\.?|[*?/\s]|^!")
_GLOB_PARTS = {"**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


@lru_cache(maxsize=1024)
def _compile(*lines: str) -> Any:
    from pathspec import GitIgnoreSpec

    plain = [re.sub(r"\[:(\w+):\]", lambda name: _CLASSES.get(name[1], name[0]), line) for line in lines]
    with warnings.catch_warnings(action="ignore"):
        spec: Any = GitIgnoreSpec.from_lines(plain, backend="simple")
        for pattern in spec.patterns:
            if pattern.regex:
                pattern.regex = re.compile(_EARLY_STAR.sub(r"(?>[^/]*?\1)", pattern.regex.pattern))
    return spec


def _is_valid(line: str) -> bool:
    try:
        _compile(line)
    except (ValueError, re.error):
        return False
    return True


class Patterns:
    """Compiling takes long, so a path is tried only against the lines whose longest literal part it holds."""

    def __init__(self, lines: Iterable[str], *, source: str | None = None) -> None:
        """A line that does not compile is an error in `source`; with no source it is passed over, as git does."""
        patterns = (line for line in lines if line.strip() and not line.startswith("#"))
        self._literals = [(max(_NOT_LITERAL.split(line), key=len), line) for line in patterns]
        if source and self._literals:
            try:
                _compile(*(line for _, line in self._literals))
            except (ValueError, re.error) as error:
                raise InputError(f"{source}: {error}; use gitignore syntax") from error

    @cached_property
    def _any_literal(self) -> re.Pattern[str]:
        return re.compile("|".join(dict.fromkeys(re.escape(literal) for literal, _ in self._literals)))

    def __bool__(self) -> bool:
        return bool(self._literals)

    def verdict(self, path: str, *, folder: bool = False) -> bool | None:
        """True if `path` is matched, False if it is taken back with `!`, None if no line speaks of it."""
        if not self._literals or not self._any_literal.search(path):
            return None
        lines = [line for literal, line in self._literals if literal in path]
        try:
            spec = _compile(*lines)
        except (ValueError, re.error):
            spec = _compile(*filter(_is_valid, lines))
        include: bool | None = spec.check_file(path + "/" * folder).include
        return include

    def covers(self, path: str) -> bool:
        """Whether a file, or any folder above it, is matched."""
        if not self._literals:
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
