"""Finds the runs of lines that stand in several places of some texts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

# A run with fewer different lines is the shape of the language, such as closing brackets, and not a passage.
_FEWEST_DISTINCT = 4

# The index of a text, and that of a line among its lines that are not blank.
Place = tuple[int, int]


class Repeat(NamedTuple):
    lines: int
    places: tuple[Place, ...]


def find_repeats(texts: Sequence[bytes], fewest: int) -> list[Repeat]:
    """Each run of at least `fewest` lines, as long as all of its places agree. Blank lines and indents are ignored."""
    lines = [list(map(hash, filter(None, map(bytes.strip, text.split(b"\n"))))) for text in texts]
    counts = Counter[int]()
    for each in lines:
        counts.update(_windows(each, fewest))
    starts: dict[int, list[Place]] = {}
    before: dict[Place, int | None] = {}
    for index, each in enumerate(lines):
        previous = None
        for line, window in enumerate(_windows(each, fewest)):
            if counts[window] > 1:
                starts.setdefault(window, []).append((index, line))
                before[index, line] = previous
            previous = window
    repeats = set()
    for places in starts.values():
        previous = before[places[0]]
        goes_on = previous is not None and counts[previous] == len(places)
        if not (goes_on and all(before[place] == previous for place in places)):
            repeats.add(_widened(lines, places, fewest))
    return sorted(each for each in repeats if len(each.places) > 1 and _is_varied(lines, each))


def _windows(lines: list[int], size: int) -> Iterator[int]:
    return map(hash, zip(*(lines[start:] for start in range(size)), strict=False))


def _widened(lines: list[list[int]], places: list[Place], size: int) -> Repeat:
    def agree(offset: int) -> bool:
        found = {lines[i][at + offset] if 0 <= at + offset < len(lines[i]) else None for i, at in places}
        return len(found) == 1 and None not in found

    start, end = 0, size
    while agree(start - 1):
        start -= 1
    while agree(end):
        end += 1
    apart: list[Place] = []
    for index, line in places:
        if not apart or (index, line + start) >= (apart[-1][0], apart[-1][1] + end - start):
            apart.append((index, line + start))
    return Repeat(end - start, tuple(apart))


def _is_varied(lines: list[list[int]], repeat: Repeat) -> bool:
    index, line = repeat.places[0]
    return len(set(lines[index][line : line + repeat.lines])) >= _FEWEST_DISTINCT
