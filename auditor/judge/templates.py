"""Templates with bare `{field}` names, filled in as prose or as shell words."""

import re
import shlex
from collections.abc import Callable
from functools import lru_cache
from operator import attrgetter
from string import Formatter
from typing import Any

from auditor.judge.conditions import Scope, UnknownError
from auditor.parse.names import to_bytes
from auditor.parse.secrets import MASK, redact
from auditor.parse.text import shorten, visible

Template = Callable[[Any], str]

_PRINTF_SAFE = re.compile(rb"[^A-Za-z0-9 ./_,:+=@]")
_SHELL_MARKS = re.compile(r"\\.|\$\(|[()'\"`\0]", re.DOTALL)


@lru_cache(maxsize=1 << 16)  # one skill's paths are in many commands
def shell_word(text: str) -> str:
    """`text` as one `sh` word, on one line of printable characters wherever `sh` allows that."""
    if visible(text) == text:
        return shlex.quote(text)
    body = text.rstrip("\n")  # command substitution would drop these
    octal = _PRINTF_SAFE.sub(lambda match: b"\\%03o" % match[0][0], to_bytes(body)).decode()
    return f"\"$(printf '{octal}')\"" + (shlex.quote(text[len(body) :]) if body != text else "")


def _as_prose(value: Any) -> str:
    if type(value) is str:
        return shorten(redact(value), 300)
    if isinstance(value, list):
        return shorten(", ".join(map(str, value)), 300)
    return "unknown" if value is None else str(value).lower()


def _as_words(value: Any) -> str:
    if type(value) is str:
        if MASK in redact(value):
            raise UnknownError("a value that is not whole")
        return shell_word(value)
    return " ".join(map(_as_words, value)) if isinstance(value, list) else str(value).lower()


def compile_template(text: str, scope: Scope, *, shell: bool = False) -> Template:
    """A shell template raises UnknownError for a value that the row lacks, or that has lost a secret."""
    try:
        parts = list(Formatter().parse(text.strip()))
    except ValueError:
        scope.fail("has a lone brace; write {{ or }} for the character itself")
        return str
    getters = []
    for _, name, spec, conversion in parts:
        if name is None:
            continue
        if spec or conversion or not name.isidentifier():
            scope.fail(f"takes a bare {{field}} only, not {text.strip()!r}")
        else:
            strict = scope.name(name).get
            getters.append(strict if shell or name in scope.params else attrgetter(name))
    if shell and _field_is_quoted("".join(literal + ("" if name is None else "\0") for literal, name, _, _ in parts)):
        scope.fail("has a {field} inside quotes, where its value could run as code; values are quoted for you")
    layout = "".join(literal.replace("%", "%%") + ("" if name is None else "%s") for literal, name, _, _ in parts)
    show = _as_words if shell else _as_prose
    if not getters and not scope.errors:
        fixed = layout % ()
        return lambda row: fixed
    return lambda row: layout % tuple([show(get(row)) for get in getters])


def _field_is_quoted(command: str) -> bool:
    """Whether a NUL, which stands for a field, is within quotes. `$(...)` starts afresh."""
    nesting = ["("]
    for mark in _SHELL_MARKS.findall(command.replace("\\\0", "'\0")):
        if mark == "\0":
            if nesting[-1] != "(":
                return True
        elif nesting[-1] == "'":
            nesting = nesting[:-1] if mark.endswith("'") else nesting
        elif mark == nesting[-1] != "(" or (mark == ")" and nesting[-1] == "(" and len(nesting) > 1):
            nesting.pop()
        elif mark in ("$(", "`") or (mark in ("(", "'", '"') and nesting[-1] != '"'):
            nesting.append(mark[-1])
    return False
