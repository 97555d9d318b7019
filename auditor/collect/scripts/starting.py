"""How a script is started: its first line, its executable bit, and who runs it directly."""

import os
import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any

from auditor.collect.inventory.bundle import Bundle
from auditor.parse.commands import INTERPRETER
from auditor.parse.file_kinds import is_shell
from auditor.parse.names import basename, extension, to_disk
from auditor.parse.search import lines_with
from auditor.parse.text import Content, shorten
from auditor.system import git
from auditor.system.index import NO_MODE
from auditor.system.tree import Tree

# Their shells start them without the executable bit.
WINDOWS_SCRIPTS = ("ps1", "bat", "cmd")
_ADDS_THE_BIT = re.compile(rb"chmod +(?:-\w+ +)*(?:[ugoa]*[+=][rw]*x\w*|0?[1357][0-7]{2}) +([^\n`;&|#]*)")


def shebang_fields(tree: Tree, path: str, content: Content) -> dict[str, Any]:
    """What the start of a text file says, as fields of its `files` row."""
    has_shebang = content.text.startswith(b"#!")
    first_line = content.text[:512].partition(b"\n")[0] if has_shebang else b""
    fields: dict[str, Any] = {
        "executable": tree.index.is_executable(path, content.mode),
        "shell": is_shell(path, first_line),
    }
    if has_shebang:
        fields["shebang"], fields["shebang_line"] = shorten(first_line.decode(errors="replace").rstrip(), 200), 1
        fields["before_shebang"] = not content.raw.startswith(b"#!")
        fields["shebang_cr"] = content.raw.partition(b"\n")[0].endswith(b"\r") and _ships_with_cr(
            tree, path, content.mode
        )
    return fields


def _ships_with_cr(tree: Tree, path: str, mode: int) -> bool:
    """A checkout may have added the CR, which git then takes out again."""
    if tree.revision:
        return True
    records = git.list_files(tree.root, "--eol", "--cached", "--others", "--", to_disk(path))
    if not records:
        has_mode = os.name != "nt" and mode & NO_MODE != NO_MODE
        return has_mode or is_shell(path, b"")  # without modes, every file passes for executable
    if records[0].startswith(("i/crlf", "i/mixed")):
        return True
    attributes = records[0].partition("attr/")[2].partition("\t")[0].strip()
    if attributes:
        return attributes == "-text" or "eol=crlf" in attributes
    return git.setting(tree.root, "core.autocrlf") not in ("true", "input")


class Runs:
    """How an owner's pages run its files."""

    def __init__(self, bundle: Bundle, run_directly: Mapping[str, str]) -> None:
        """`run_directly` gives, for each file that is run without an interpreter, the first place that does so."""
        self._bundle, self._run_directly = bundle, run_directly

    @cached_property
    def _pages(self) -> bytes:
        return b"\n".join(map(self._bundle.text_or_nothing, self._bundle.documents))

    def fields_of(self, path: str) -> dict[str, Any]:
        if path not in self._run_directly or extension(path) in WINDOWS_SCRIPTS:
            return {}
        names = (basename(path), *self._bundle.inner(path).split("/")[:-1])
        arguments = [word.decode() for line in _ADDS_THE_BIT.findall(self._pages) for word in line.split()]
        globs = [basename(word.strip("\"'")) for word in arguments]
        interpreted = rf"\b{INTERPRETER}(?:\S*/)?{re.escape(basename(path))}"
        return {
            "run_from": self._run_directly[path],
            "made_executable": any(fnmatchcase(name, glob) for glob in globs for name in names),
            "interpreted": any(re.search(interpreted, line, re.ASCII) for line in lines_with(self._pages, names[0])),
        }
