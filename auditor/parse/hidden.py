"""Characters that a model reads and a person does not see."""

import json
import re
from collections.abc import Iterator
from typing import Literal

from auditor.parse.text import visible

Hiding = Literal["tags", "override", "invisible"]

_TAGS = "\U000e0000-\U000e007f"
_OVERRIDES = "\u202d\u202e"
# Joiners, direction marks, fillers and variation selectors. A few in a row are part of emoji and of many scripts.
_INVISIBLE = (
    "\xad\u034f\u061c\u115f\u1160\u180b-\u180f\u200b-\u200f\u202a-\u202c\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0"
    "\U000e0100-\U000e01ef"
)
_WAYS: dict[Hiding, str] = {"tags": f"[{_TAGS}]+", "override": f"[{_OVERRIDES}]+", "invisible": f"[{_INVISIBLE}]{{8,}}"}
_ANY = f"[{_TAGS}{_OVERRIDES}{_INVISIBLE}]"
# One or two after a letter of another script, or after an emoji, belong to it.
_OUT_OF_PLACE = f"(?<![^\x00-\x7f]){_ANY}+|{_ANY}{{3,}}|[{_TAGS}{_OVERRIDES}]"
# A black flag, the code of a region such as gbsct, and the closing tag.
_FLAG = "\U0001f3f4[\U000e0061-\U000e007a]{2}[\U000e0030-\U000e0039\U000e0061-\U000e007a]{1,3}\U000e007f"
_ASCII = bytes(range(128))


def hidden_in(data: bytes) -> Iterator[tuple[int, Hiding, str]]:
    """Each line that hides something, how, and the characters. `data` is normalised text."""
    if data.isascii() or not re.search(_ANY, rest := data.translate(None, _ASCII).decode()):
        return
    ways = {way: pattern for way, pattern in _WAYS.items() if re.search(pattern, rest)}
    for number, line in enumerate(re.sub(_FLAG, " ", data.decode()).split("\n") if ways else (), 1):
        for way, pattern in ways.items():
            if found := re.findall(pattern, line):
                yield number, way, "".join(found)


def said_by(tags: str) -> str:
    """Each tag stands for a character of ASCII."""
    return visible("".join(chr(ord(tag) & 0x7F) for tag in tags))


def spelt_out(text: str) -> str:
    return text if text.isascii() else re.sub(_OUT_OF_PLACE, lambda found: ascii(found[0])[1:-1], text)


def escaped_json(data: bytes) -> bytes:
    """The same document, with each such character as an escape. A path must stay what it is, so it is not spelt out."""
    return data if data.isascii() else re.sub(_ANY, lambda found: json.dumps(found[0])[1:-1], data.decode()).encode()
