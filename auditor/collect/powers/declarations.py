"""Tools, hooks, servers and settings, from JSON and from frontmatter.

Whatever looks like one is listed, even where its shape is wrong: a host may be more lenient than its manual.
"""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from auditor.collect.plugins.sources import JsonFile
from auditor.collect.powers.holdings import Holdings, Where
from auditor.collect.powers.scans import POWERS
from auditor.model import limits
from auditor.model.errors import UnreadableError
from auditor.model.powers import PowerKind
from auditor.parse.data import Located, Pointer
from auditor.parse.load_commands import split_tools
from auditor.parse.names import extension, resolve

_ENTRIES = POWERS["entries"]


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
        return Where(
            self.listed_at or self.file.path, self.hosts, None if self.listed_at else self.file.line(self.pointer)
        )

    def at(self, *steps: str | int) -> "Declared":
        return self._replace(pointer=(*self.pointer, *steps))

    def members(self) -> list["Declared"]:
        steps = range(len(self.value)) if isinstance(self.value, list) else self.value
        return [self.at(step) for step in steps] if isinstance(self.value, list | dict) else []

    def items(self) -> list["Declared"]:
        """Those of a list, or else itself."""
        return self.members() if isinstance(self.value, list) else [self] if self.value else []


def read_json(holdings: Holdings, path: str, sort: str, hosts: list[str]) -> None:
    with holdings.reading(path):
        read_keys(holdings, Declared(JsonFile(holdings.tree, path), hosts), POWERS["keys"][sort])


def read_keys(holdings: Holdings, document: Declared, keys: dict[str, str]) -> list[str]:
    """Gives the tools that are approved."""
    approved = []
    for key, holds in keys.items():
        declared = document.at(*key.split(".")) if key else document
        for item in declared.items():
            if holds in ("approved", "granted"):
                for tool in split_tools(_text(item.value)):
                    holdings.add("tool", tool, item.where, approved=holds == "approved")
                    approved += [tool] if holds == "approved" else []
            elif holds == "setting":
                holdings.add("permission", f"{key}: {_text(item.value)}", item.where)
            elif holds == "names":
                for member in (each for each in item.members() if each.value is not False):
                    holdings.add("permission", f"{key}: {member.pointer[-1]}", member.where)
            elif key and isinstance(item.value, str):
                _read_named(holdings, item, holds)
            else:
                _read_entries(holdings, item, "hook" if holds == "hooks" else "server")
    return approved


def _read_named(holdings: Holdings, name: Declared, holds: str) -> None:
    """A manifest names files. An agent names a server that is set up elsewhere."""
    path = resolve(holdings.folder, name.value)
    if extension(path) != "json":
        holdings.add("hook" if holds == "hooks" else "server", name.value, name.where)
    elif holdings.tree.locate(path).exists:
        read_json(holdings, path, "hooks" if holds == "hooks" else "mcpServers", name.hosts)


def _read_entries(holdings: Holdings, declared: Declared, kind: PowerKind) -> None:
    for entry, label in _entries(declared, [step for step in declared.pointer if isinstance(step, str)][-1:]):
        settings, words = entry.value, [word for word in label if word != "hooks"] or [kind]
        title = " ".join(words) if kind == "hook" else _text(settings.get("name", words[-1]))
        named = {key: names for key in _ENTRIES["named"] if isinstance(names := settings.get(key), dict) and names}
        asides = "".join(f" ({key} {', '.join(sorted(names))})" for key, names in named.items())
        for key in (key for key in (*_ENTRIES["actions"], *_ENTRIES["helpers"]) if _is_action(settings.get(key))):
            action = entry.at(key)
            parts = [*action.items(), *(entry.at("args").items() if key == "command" else ())]
            command = " ".join([_text(parts[0].value), *(_quoted(_text(part.value)) for part in parts[1:])])
            value = f"{title}: {command}" if key == "command" else f"{title}: {key} {command}"
            holdings.add_command(kind, value + asides, "" if key == "prompt" else command, action.where)
        for key, names in named.items():
            holdings.add_reach(_text(list(names.values())), entry.at(key).where, only="variable")


def _entries(declared: Declared, label: list[str]) -> Iterator[tuple[Declared, list[str]]]:
    """Each object that does something, with the keys and the matcher on the way to it."""
    if len(declared.pointer) > limits.DATA_DEPTH:
        raise UnreadableError("nested too deeply")
    if (matcher := declared.at("matcher").value) and isinstance(matcher, str):
        label = [*label, matcher]
    if is_entry := any(_is_action(declared.at(key).value) for key in _ENTRIES["actions"]):
        yield declared, label
    for member in declared.members():
        # The values in an entry's `env` are secret, whatever they are called.
        if (step := member.pointer[-1]) not in _ENTRIES["named"] or not is_entry:
            yield from _entries(member, [*label, step] if isinstance(step, str) else label)


def _is_action(value: Any) -> bool:
    return bool(value) and (isinstance(value, str) or (isinstance(value, list) and isinstance(value[0], str)))


def _text(value: Any) -> str:
    return value.strip() if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _quoted(word: str) -> str:
    return f'"{word}"' if " " in word or not word else word
