"""A host as it starts in a folder: where its paths lead, and the named keys of its settings.

Settings hold secrets, so nothing else of a file leaves this module: not even a parser's message, which may quote it.
"""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from auditor.collect.machine.disk import Disk, lies_in
from auditor.model.errors import MalformedError, UnreadableError
from auditor.model.installed import Setting
from auditor.model.machine import Lookup, Machine
from auditor.parse.data import as_strict_json, parse_json, parse_toml
from auditor.parse.names import from_disk, to_disk
from auditor.parse.text import read_content, read_file

_START = re.compile(r"\$\{(?P<variable>\w+)(?::-(?P<default>(?:[^{}]|\{[^{}]*\})*))?\}|\{(?P<project>\w+)\}|~")
_YES = ("true", "yes", "on", "1", "y")


class Start:
    def __init__(self, machine: Machine, disk: Disk, here: str, home: str) -> None:
        self.machine, self.disk, self.here, self._home = machine, disk, here, home
        self.variables: set[str] = set()
        self._documents: dict[str, Any] = {}
        above = [here, *map(str, Path(here).parents)]
        root = next((folder for folder in above if os.path.exists(os.path.join(folder, ".git"))), None)
        last = root or {"here": here, "home": home, "top": None}[machine.walks_to]
        self._project = {
            "here": [here],
            "root": [root or here],
            "up": above[: above.index(last) + 1] if last in above else above,
            "main": _main_checkout(root) if root else [],
        }
        # A project has no say in whether it is trusted.
        self._is_trusted = False
        self._is_trusted = self._finds_trust()

    def variable(self, name: str) -> str:
        if value := os.environ.get(name, ""):
            self.variables.add(name)
        return value

    def holds(self, condition: str) -> bool:
        name, _, wanted = condition.removesuffix("?").partition("=")
        value = self.variable(name)
        if condition.endswith("?"):
            return value.lower() in _YES
        return value == wanted if wanted else bool(value)

    def paths(self, template: str) -> list[str]:
        start = _START.match(template)
        if not start:
            return [template]
        rest = template[start.end() :]
        if start["project"]:
            never = [path for each in self.machine.never_project for path in self.paths(each)]
            paths = [os.path.normpath(top.rstrip("/") + rest) for top in self._project[start["project"]]]
            return [path for path in paths if not any(lies_in(path, folder) for folder in never)]
        if top := self.variable(start["variable"]) if start["variable"] else "~":
            return [self.absolute(top + rest)]
        return self.paths(start["default"] + rest) if start["default"] else []

    def absolute(self, written: str) -> str:
        expanded = self._home + written[1:] if written == "~" or written.startswith("~/") else written
        return os.path.normpath(os.path.join(self.here, to_disk(expanded.replace("\0", "\ufffd"))))

    def awaits_trust(self, part: str) -> bool:
        return bool(self.machine.trust and part in self.machine.trust.guards and not self._is_trusted)

    def _finds_trust(self) -> bool:
        trust = self.machine.trust
        if not trust:
            return True
        for condition, is_trusted in trust.decided_by.items():
            if self.holds(condition):
                return is_trusted
        if self.last(trust.asked) == "false":
            return True
        spell = str.lower if sys.platform in trust.ignores_case_on else str
        grants = {
            spell(os.path.realpath(self.absolute(f"{folder}/{trust.grants.get(value, '.')}"))): value
            for folder, value in self.values(trust).items()
        }
        nearest = max((folder for folder in grants if lies_in(spell(self.here), folder)), key=len, default="")
        return grants.get(nearest) in trust.grants

    def settings(self, lookup: Lookup | None) -> list[Setting]:
        """From the one that counts least to the one that counts most."""
        if lookup is None:
            return []
        templates = lookup.files or self.machine.settings
        return [
            Setting(from_disk(file), lookup.key, subject, value)
            for template in templates
            if not (is_projects(template) and self._ignores_project_settings())
            for file in reversed(self.paths(template))
            for subject, value in self._values(self.document(file), lookup.key.split("."), "", lookup.only_in)
        ]

    def _ignores_project_settings(self) -> bool:
        return self.awaits_trust("settings") or any(map(self.holds, self.machine.no_project_settings_if))

    def values(self, lookup: Lookup | None) -> dict[str, str]:
        """The value that counts for each subject."""
        return {each.subject: each.value for each in self.settings(lookup)}

    def last(self, lookup: Lookup | None) -> str:
        return next((each.value for each in reversed(self.settings(lookup))), "")

    def _values(self, node: Any, keys: list[str], subject: str, only_in: str) -> Iterator[tuple[str, str]]:
        if isinstance(node, list):
            for item in (item for item in node if not isinstance(item, list)):
                if keys[:1] != ["*"]:
                    yield from self._values(item, keys, subject, only_in)
                elif isinstance(item, dict):  # a list of tables, each of which says what it is about
                    if isinstance(about := item.get("name") or item.get("path"), str):
                        yield from self._values(item, keys[1:], about, only_in)
                elif isinstance(item, str) and item:
                    yield item, "true"
        elif isinstance(node, dict):
            if keys[:1] == ["*"]:
                for name in filter(None, node):
                    yield from self._values(node[name], keys[1:], name, only_in)
            elif keys and lies_in(self.here, str(node.get(only_in, self.here))):
                yield from self._values(node.get(keys[0]), keys[1:], subject, only_in)
        elif node is not None and keys in ([], ["*"]):
            yield subject, node if isinstance(node, str) else str(node).lower()

    def document(self, path: str) -> dict[str, Any]:
        """Empty if the file is not there, or holds no table."""
        if path not in self._documents:
            self._documents[path] = None
            with self.disk.reading(path):
                if path.startswith("$"):
                    text = self.variable(path[1:])
                else:
                    os.stat(path)
                    text = read_content(path).text.decode()
                self._documents[path] = _parse(text, is_toml=path.endswith(".toml"))
        document = self._documents[path]
        return document if isinstance(document, dict) else {}


def is_projects(template: str) -> bool:
    return template.startswith("{")


def _parse(text: str, *, is_toml: bool) -> Any:
    try:
        return parse_toml(text) if is_toml else parse_json(as_strict_json(text) if text.strip() else "{}")
    except MalformedError as error:
        line = f" (line {error.line})" if error.line else ""
        raise UnreadableError(f"not valid {'TOML' if is_toml else 'JSON'}{line}") from None


def _main_checkout(root: str) -> list[str]:
    with suppress(UnreadableError):
        link = os.fsdecode(read_file(os.path.join(root, ".git"))[0])
        if found := re.match(r"gitdir: (.*)/\.git/worktrees/", link):
            return [os.path.normpath(os.path.join(root, found[1]))]
    return []
