"""Finds the tokens in a file, and tells one that a service made from one that a person typed in its place."""

import re
import string
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from auditor.parse.secrets import MASK, token_pattern, token_shapes

# A token that a service made has this many letters and digits in a row. Few words have.
_RUN = 14
_ALNUM = (string.ascii_letters + string.digits).encode()
_AS_RUNS = bytes(ord("a" if byte in _ALNUM else " ") for byte in range(256))
# How far before such a run its token may start.
_REACH = 120
_LONGEST_BY_CHANCE = 4


class Token(NamedTuple):
    line: int
    name: str
    # With an ellipsis for the secret part.
    shown: str
    public: bool
    placeholder: bool


def tokens_in(data: bytes) -> Iterator[Token]:
    """`data` is normalised text. A file in which every token is a short placeholder gives none."""
    if not any(token_pattern().search(each.decode(errors="replace")) for each in _around_runs(data)):
        return
    text = data.decode()
    for found in token_pattern().finditer(text):
        number = found.lastindex or 0
        shape, start, secret = token_shapes()[number - 1], text[found.start() : found.start(number)], found[number]
        is_cut = text.startswith(("...", MASK), found.end()) or text[found.end() :][:9].lstrip().startswith("...")
        is_sample = bool(re.search(shape.get("sample", "(?!)"), secret))
        yield Token(
            line=text.count("\n", 0, found.start()) + 1,
            name=shape["name"],
            shown=start + MASK,
            public=shape.get("public", False) or _is_in_signed_address(text, found.start()),
            placeholder=is_cut or is_sample or not _is_random(secret),
        )


def _around_runs(data: bytes) -> Iterator[bytes]:
    """The stretches around long runs that are no words. This search is many times quicker than one for the shapes."""
    runs, wanted, end = data.translate(_AS_RUNS) + b" ", b"a" * _RUN, 0
    first = last = 0
    while (start := runs.find(wanted, end)) >= 0:
        end = runs.find(b" ", start)
        if not data[start:end].isalpha() or data[start:end].isupper():
            if start - _REACH > last:
                yield data[first:last]
                first = start - _REACH
            last = min(end, start + _REACH) + 40
    yield data[first:last]


def _is_in_signed_address(text: str, start: int) -> bool:
    """An address that was signed for a download names the key that signed it, which opens nothing by itself."""
    return bool(re.search(r"[?&;](?:X-Amz-Credential|AWSAccessKeyId)=$", text[max(start - 20, 0) : start]))


def _is_random(secret: str) -> bool:
    parts = re.findall(rf"[A-Za-z\d]{{{_RUN},}}", secret)
    return any(_changes_often(part) and not _has_pattern(part) for part in parts)


def _changes_often(part: str) -> bool:
    """Between digits, small letters and capitals, as words do not. Some tokens have capitals alone."""
    sorts = ["0" if char.isdigit() else "a" if char.islower() else "A" for char in part]
    changes = sum(one != other for one, other in pairwise(sorts))
    return part.isupper() or ("0" in sorts and changes * 4 >= len(part))


def _has_pattern(part: str) -> bool:
    """As in xxxxx, 12345, a1b2c3d4e5, or a piece that is typed twice."""
    for chars in (part.lower(), re.sub(r"\d", "", part.lower()), re.sub(r"\D", "", part)):
        steps = "".join({0: "=", 1: "+", -1: "-"}.get(ord(b) - ord(a), " ") for a, b in pairwise(chars))
        if any(step * _LONGEST_BY_CHANCE in steps for step in "=+-"):
            return True
    return bool(re.search(r"(.{6}).*\1", part[:200]))
