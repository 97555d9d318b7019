"""The JSON answers that a hook's script spells out, in Python, JavaScript or a shell."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from auditor.parse.memo import scan

_QUOTE = rb"""(?:\\*["'])?"""
_ANSWER = re.compile(rb"\bhookSpecificOutput" + _QUOTE + rb"\]?\s*[:=]\s*\{")
_EVENT = re.compile(rb"\bhookEventName" + _QUOTE + rb"""(?:\s*:\s*\\*["'](\w+)\\*["']\s*[,}])?""")
_EVENT_IS_ADDED = re.compile(rb"""hookEventName["']\]\s*=|\.hookEventName\s*=|\(\s*["']hookEventName""")
_SPREAD = re.compile(rb"[{,]\s*(?:\*\*|\.\.\.)[\w(]")
# An object that is printed whole, and whose own key belongs inside hookSpecificOutput.
_UNWRAPPED = re.compile(
    rb"""(?:(?:dumps?|stringify)\(|\b(?:echo|printf|jq)\b[^{\n]*|<<-?\s*['"]?\w+['"]?\n)\s*(\{)[^{}]*?"""
    rb"\b(additionalContext|permissionDecision)" + _QUOTE + rb"\s*:"
)
# The older key, which the host does read at the top.
_DECIDES_ALL_THE_SAME = re.compile(rb"\bdecision" + _QUOTE + rb"\s*:")
_REMARK = re.compile(rb'^[ \t]*(?:(?:#|//).*|/\*(?s:.*?)\*/|r?"""(?s:.*?)""")|"""(?s:.*?)"""()', re.MULTILINE)
# The host reads no JSON from standard error, nor from a hook that blocks by exiting 2.
_IS_NOT_READ = re.compile(rb">&2|stderr|console\.error|\bexit[ (]2\b")
_LONGEST = 5000


class Answer(NamedTuple):
    start: int
    # `hookSpecificOutput`, or the key that lacks it as a wrapper.
    key: str
    # Its hookEventName: empty if it has none, and None if that is computed.
    event: str | None


@scan
def answers_in(source: bytes) -> list[Answer]:
    """Those that the host is given to read, as far as the text shows."""
    if not re.search(rb"hookSpecificOutput|additionalContext|permissionDecision", source):
        return []
    code = _REMARK.sub(lambda match: match[0] if match[1] is not None else b" " * len(match[0]), source)
    return list(_wrapped(code) if b"hookSpecificOutput" in code else _unwrapped(code))


def _wrapped(code: bytes) -> Iterator[Answer]:
    is_added_later = bool(_EVENT_IS_ADDED.search(code))
    for match in _ANSWER.finditer(code):
        body = _object_at(code, match.end() - 1)
        if b":" in body and _is_read(code, match.start(), match.end() + len(body)):
            if event := _EVENT.search(body):
                name = event[1].decode() if event[1] else None
            else:
                name = None if is_added_later or _SPREAD.search(body) else ""
            yield Answer(match.start(), "hookSpecificOutput", name)


def _unwrapped(code: bytes) -> Iterator[Answer]:
    for match in _UNWRAPPED.finditer(code):
        body = _object_at(code, match.start(1))
        if _is_read(code, match.start(), match.start(1) + len(body)) and not _DECIDES_ALL_THE_SAME.search(body):
            yield Answer(match.start(2), match[2].decode(), "")


def _object_at(code: bytes, start: int) -> bytes:
    """From a brace to the one that closes it; empty if none does."""
    depth = 0
    for brace in re.finditer(rb"[{}]", code[start : start + _LONGEST]):
        depth += 1 if brace[0] == b"{" else -1
        if not depth:
            return code[start : start + brace.end()]
    return b""


def _is_read(code: bytes, start: int, end: int) -> bool:
    """By the lines around the answer, in which it is printed and the script ends."""
    before = code[max(0, start - 300) : start].split(b"\n")[-3:]
    after = code[end : end + 600].split(b"\n")[:7]
    return not _IS_NOT_READ.search(b"\n".join([*before, *after]))
