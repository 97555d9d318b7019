"""Tools, hooks, servers and settings, from a host's files and from frontmatter.

Whatever looks like one is listed, even where its shape is wrong: a host may be more lenient than its manual.
"""

import re
from collections.abc import Iterator
from typing import Any

from auditor.collect.powers.documents import Declared, as_text, load_document
from auditor.collect.powers.holdings import Holdings
from auditor.collect.powers.scans import POWERS
from auditor.model import limits
from auditor.model.errors import UnreadableError
from auditor.model.powers import EVERY_TOOL, PowerKind
from auditor.parse.load_commands import split_tools
from auditor.parse.names import extension, resolve

_ENTRIES = POWERS["entries"]


def read_document(holdings: Holdings, path: str, sort: str, hosts: list[str]) -> None:
    with holdings.reading(path):
        document = Declared(load_document(holdings, path), hosts)
        read_keys(holdings, document, POWERS["keys"][sort])
        if sort in POWERS["harmless"]:
            known = [key.split(".") for key in (*POWERS["keys"][sort], *POWERS["harmless"][sort])]
            for unknown in _unknown(document, known):
                _read_other(holdings, unknown)


def read_keys(holdings: Holdings, document: Declared, keys: dict[str, str]) -> list[str]:
    """Gives the tools that are approved."""
    approved = []
    for key, holds in keys.items():
        for declared in document.matching(key.split(".") if key else []):
            name = ".".join(map(str, declared.pointer[len(document.pointer) :]))
            if holds in ("approved", "granted"):
                approved += _read_tools(holdings, declared, approved=holds == "approved")
            elif holds in ("hooks", "servers"):
                for item in declared.items():
                    read = _read_named if key and isinstance(item.value, str) else _read_entries
                    read(holdings, item, "hook" if holds == "hooks" else "server")
            elif holds == "limit" and declared.value is False:  # it overrides the limit in the user's own settings
                holdings.add("permission", f"{name}: false", declared.where)
            elif declared.value:
                _read_setting(holdings, declared, name, holds)
    return approved


def _read_tools(holdings: Holdings, declared: Declared, *, approved: bool) -> list[str]:
    tools = [(tool, item.where) for item in declared.items() for tool in split_tools(as_text(item.value))]
    if not approved and declared.value in (None, ""):
        tools = [(EVERY_TOOL, declared.where)]
    for tool, where in tools:
        holdings.add("tool", tool, where, approved=approved)
    return [tool for tool, _ in tools if approved]


def _read_setting(holdings: Holdings, declared: Declared, key: str, holds: str) -> None:
    if holds == "command":
        command = _command_line(declared.items())
        holdings.add_command("hook", f"{key}: {command}", command, declared.where)
    elif holds == "prompt":
        for command in re.findall(r"!\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+)", as_text(declared.value)):
            holdings.add_command("load_command", command.strip(), command, declared.where)
    elif holds == "names":
        for member in (each for item in declared.items() for each in item.members() if each.value is not False):
            holdings.add("permission", f"{key}: {member.pointer[-1]}", member.where, declaration=member.value)
    elif holds == "limit":
        for item in (item for item in declared.items() if as_text(item.value) != "false"):
            for limit in split_tools(as_text(item.value)) if item is declared else [as_text(item.value)]:
                holdings.add("limit", f"{key}: {limit}", item.where)
    elif holds == "verdicts":
        _read_verdicts(holdings, declared, key)
    elif holds == "other":
        _read_other(holdings, declared)
    else:
        for item in declared.items():
            holdings.add("permission", f"{key}: {as_text(item.value)}", item.where)


def _read_verdicts(holdings: Holdings, declared: Declared, key: str) -> None:
    _check_depth(declared)
    if not isinstance(declared.value, dict):
        verdict = as_text(declared.value)
        holdings.add(
            "limit" if verdict in _ENTRIES["forbidding"] else "permission", f"{key}: {verdict}", declared.where
        )
    for member in declared.members() if isinstance(declared.value, dict) else ():
        _read_verdicts(holdings, member, f"{key}.{member.pointer[-1]}")


def _read_other(holdings: Holdings, declared: Declared) -> None:
    """Its value may be secret, or very long."""
    key = ".".join(map(str, declared.pointer))
    holdings.add("permission", f"other setting: {key}", declared.where, declaration=declared.value)


def _unknown(declared: Declared, known: list[list[str]]) -> Iterator[Declared]:
    """The outermost values to which none of the known keys leads. Each of those is given as its steps."""
    if [] in known:
        return
    if not known or not isinstance(declared.value, dict):
        yield declared
        return
    for member in declared.members():
        yield from _unknown(member, [steps[1:] for steps in known if steps[0] in ("*", member.pointer[-1])])


def _read_named(holdings: Holdings, name: Declared, kind: PowerKind) -> None:
    """A manifest names files. An agent names a server that is set up elsewhere."""
    path = resolve(holdings.folder, name.value)
    if extension(path) != "json":
        holdings.add(kind, name.value, name.where)
    elif holdings.tree.locate(path).exists:
        read_document(holdings, path, "hooks" if kind == "hook" else "mcpServers", name.hosts)


def _read_entries(holdings: Holdings, declared: Declared, kind: PowerKind) -> None:
    for entry, label in _entries(declared, [step for step in declared.pointer if isinstance(step, str)][-1:]):
        settings, words = entry.value, [word for word in label if word != "hooks"] or [kind]
        title = " ".join(words) if kind == "hook" else as_text(settings.get("name", settings.get("value", words[-1])))
        named = {key: names for key in _ENTRIES["named"] if isinstance(names := settings.get(key), dict) and names}
        asides = "".join(f" ({key} {', '.join(sorted(names))})" for key, names in named.items())
        declaration = {key: value for key, value in settings.items() if key not in _ENTRIES["harmless"]}
        actions = [key for key in (*_ENTRIES["actions"], *_ENTRIES["helpers"]) if _is_action(settings.get(key))]
        for key in actions or ["type"]:
            action = entry.at(key)
            command = _command_line(
                [*action.items(), *(entry.at("args").items() if key in ("command", "exec") else ())]
            )
            value = f"{title}: {command}" if key == "command" else f"{title}: {key} {command}"
            holdings.add_command(kind, value + asides, "" if key == "prompt" else command, action.where, declaration)
        for key, names in named.items():
            holdings.add_reach(as_text(list(names.values())), entry.at(key).where, only="variable")


def _entries(declared: Declared, label: list[str]) -> Iterator[tuple[Declared, list[str]]]:
    """Each object that does something, with the keys and the matcher on the way to it."""
    _check_depth(declared)
    if (matcher := declared.at("matcher").value) and isinstance(matcher, str):
        label = [*label, matcher]
    is_entry = any(_is_action(declared.at(key).value) for key in _ENTRIES["actions"])
    inner = [
        entry
        for member in declared.members()
        # The values in an entry's `env` are secret, whatever they are called.
        if (step := member.pointer[-1]) not in _ENTRIES["named"] or not is_entry
        for entry in _entries(member, [*label, step] if isinstance(step, str) else label)
    ]
    # An entry with a type does something, even if by a key that is not known.
    if is_entry or (not inner and _is_action(declared.at("type").value)):
        yield declared, label
    yield from inner


def _check_depth(declared: Declared) -> None:
    if len(declared.pointer) > limits.DATA_DEPTH:
        raise UnreadableError("nested too deeply")


def _is_action(value: Any) -> bool:
    return bool(value) and (isinstance(value, str) or (isinstance(value, list) and isinstance(value[0], str)))


def _command_line(parts: list[Declared]) -> str:
    program, *arguments = (as_text(part.value) for part in parts)
    return " ".join([program, *(f'"{word}"' if " " in word or not word else word for word in arguments)])
