"""The errors that reach a user."""

import os
from collections.abc import Iterable


class InputError(Exception):
    """Bad input or usage. Each argument is one line: what, where, and how to mend it."""

    def __str__(self) -> str:
        return "\n".join(map(str, self.args))


class NoConsentError(InputError):
    """A gate was needed, and the user did not allow it to run."""


class UnreadableError(Exception):
    """A file that cannot be read, or is past a limit. The message is the reason, without the path."""


class MalformedError(Exception):
    """A document that breaks its format's grammar."""

    def __init__(self, reason: str, line: int | None = None) -> None:
        super().__init__(f"{reason} (line {line})" if line else reason)
        self.reason = reason
        self.line = line


def closest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """The known word that `word` may be a slip for, in any letter case; empty if there is none."""
    from difflib import get_close_matches

    folded = {each.lower(): each for each in sorted(known)}
    return next((folded[each] for each in get_close_matches(word.lower(), folded, n=1, cutoff=cutoff)), "")


def suggest(word: str, known: Iterable[str]) -> str:
    """The end of an error line that offers the closest known word, or nothing."""
    return f"; did you mean {close!r}?" if (close := closest(word, known, 0.7)) else ""


def describe_crash(error: Exception) -> str:
    """One line for an error that nothing foresaw. AUDITOR_DEBUG prints the traceback too."""
    if os.environ.get("AUDITOR_DEBUG"):
        import traceback

        traceback.print_exception(error)
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error)
    if isinstance(error, MemoryError):
        return "out of memory; narrow the audit with --skills or `exclude`"
    return f"internal error: {error!r}; please report it, with the traceback that AUDITOR_DEBUG=1 gives"
