"""JSON and TOML, with errors that give a line, and typed decoding with errors that give a key."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, TypeVar

import msgspec

from auditor.model.errors import InputError, MalformedError, UnreadableError, suggest

T = TypeVar("T")
# The keys and indexes that lead to a value.
Pointer = tuple[str | int, ...]
JSON_TYPES = {dict: "an object", list: "a list", str: "text", bool: "a boolean", int: "a number", float: "a number"}


class Located:
    """A document that knows the line of each of its values."""

    def __init__(self, path: str, body: Any, find_lines: Callable[[], dict[Pointer, int]]) -> None:
        self.path, self.body, self._lines = path, body, cache(find_lines)

    def at(self, pointer: Pointer) -> Any:
        """None for what is absent."""
        value = self.body
        for step in pointer:
            value = value.get(step) if isinstance(value, dict) else value[step] if isinstance(step, int) else None
        return value

    def line(self, pointer: Pointer) -> int:
        """Of a value or, if it is absent, of what should hold it."""
        while pointer not in self._lines():
            pointer = pointer[:-1]
        return self._lines()[pointer]


def parse_json(text: str) -> Any:
    try:
        return msgspec.json.decode(text)
    except RecursionError as error:
        raise UnreadableError("JSON nested too deeply") from error
    except msgspec.DecodeError as error:
        raise _json_fault(text, error) from error


def _json_fault(text: str, error: Exception) -> MalformedError:
    # The standard parser's wording and position change with the Python, so only msgspec's are used.
    byte = re.search(r" \(byte (\d+)\)", str(error))
    before = text.encode()[: int(byte[1])] if byte else text.rstrip().encode()
    reason = re.sub(r"^JSON is malformed: | \(byte \d+\)", "", str(error))
    column = len(before.rpartition(b"\n")[2].decode(errors="ignore")) + 1
    return MalformedError(f"malformed JSON: {reason} at column {column}", before.count(b"\n") + 1 if text else None)


def as_strict_json(text: str, *, last_commas: bool = True) -> str:
    """Without its comments and, unless told otherwise, its last commas. The lines keep their numbers."""
    string = r'("(?:[^"\\\n]|\\.)*+")'
    text = re.sub(rf"{string}|//.*|/\*(?s:.*?)(?:\*/|\Z)", lambda found: found[1] or "\n" * found[0].count("\n"), text)
    return re.sub(rf"{string}|,(?=\s*+[]}}])", r"\1", text) if last_commas else text


@lru_cache(maxsize=4)  # several readers ask about a marketplace
def json_lines(text: str) -> dict[Pointer, int]:
    """The line of each key and list item of valid JSON."""
    lines: dict[Pointer, int] = {(): 1}
    way: list[str | int] = []
    line = 1
    for string, colon, mark in re.findall(r'("(?:[^"\\]++|\\.)*+")(\s*:)?|([][{},\n]|[^][{},\s"]+)', text):
        if mark == "\n":
            line += 1
        elif mark == ",":
            way[-1] = way[-1] + 1 if isinstance(way[-1], int) else ""
        elif mark in ("]", "}"):
            way.pop()
        elif colon:
            way[-1] = parse_json(string) if "\\" in string else string[1:-1]
            lines[tuple(way)] = line
            line += colon.count("\n")
        else:
            lines.setdefault(tuple(way), line)
            if mark in ("[", "{"):
                way.append(0 if mark == "[" else "")
    return lines


def parse_toml(text: str) -> dict[str, Any]:
    import tomli

    try:
        return tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        raise MalformedError(f"malformed TOML: {error.msg}", min(error.lineno, text.count("\n") or 1)) from error
    except ValueError as error:
        raise MalformedError(f"malformed TOML: {error}") from error
    except RecursionError as error:
        raise UnreadableError("TOML nested too deeply") from error


def shape_errors(table: dict[str, Any], shape: type[msgspec.Struct], where: str = "") -> list[str]:
    """Everything that keeps `table` from being a `shape`. msgspec itself stops at the first fault."""
    fields = {field.name: field for field in msgspec.structs.fields(shape)}
    errors = [f"missing key '{where}{name}'" for name, field in fields.items() if field.required and name not in table]
    for key, value in table.items():
        if key not in fields:
            errors.append(f"unknown key {where + key!r}{suggest(key, fields)}")
            continue
        inner = _listed_struct(fields[key].type)
        if inner and isinstance(value, list) and all(isinstance(item, dict) for item in value):
            for index, item in enumerate(value):
                errors += shape_errors(item, inner, f"{where}{key}[{index}].")
            continue
        try:
            msgspec.convert(value, fields[key].type)
        except msgspec.ValidationError as error:
            errors.append(f"{where}{key}: {error}{_choices(fields[key].type)}")
    return errors


def _listed_struct(annotation: Any) -> type[msgspec.Struct] | None:
    for argument in getattr(annotation, "__args__", ()):
        if isinstance(argument, type) and issubclass(argument, msgspec.Struct):
            return argument
        if found := _listed_struct(argument):
            return found
    return None


def _choices(annotation: Any) -> str:
    values = [value for value in getattr(annotation, "__args__", ()) if isinstance(value, str)]
    return f"; use one of {', '.join(values)}" if values else ""


def convert(table: dict[str, Any], shape: type[T], name: str) -> T:
    """`table` as a `shape`, or an error with a line for each of its faults."""
    try:
        return msgspec.convert(table, shape)
    except msgspec.ValidationError as error:
        assert issubclass(shape, msgspec.Struct)
        raise InputError(*(f"{name}: {line}" for line in shape_errors(table, shape) or [str(error)])) from error


def pretty_json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=2) + b"\n"
