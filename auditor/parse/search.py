"""Searches for text that starts with a rare byte. Python finds one byte ten times as fast as it finds two."""

_MOST_HOPS = 4


def first_of(data: bytes, starts: tuple[bytes, ...]) -> int:
    """An offset before which none of `starts` begins, or -1 if none does at all. They share their first byte."""
    byte, offset = starts[0][0], -1
    for _ in range(_MOST_HOPS):
        offset = data.find(byte, offset + 1)
        if offset < 0 or data.startswith(starts, offset):
            break
    return offset


def holds(data: bytes, text: bytes) -> bool:
    first = data.find(text[0])
    return first >= 0 and data.rfind(text, first, data.rfind(text[0]) + len(text)) >= 0
