"""Lays sizes out as rectangles that fill a larger one, each as nearly square as it can be."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


def squarify(sizes: Sequence[int], free: Box) -> Iterator[Box]:
    """A box for each size, in order. Sizes are above zero, and look best with the largest first."""
    scale = free.width * free.height / sum(sizes)
    areas = [size * scale for size in sizes]
    while areas:
        side, count = min(free.width, free.height), 1
        while count < len(areas) and _stretch(areas[: count + 1], side) <= _stretch(areas[:count], side):
            count += 1
        strip, areas = areas[:count], areas[count:]
        depth, along = sum(strip) / side, 0.0
        is_column = free.width >= free.height
        for length in (area / depth for area in strip):
            x, y = free.x, free.y
            yield Box(x, y + along, depth, length) if is_column else Box(x + along, y, length, depth)
            along += length
        if is_column:
            free = free._replace(x=free.x + depth, width=free.width - depth)
        else:
            free = free._replace(y=free.y + depth, height=free.height - depth)


def _stretch(strip: Sequence[float], side: float) -> float:
    """How far from a square the worst box is, when these lie in one strip along a side."""
    square = (sum(strip) / side) ** 2
    return max(max(strip) / square, square / min(strip))
