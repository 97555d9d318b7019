"""Repository paths: `/` between names, `.` for the root, and the same text under every locale.

JSON cannot hold a byte that is not UTF-8, so such a byte is carried as U+F700 plus its value.
"""

import os
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Literal

_CARRY = {0xDC00 + byte: 0xF700 + byte for byte in range(0x80, 0x100)}
_RESTORE = {carried: surrogate for surrogate, carried in _CARRY.items()}
_REGEX_MARKS = re.compile(r"[.^$*+?()\[{|\\]")
# Patterns for names in lower case, each between slashes.
REFUSED_BY_WINDOWS: dict[Literal["character", "ending", "device"], str] = {
    "character": r'([<>:"|?*\\\x01-\x1f])',
    "ending": r"/(?<=([. ])/)",
    "device": r"/(con|prn|aux|nul|com[1-9]|lpt[1-9]|conin\$|conout\$) *[./]",
}


def from_bytes(name: bytes) -> str:
    text = name.decode("utf-8", "surrogateescape")
    return text if text.isascii() else text.translate(_CARRY)


def to_bytes(path: str) -> bytes:
    return path.translate(_RESTORE).encode("utf-8", "surrogateescape")


def from_disk(name: str) -> str:
    return name if name.isascii() else from_bytes(os.fsencode(name))


def to_disk(path: str) -> str:
    return path if path.isascii() else os.fsdecode(to_bytes(path))


def with_slashes(path: str) -> str:
    """A path of the disk, spelt as a repository's paths are."""
    return from_disk(path).replace(os.sep, "/")


def way_to(path: str, start: str = ".") -> str:
    """From one place on disk to another, as a repository's path. No way leads to another drive, so that stays whole."""
    try:
        way = os.path.relpath(path, start)
    except ValueError:
        way = os.path.abspath(path)
    return with_slashes(way)


def join(folder: str, name: str) -> str:
    return name if folder == "." else f"{folder}/{name}"


def resolve(folder: str, path: str) -> str:
    """Where `path` leads from `folder`, by its words alone."""
    return posixpath.normpath(f"{folder}/{path}")


def parent(path: str) -> str:
    return path.rpartition("/")[0] or "."


def ancestors(path: str) -> Iterator[str]:
    """The folders above `path`, from the nearest to the root."""
    while path != ".":
        path = parent(path)
        yield path


def lineage(path: str) -> Iterator[str]:
    """`path`, then the folders above it."""
    yield path
    yield from ancestors(path)


def basename(path: str) -> str:
    return path.rpartition("/")[2]


def extension(path: str) -> str:
    stem, _, suffix = basename(path).rpartition(".")
    return suffix.lower() if stem else ""


def within(path: str, folder: str) -> bool:
    return folder == "." or path == folder or path.startswith(folder + "/")


def reached_from(starts: Iterable[str], leads_to: Callable[[str], Iterable[str]]) -> set[str]:
    """These paths, those that they lead to, and so on."""
    pending, reached = list(starts), set()
    while pending:
        if (path := pending.pop()) not in reached:
            reached.add(path)
            pending += leads_to(path)
    return reached


def relative(path: str, folder: str) -> str:
    """The way from `folder` to `path`."""
    if path == folder:
        return "."
    up = ""
    while not within(path, folder):
        folder, up = parent(folder), up + "../"
    return up + (path if folder == "." else path[len(folder) + 1 :])


def redirected(written: str, target: str, file: str) -> str:
    """`written`, which leads to `target`, made to lead to `file`. What it starts from, such as a variable, is kept."""
    steps = written.split("/")[:-1]
    start = parent(target)
    while steps and start != "." and steps[-1] == basename(start):
        steps, start = steps[:-1], parent(start)
    way = relative(file, start)
    return way if steps == ["."] and climbs(way) else "/".join([*steps, way])


def climbs(path: str) -> bool:
    """Whether a normalised path starts above, or apart from, the root."""
    return path == ".." or path.startswith(("../", "/")) or (os.name == "nt" and ":" in path)


def percent_decode(text: str) -> str:
    if "%" not in text:
        return text
    from urllib.parse import unquote_to_bytes

    return from_bytes(unquote_to_bytes(to_bytes(text)))


def percent_encode(path: str) -> str:
    from urllib.parse import quote

    return quote(to_bytes(path))


def grep_escape(text: str) -> str:
    """`text` as a POSIX extended regular expression."""
    return _REGEX_MARKS.sub(r"\\\g<0>", text)
