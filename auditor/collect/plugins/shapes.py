"""Walks a JSON document along the shapes in rules/knowledge/manifests.toml."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from auditor.model.errors import UnreadableError, closest
from auditor.parse.data import JSON_TYPES, Pointer
from auditor.parse.knowledge import load_knowledge
from auditor.parse.text import shorten

_PLAIN = {"text": "text", "number": "a number", "boolean": "a boolean", "object": "an object"}
# Keys that people use for a schema or a comment.
_ASIDES = ("$", "_", "//")
_DEEPEST = 50
# Hosts add names that are much like their others, so only a very near one is taken for a slip.
_SLIP = 0.9
# One letter of five.
_SHORT_SLIP = 0.85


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
    # For a value that is absent or of another type, the types that would do.
    types: str = ""


@cache
def settings_of(shape: str) -> dict[str, Any]:
    known = load_knowledge("knowledge/manifests")
    own: dict[str, Any] = next((known[kind][shape] for kind in _PLAIN if shape in known.get(kind, ())), {})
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
        kind = next((words for kind, words in _PLAIN.items() if name == kind or name in known.get(kind, ())), name)
        choices["a list" if name.startswith("list of ") else kind] = name
    return choices


def _in_words(shape: str) -> str:
    words = [settings_of(name).get("says", kind) for kind, name in _choices(shape).items()]
    return ", or ".join("a list of those" if word == "a list" and len(words) > 1 else word for word in words)


def parts_of(body: Any, shape: str) -> Iterator[Part]:
    """Of a whole document."""
    metadata = body.get("metadata") if isinstance(body, dict) else None
    has_root = isinstance(metadata, dict) and "pluginRoot" in metadata
    return Walk(settings_of(shape).get("with_plugin_root", {}) if has_root else {}).parts(body, shape)


def spelt(pointer: Pointer) -> str:
    """As in `listings`."""
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in pointer)[1:] or "the manifest"


class Walk:
    def __init__(self, stand_ins: Mapping[str, str]) -> None:
        self._stand_ins = stand_ins

    def parts(self, value: Any, shape: str, pointer: Pointer = (), tolerated: bool = False) -> Iterator[Part]:
        """Each value that has a shape, outermost first. Nothing within a value that does not fit is looked at."""
        return self._parts(Part(pointer, value, {}, tolerated), shape)

    def _parts(self, part: Part, shape: str) -> Iterator[Part]:
        if len(part.pointer) > _DEEPEST:
            raise UnreadableError("JSON nested too deeply")
        value, choices = part.value, _choices(shape)
        if (kind := JSON_TYPES.get(type(value), "null")) not in choices:
            if "anything" not in choices:
                yield part._replace(found=kind, wanted=_in_words(shape), types=" or ".join(choices))
            return
        shape = self._stand_ins.get(choices[kind], choices[kind])
        settings = settings_of(shape)
        part = part._replace(shape=settings)
        if isinstance(value, list):
            for index, item in enumerate(value):
                yield from self._parts(_inner(part, index, item), shape.removeprefix("list of "))
        elif isinstance(value, str):
            yield _text(part)
        elif "above" in settings and value <= settings["above"]:
            yield part._replace(found=str(value), wanted=settings["says"])
        elif "tag" in settings:
            yield from self._variant(part)
        elif (wrapper := settings.get("wrapper")) and wrapper in value:
            yield part
            yield from self._parts(_inner(part, wrapper, value[wrapper]), shape)
        else:
            yield part
            yield from self._members(part) if settings and isinstance(value, dict) else ()

    def _variant(self, part: Part) -> Iterator[Part]:
        tag, variants = part.shape["tag"], part.shape["variants"]
        chosen = part.value.get(tag)
        if shape := variants.get(str(chosen)) if tag in part.value else part.shape.get("untagged"):
            yield from self._parts(part, shape)
        else:
            found = _quoted(chosen) if isinstance(chosen, str) else JSON_TYPES.get(type(chosen), "absent")
            yield _inner(part, tag, chosen)._replace(found=found, wanted="one of " + ", ".join(variants))

    def _members(self, part: Part) -> Iterator[Part]:
        table, shape = part.value, part.shape
        keys = shape.get("keys", {})
        for key in shape.get("required", ()):
            if key not in table and shape.get("unless") not in table:
                hollow = "tolerated_if_hollow" in shape and not any(isinstance(v, dict | list) for v in table.values())
                wanted, types = shape.get("absent_says") or _in_words(keys[key]), " or ".join(_choices(keys[key]))
                absent = _inner(part, key, None)._replace(found="absent", wanted=wanted, types=types)
                yield absent._replace(tolerated=part.tolerated or hollow)
        for key, value in table.items():
            member = _inner(part, key, value)
            if key in keys:
                yield from self._parts(member, keys[key])
            elif key in shape.get("ignored", ()):
                yield member._replace(found="ignored", wanted=shape["ignored"][key])
            elif shape.get("closed"):
                meant = closest(key, list(keys), _SLIP)
                yield member._replace(found="unknown", wanted="one of " + ", ".join(keys), meant=meant)
            elif key.startswith(_ASIDES):
                continue
            elif "minded" in shape and (meant := closest(key, shape["minded"], _SHORT_SLIP)) and meant not in table:
                yield member._replace(found="unknown", wanted=meant, meant=meant)
            elif "others" in shape:
                yield from self._other(part, key, member)

    def _other(self, table: Part, key: str, member: Part) -> Iterator[Part]:
        shape = table.shape
        if "names" in shape:
            yield from (name for name in self._parts(member._replace(value=key), shape["names"]) if name.found)
        if "only" not in shape or key in shape["only"]:
            yield from self._parts(member, shape["others"])
        # Beside the right spelling, another is there for another host.
        elif (meant := closest(key, shape["only"], _SLIP)) not in table.value and _is_filled(member.value):
            yield member._replace(found="unknown", wanted=shape["only_says"], meant=meant)


def _is_filled(value: Any) -> bool:
    return isinstance(value, dict | list) and bool(value)


def _inner(outer: Part, step: str | int, value: Any) -> Part:
    tolerated = outer.tolerated or step in outer.shape.get("tolerated", ())
    return Part((*outer.pointer, step), value, {}, tolerated)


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
