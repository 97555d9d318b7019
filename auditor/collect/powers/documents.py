"""A host's file in JSON, TOML or YAML, and the places of the values in it."""

import json
from typing import Any, NamedTuple

from auditor.collect.powers.holdings import Holdings, Where
from auditor.parse.data import Located, Pointer, as_strict_json, json_lines, parse_json, parse_toml
from auditor.parse.names import extension
from auditor.parse.yaml_nodes import parse_yaml


def load_document(holdings: Holdings, path: str) -> Located:
    """Some hosts allow comments in JSON, so they hide nothing here. Raises MalformedError or UnreadableError."""
    text = holdings.tree.text_at(path).decode()
    if extension(path) == "toml":
        return Located(path, parse_toml(text), lambda: {(): 0})
    if extension(path) in ("yaml", "yml"):
        lines: dict[Pointer, int] = {(): 1}
        return Located(path, parse_yaml(text, typed=False, strict=False, lines=lines), lambda: lines)
    strict = as_strict_json(text)
    document = Located(path, parse_json(strict), lambda: json_lines(strict))
    if strict != text and extension(path) != "jsonc":
        holdings.not_read(path, "malformed JSON; listed as if it had no comments or last commas")
    return document


def as_text(value: Any) -> str:
    return value.strip() if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


class Declared(NamedTuple):
    """A value in a file."""

    file: Located
    hosts: list[str]
    pointer: Pointer = ()
    # Where its powers are listed, if that is not in the file.
    listed_at: str = ""

    @property
    def value(self) -> Any:
        return self.file.at(self.pointer)

    @property
    def where(self) -> Where:
        if self.listed_at:
            return Where(self.listed_at, self.hosts)
        return Where(self.file.path, self.hosts, self.file.line(self.pointer) or None)

    def at(self, *steps: str | int) -> "Declared":
        return self._replace(pointer=(*self.pointer, *steps))

    def matching(self, steps: list[str]) -> list["Declared"]:
        """The values at these keys, of which `*` stands for any. An absent value is None."""
        if not steps:
            return [self]
        nexts = self.members() if steps[0] == "*" else [self.at(steps[0])]
        return [found for each in nexts for found in each.matching(steps[1:])]

    def members(self) -> list["Declared"]:
        steps = range(len(self.value)) if isinstance(self.value, list) else self.value
        return [self.at(step) for step in steps] if isinstance(self.value, list | dict) else []

    def items(self) -> list["Declared"]:
        """Those of a list, or else itself."""
        return self.members() if isinstance(self.value, list) else [self] if self.value else []
