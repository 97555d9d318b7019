"""Tells, of each word of a hook's or server's command, whether it is the file that is run."""

import re
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from auditor.collect.inventory.plugins import KNOWN
from auditor.parse.names import basename, extension
from auditor.parse.shell_words import Word, literal_word, split_commands

_WORDS = KNOWN["commands"]
_ASSIGNMENT = r"[A-Za-z_]\w*="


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
    for words in split_commands(line):
        while words and (words[0].text in _WORDS["prefixes"] or re.match(_ASSIGNMENT, words[0].text)):
            words = words[1:]
        if len(words) > 1 and words[0].text in ("cd", "pushd"):
            folder = words[-1]
        if words and words[0].text not in ("export", "local", "eval", "case"):
            yield from _simple(words, True, folder)


def _simple(words: list[Word], in_shell: bool, folder: Word | None) -> Iterator[Use]:
    program, arguments = basename(words[0].text), words[1:]
    yield Use(words[0], "program", in_shell, folder)
    if program in _WORDS["tests"]:
        yield from (Use(word, "tested", in_shell, folder) for word in arguments)
        return
    is_shell = program in _WORDS["shells"]
    awaits_script = is_shell or bool(re.fullmatch(_WORDS["interpreters"], program))
    for before, word in zip(words, arguments, strict=False):
        if awaits_script and is_shell and re.fullmatch(r"-[a-z]*c", before.text):
            # A variable in single quotes is left for this inner shell, which then reads it as written there.
            yield from _line(word.text, folder)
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


def _is_script(word: Word, for_shell: bool) -> bool:
    if word.text.startswith(("-", "@")) or "://" in word.text:
        return False
    return for_shell or extension(word.text) in _WORDS["script_endings"]
