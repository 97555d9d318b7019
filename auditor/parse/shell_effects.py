"""What the commands of a page do to later paths: the variables that they set, and the files that they make."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from auditor.parse.commands import COMMANDS, SHELLS, UNLABELLED
from auditor.parse.markdown import parse_page
from auditor.parse.memo import scan
from auditor.parse.names import ancestors, basename, extension, parent
from auditor.parse.search import lines_with
from auditor.parse.shell_words import split_commands

_MOST_STEPS = 4
_MAKES = COMMANDS["makes"]
_STARTS_WITH_A_VARIABLE = re.compile(r"\$(?:\{(\w+)\}|(\w+))(?=/|$)")
_ASSIGNMENT = re.compile(rb"""(?m)(?:^|[`;&]|export |local )[ \t]*([A-Za-z_]\w*)=((?:"[^"\n]*"|[^\s;&`"])*)""")
_PLAIN_VALUE = re.compile(r"(?!\.\.?/?$|\.\./)(?:\$\{\w+\}|\{\w+\}|<[\w-]+>|[\w./~$-])+")
_MAY_MAKE = re.compile("|".join([">", "clone", *(rf"{word}\b" for words in _MAKES.values() for word in words)]))
_REDIRECT = re.compile(r"""\S +[\d&]?>>? *["']?([\w./~${}-]+)""")


@scan
def _assignments(data: bytes) -> dict[str, list[tuple[int, str]]]:
    found: dict[str, list[tuple[int, str]]] = {}
    for match in _ASSIGNMENT.finditer(data):
        found.setdefault(match[1].decode(), []).append((match.start(), re.sub("[\"']", "", match[2].decode())))
    return found


def with_variables_filled(data: bytes, written: str, offset: int) -> str | None:
    """A path with the value that the page gives its first variable. None if that value cannot be told."""
    for _ in range(_MOST_STEPS):
        variable = _STARTS_WITH_A_VARIABLE.match(written)
        name = variable and (variable[1] or variable[2])
        # Claude Code fills in its own variables before a shell sees them.
        if not variable or not name or name.startswith("CLAUDE_") or b"%s=" % name.encode() not in data:
            return written
        assigned, block = _assignments(data).get(name, []), data.rfind(b"```", 0, offset)
        values = {value for at, value in assigned if block < at < offset} or {value for _, value in assigned}
        if not values:
            return written
        if len(values) > 1 or not _PLAIN_VALUE.fullmatch(value := values.pop()):
            return None
        written = value.rstrip("/") + written[variable.end() :]
    return None


class Made(NamedTuple):
    """Paths as the commands write them, without `./`."""

    # Files, and folders with all that they hold.
    whole: frozenset[str]
    # Made empty, so what lies in them may have been there before.
    folders: frozenset[str]

    def holds(self, written: str) -> bool:
        return _plain(written) in self.whole

    def holds_folder_of(self, written: str) -> bool:
        return parent(_plain(written)) in self.folders or not self.whole.isdisjoint(ancestors(_plain(written)))


@scan
def may_make(data: bytes, written: str) -> bool:
    """Without parsing the page: whether a line that may make something holds one of the names in a path."""
    names = [name.lstrip("$") for name in _plain(written).split("/")]
    joined = data.replace(b"\\\n", b" ")
    return any(_MAY_MAKE.search(line) for name in names for line in lines_with(joined, name))


@scan
def made_by_commands(data: bytes) -> Made:
    whole, folders = set[str](), set[str]()
    for line in _command_lines(data):
        whole.update(_REDIRECT.findall(re.sub(r"<[\w -]+>", "_", line)))
        for words in split_commands(line):
            program, *arguments = (word.text for word in words)
            operands = [each for each in arguments if not each.startswith("-")]
            whole.update(_outputs(basename(program), arguments, operands))
            folders.update(operands if program in _MAKES["folders"] else ())
    return Made(frozenset(map(_plain, whole)) - {"."}, frozenset(map(_plain, folders)))


def _command_lines(data: bytes) -> Iterator[str]:
    for start, end, kind, language in parse_page(data).regions:
        if kind == "span" or (kind == "block" and (language in SHELLS or language in UNLABELLED)):
            lines = data[start:end].decode().replace("\\\n", " ").split("\n")
            yield from (line.strip("` ").removeprefix("$ ") for line in lines if _MAY_MAKE.search(line))


def _outputs(program: str, arguments: list[str], operands: list[str]) -> Iterator[str]:
    for before, argument in zip(["", *arguments], arguments, strict=False):
        option, _, value = argument.partition("=")
        if before in _MAKES["options"] or (value and option in _MAKES["options"]):
            yield value or argument
    if program in _MAKES["each_operand"]:
        yield from operands
    elif program == "git" and operands[:1] == ["clone"] and len(operands) > 1:
        yield basename(operands[-1]).removesuffix(".git") if ":" in operands[-1] else operands[-1]
    elif program in _MAKES["last_operand"] and len(operands) > 1:
        *sources, destination = operands
        may_be_folder = destination.endswith("/") or not extension(destination)
        copies = [posixpath.join(destination, basename(each.rstrip("/"))) for each in sources] if may_be_folder else []
        # A copy of `scripts/go.py` to `./scripts/` needs the file that it makes.
        made = copies if destination.endswith("/") else [*copies, destination]
        yield from (each for each in made if _plain(each) not in map(_plain, sources))


def _plain(written: str) -> str:
    return posixpath.normpath(re.sub(r"\$\{(\w+)\}", r"$\1", written)).lstrip("/") or "."
