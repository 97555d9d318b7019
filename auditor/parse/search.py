"""Quick searches for fixed text. Python finds one byte ten times as fast as it finds two."""

from collections.abc import Iterator

_MOST_HOPS = 4


def first_of(data: bytes, starts: tuple[bytes, ...]) -> int:
    """An offset before which none of `starts` begins, or -1 if none does at all. They share a rare first byte."""
    byte, offset = starts[0][0], -1
    for _ in range(_MOST_HOPS):
        offset = data.find(byte, offset + 1)
        if offset < 0 or data.startswith(starts, offset):
            break
    return offset


def holds(data: bytes, text: bytes) -> bool:
    first = data.find(text[0])
    return first >= 0 and data.rfind(text, first, data.rfind(text[0]) + len(text)) >= 0


def lines_with(data: bytes, text: str) -> Iterator[str]:
    """The lines that hold `text`, each once. A slow pattern that needs `text` need search no others."""
    end = -1
    while (offset := data.find(text.encode(), end + 1)) >= 0:
        if (end := data.find(b"\n", offset)) < 0:
            end = len(data)
        yield data[data.rfind(b"\n", 0, offset) + 1 : end].decode()
