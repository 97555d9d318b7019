"""How a script is started: its first line, its executable bit, and who runs it directly."""

import codecs
import os
import re
from collections.abc import Mapping
from fnmatch import fnmatchcase

from auditor.collect.inventory.bundle import Bundle, Content
from auditor.model.tables.files import File
from auditor.parse.file_kinds import is_shell
from auditor.parse.names import basename, extension, to_disk
from auditor.parse.text import shorten
from auditor.system import git
from auditor.system.tree import Tree

# Their shells start them without the executable bit.
_WINDOWS_SCRIPTS = ("ps1", "bat", "cmd")
_ADDS_THE_BIT = re.compile(rb"chmod +(?:-\w+ +)*(?:[ugoa]*[+=][rw]*x\w*|0?[1357][0-7]{2}) +([^\n`;&|#]*)")


def add_shebang(tree: Tree, row: File, content: Content) -> None:
    row.executable = bool(content.mode & 0o100) and os.name != "nt"
    has_shebang = content.text.startswith(b"#!")
    first_line = content.raw[:512].removeprefix(codecs.BOM_UTF8).partition(b"\n")[0] if has_shebang else b""
    row.shell = is_shell(row.path, first_line)
    if first_line:
        row.shebang, row.shebang_line = shorten(first_line.decode(errors="replace").rstrip(), 200), 1
    if first_line.endswith(b"\r"):
        row.shebang_cr = _ships_with_cr(tree, row.path)
        row.executable = row.executable or tree.modes.get(row.path) == "100755"


def _ships_with_cr(tree: Tree, path: str) -> bool:
    """A checkout may have added the CR, which git then takes out again."""
    records = git.list_files(tree.root, "--eol", "--cached", "--others", "--", to_disk(path))
    if not records or records[0].startswith(("i/crlf", "i/mixed")):
        return True
    attributes = records[0].partition("attr/")[2].partition("\t")[0].strip()
    if attributes:
        return attributes == "-text" or "eol=crlf" in attributes
    return git.ask(tree.root, "config", "core.autocrlf") not in (b"true\n", b"input\n")


def is_executable(tree: Tree, path: str, mode: int) -> bool:
    """On disk or in git. Windows has no such bit, so there only git can tell that it is missing."""
    if os.name == "nt":
        return tree.modes.get(path, "100755") == "100755"
    return bool(mode & 0o100) or tree.modes.get(path) == "100755" or extension(path) in _WINDOWS_SCRIPTS


def add_how_it_is_run(bundle: Bundle, files: list[File], run_directly: Mapping[str, str]) -> None:
    """`run_directly` gives, for each file that is run without an interpreter, the first place that does so."""
    if not run_directly:
        return
    texts = (bundle.content(row.path).text for row in files if row.kind == "markdown")
    arguments = [word.decode() for text in texts for line in _ADDS_THE_BIT.findall(text) for word in line.split()]
    globs = [basename(word.strip("\"'")) for word in arguments]
    for row in files:
        if row.path in run_directly and extension(row.path) not in _WINDOWS_SCRIPTS:
            row.run_from = run_directly[row.path]
            row.executable = row.executable or is_executable(bundle.tree, row.path, 0)
            names = (basename(row.path), *bundle.inner(row.path).split("/")[:-1])
            row.made_executable = any(fnmatchcase(name, glob) for glob in globs for name in names)
