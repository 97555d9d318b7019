"""Walks a JSON document along the shapes in rules/knowledge/manifests.toml."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from auditor.model.errors import UnreadableError
from auditor.parse.data import JSON_TYPES, Pointer
from auditor.parse.knowledge import load_knowledge
from auditor.parse.text import shorten

_PLAIN = {"text": "text", "number": "a number", "boolean": "a boolean", "object": "an object"}
# Keys that people use for a schema or a comment.
_ASIDES = ("$", "_", "//")
_DEEPEST = 50


class Part(NamedTuple):
    pointer: Pointer
    value: Any
    # The settings of its shape.
    shape: Mapping[str, Any]
    tolerated: bool
    # Both empty if it fits.
    found: str = ""
    wanted: str = ""
    meant: str = ""


@cache
def settings_of(shape: str) -> dict[str, Any]:
    known = load_knowledge("knowledge/manifests")
    own: dict[str, Any] = known["text"].get(shape) or known["object"].get(shape, {})
    if "like" not in own:
        return own
    base = settings_of(own["like"])
    return base | own | {"keys": base.get("keys", {}) | own.get("keys", {})}


@cache
def _choices(shape: str) -> dict[str, str]:
    """The alternatives of a shape, by the type of value that each is for."""
    known = load_knowledge("knowledge/manifests")
    choices = {}
    for name in known["either"].get(shape, [shape]):
        kind = "text" if name in known["text"] else "an object" if name in known["object"] else _PLAIN.get(name, name)
        choices["a list" if name.startswith("list of ") else kind] = name
    return choices


def _in_words(shape: str) -> str:
    words = [settings_of(name).get("says", kind) for kind, name in _choices(shape).items()]
    return ", or ".join("a list of those" if word == "a list" and len(words) > 1 else word for word in words)


def closest(word: str, known: list[str]) -> str:
    from difflib import get_close_matches

    folded = {each.lower(): each for each in known}
    return next((folded[each] for each in get_close_matches(word.lower(), folded, n=1, cutoff=0.75)), "")


class Walk:
    def __init__(self, stand_ins: Mapping[str, str]) -> None:
        self._stand_ins = stand_ins

    def parts(self, value: Any, shape: str, pointer: Pointer = (), tolerated: bool = False) -> Iterator[Part]:
        """Each value that has a shape, outermost first. Nothing within a value that does not fit is looked at."""
        if len(pointer) > _DEEPEST:
            raise UnreadableError("JSON nested too deeply")
        kind, choices = JSON_TYPES.get(type(value), "null"), _choices(shape)
        if kind not in choices:
            if "anything" not in choices:
                yield Part(pointer, value, {}, tolerated, kind, _in_words(shape))
            return
        shape = self._stand_ins.get(choices[kind], choices[kind])
        part = Part(pointer, value, settings_of(shape), tolerated)
        if isinstance(value, list):
            for index, item in enumerate(value):
                yield from self.parts(item, shape.removeprefix("list of "), (*pointer, index), tolerated)
        elif isinstance(value, str):
            yield _text(part)
        elif "tag" in part.shape:
            yield from self._variant(part)
        elif (wrapper := part.shape.get("wrapper")) and wrapper in value:
            yield part
            yield from self.parts(value[wrapper], shape, (*pointer, wrapper), tolerated)
        else:
            yield part
            yield from self._members(part) if part.shape else ()

    def _variant(self, part: Part) -> Iterator[Part]:
        tag, variants = part.shape["tag"], part.shape["variants"]
        chosen = part.value.get(tag)
        if shape := variants.get(str(chosen)) if tag in part.value else part.shape.get("untagged"):
            yield from self.parts(part.value, shape, part.pointer, part.tolerated)
        else:
            found = _quoted(chosen) if isinstance(chosen, str) else JSON_TYPES.get(type(chosen), "absent")
            yield Part((*part.pointer, tag), chosen, {}, part.tolerated, found, "one of " + ", ".join(variants))

    def _members(self, part: Part) -> Iterator[Part]:
        pointer, table, shape = part.pointer, part.value, part.shape
        keys, lenient = shape.get("keys", {}), shape.get("tolerated", ())
        for key in shape.get("required", ()):
            if key not in table and shape.get("unless") not in table:
                hollow = "tolerated_if_hollow" in shape and not any(isinstance(v, dict | list) for v in table.values())
                wanted = shape.get("absent_says") or _in_words(keys[key])
                yield Part((*pointer, key), None, {}, part.tolerated or hollow, "absent", wanted)
        for key, value in table.items():
            if key in keys:
                yield from self.parts(value, keys[key], (*pointer, key), part.tolerated or key in lenient)
            elif "others" not in shape or key.startswith(_ASIDES):
                continue
            elif "only" not in shape or key in shape["only"]:
                yield from self.parts(value, shape["others"], (*pointer, key), part.tolerated)
            # Beside the right spelling, another is there for another host.
            elif value and isinstance(value, dict | list) and (meant := closest(key, shape["only"])) not in table:
                yield Part((*pointer, key), value, {}, part.tolerated, "unknown", shape["only_says"], meant)


def _text(part: Part) -> Part:
    text, pattern = part.value, part.shape.get("pattern")
    if pattern is None or re.fullmatch(pattern, text):
        return part
    tolerated = part.tolerated or bool(re.fullmatch(part.shape.get("tolerates", "(?!)"), text))
    dotted = "./" + text.removeprefix("${CLAUDE_PLUGIN_ROOT}").lstrip("/") if text != "." else "./"
    meant = dotted if "path" in part.shape and ":" not in text and ".." not in text else ""
    meant = meant if re.fullmatch(pattern, meant) else ""
    return part._replace(tolerated=tolerated, found=_quoted(text), wanted=part.shape["says"], meant=meant)


def _quoted(text: str) -> str:
    return f'"{shorten(text, 100)}"'
