"""Tells, of each word of a hook's or server's command, whether it is the file that is run."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from auditor.parse.knowledge import load_knowledge
from auditor.parse.names import basename, extension
from auditor.parse.shell_words import Word, literal_word, split_commands

_WORDS = load_knowledge("knowledge/commands")


class Use(NamedTuple):
    word: Word
    # `program` is started by the system, and `script` by an interpreter.
    role: Literal["program", "script", "argument", "tested"]
    in_shell: bool
    # The last folder that the command changed to, if it did.
    folder: Word | None


def uses_in(kind: str, settings: dict[str, Any]) -> Iterator[Use]:
    """A server, and a hook that has `args`, start without a shell."""
    command, arguments = settings.get("command", settings.get("bash")), settings.get("args")
    folder = literal_word(settings["cwd"]) if isinstance(settings.get("cwd"), str) else None
    if not isinstance(command, str):
        return
    if kind == "server" or isinstance(arguments, list):
        words = [command, *(arguments if isinstance(arguments, list) else ())]
        yield from _simple([literal_word(word) for word in words if isinstance(word, str)], False, folder)
    elif settings.get("shell") != "powershell":
        yield from _line(command, folder)


def _line(line: str, folder: Word | None) -> Iterator[Use]:
    aliases: dict[str, str] = {}
    for words in split_commands(line):
        while words and (words[0].text in _WORDS["prefixes"] or re.match(r"[A-Za-z_]\w*=", words[0].text)):
            name, _, value = words[0].text.partition("=")
            if (first := next(iter(words[0].variables), None)) and first.end - first.start == len(value):
                aliases.setdefault(name, first.name)
            words = words[1:]
        words = [_renamed(word, aliases) for word in words]
        if len(words) > 1 and words[0].text in ("cd", "pushd"):
            folder = words[-1]
        if words:
            yield from _simple(words, True, folder)


def _renamed(word: Word, aliases: dict[str, str]) -> Word:
    return word._replace(variables=tuple(v._replace(name=aliases.get(v.name, v.name)) for v in word.variables))


def _simple(words: list[Word], in_shell: bool, folder: Word | None) -> Iterator[Use]:
    program, arguments = basename(words[0].text), words[1:]
    yield Use(words[0], "program", in_shell, folder)
    if program in _WORDS["tests"]:
        yield from (Use(word, "tested", in_shell, folder) for word in arguments)
    elif program in _WORDS["launchers"] and (inner := [n for n, w in enumerate(arguments) if _interprets(w.text)]):
        yield from _simple(arguments[inner[0] :], in_shell, folder)
    elif program not in _WORDS["opaque"]:
        yield from _arguments(words, in_shell, folder)


def _arguments(words: list[Word], in_shell: bool, folder: Word | None) -> Iterator[Use]:
    program = basename(words[0].text)
    is_shell, awaits_script = program in _WORDS["shells"], _interprets(program)
    for before, word in pairwise(words):
        if awaits_script and is_shell and re.fullmatch(r"-[a-z]*c", before.text):
            yield from _inner_line(word, folder)
            return
        if awaits_script and not is_shell and before.text in _WORDS["inline_code"]:
            awaits_script = False
        elif before.text in _WORDS["changes_folder"]:
            folder = word
            yield Use(word, "argument", in_shell, None)
        elif awaits_script and _is_script(word, is_shell):
            awaits_script = False
            yield Use(word, "script", in_shell, folder)
        else:
            yield Use(word, "argument", in_shell, folder)


def _inner_line(line: Word, folder: Word | None) -> Iterator[Use]:
    """The argument of `sh -c`. Single quotes within it do no harm to a variable that was filled in before."""
    filled = {variable.name for variable in line.variables if variable.quoting != "single"}
    for use in _line(line.text, folder):
        variables = [
            each._replace(quoting="double") if each.quoting == "single" and each.name in filled else each
            for each in use.word.variables
        ]
        yield use._replace(word=Word(use.word.text, tuple(variables)))


def _interprets(program: str) -> bool:
    return program in _WORDS["shells"] or bool(re.fullmatch(_WORDS["interpreters"], program))


def _is_script(word: Word, for_shell: bool) -> bool:
    if word.text.startswith(("-", "@")) or "://" in word.text:
        return False
    return (for_shell and word.text != "pipefail") or extension(word.text) in _WORDS["script_endings"]
