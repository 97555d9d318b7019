"""Splits a shell command line into simple commands and words. Unlike shlex, it keeps how each variable was quoted."""

import re
from typing import Literal, NamedTuple

Quoting = Literal["none", "double", "single"]

_VARIABLE = r"\$(?:\{(?P<braced>\w+)(?P<default>(?:[^{}]|\{[^{}]*\})*)\}|(?P<bare>[A-Za-z_]\w*))"
_SUBSTITUTION = r"\$\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|`[^`]*`"
_PIECE = rf"""(?sx)
    (?P<blank>[ \t]+|\\\n|(?<!\S)\#[^\n]*) | (?P<redirect>\d?[<>]+&?|&>+) | (?P<end>[;&|()\n]+)
    | '(?P<single>[^']*)' | "(?P<double>(?:{_SUBSTITUTION}|\\.|[^"\\])*+)"
    | (?P<none>{_SUBSTITUTION}|\$\{{(?:[^{{}}]|\{{[^{{}}]*\}})*\}}|\$\w+|(?:\\.|[^\s;&|()<>'"`$\\])+|.)"""


class Variable(NamedTuple):
    name: str
    quoting: Quoting
    braced: bool
    # As in ${NAME:-other}.
    has_default: bool
    # Where it stands in the word's text.
    start: int
    end: int


class Word(NamedTuple):
    # Without its quotes. Variables and command substitutions stay as they were written.
    text: str
    variables: tuple[Variable, ...] = ()


def literal_word(text: str) -> Word:
    """An argument that reaches a program without a shell."""
    return Word(text, _variables(text, "double", 0))


def split_commands(line: str) -> list[list[Word]]:
    """The simple commands of a line, without their redirections. What follows a here-document is left out."""
    commands: list[list[Word]] = [[]]
    word, redirected = None, False
    for piece in re.finditer(_PIECE, line + "\n"):
        kind = piece.lastgroup
        if kind in ("none", "double", "single"):
            word = _extended(word or Word(""), piece[kind], kind)  # type: ignore[arg-type]
            continue
        if word:
            commands[-1] += [] if redirected else [word]
            word, redirected = None, False
        if piece[0] == "<<":
            break
        redirected = redirected or kind == "redirect"
        commands += [[]] if kind == "end" else []
    return [words for words in commands if words]


def _extended(word: Word, text: str, quoting: Quoting) -> Word:
    if quoting != "single":
        if re.search(_SUBSTITUTION, text):
            return word._replace(text=word.text + text)
        text = re.sub(r"""\\([ "'])""", r"\1", text)
    return Word(word.text + text, word.variables + _variables(text, quoting, len(word.text)))


def _variables(text: str, quoting: Quoting, offset: int) -> tuple[Variable, ...]:
    return tuple(
        Variable(
            found["braced"] or found["bare"],
            quoting,
            bool(found["braced"]),
            bool(found["default"]),
            offset + found.start(),
            offset + found.end(),
        )
        for found in re.finditer(_VARIABLE, text)
    )
