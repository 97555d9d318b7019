"""Parses Python without running it: `ast` first, libcst for what this interpreter does not know."""

import ast
import io
import re
import tokenize
import warnings
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, islice, pairwise
from typing import TYPE_CHECKING, Literal

from auditor.model import limits
from auditor.model.errors import MalformedError, UnreadableError
from auditor.parse.memo import scan
from auditor.parse.packages import STANDARD
from auditor.parse.python_imports import TOO_DEEP, Imported, asks_first, catches_imports
from auditor.parse.text import LineIndex, count_lines

if TYPE_CHECKING:
    import libcst


_SIMPLE = frozenset([ast.Expr, ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Return, ast.Raise, ast.Assert])
_IMPORT_WORD = re.compile(rb"(?:^|[;:])\s*+(?:from\b[\w. \t\x80-\xff]*?)?\bimport\b", re.MULTILINE)
_PLAIN_IMPORT = re.compile(rb"[ \t]*+(?:import (\w++)[\w. ]*+|from (\w++)[\w.]*+ import [^;\n]*+)$", re.MULTILINE)
_ESCAPE = re.compile(rb"\\[\\nrt]")
_TEMPLATE_PREFIX = re.compile(rb"\b([rR]?)[tT](?=[rR]?[\"'])")
_TOKEN = re.compile(rb"\w+|\S")
_DEFINITION = re.compile(rb"\n(?:def |class |@)")
NOT_CODE = re.compile(
    rb"""#.*|'''(?:[^'\\]++|\\(?s:.)|'(?!''))*+(?:''')?|\"\"\"(?:[^"\\]++|\\(?s:.)|"(?!""))*+(?:\"\"\")?"""
    rb"""|'(?:[^'\\\n]++|\\(?s:.))*+'?|"(?:[^"\\\n]++|\\(?s:.))*+"?"""
)
_STRUCTURE = re.compile(rb"[()\[\]{},\n]|[-+*/%@&|^~<>.\"]|\b(?:not|and|or|if|lambda|await)\b")


class RefusedError(MalformedError):
    """Source that no current Python starts."""

    def __init__(self, step: Literal["decoding", "parsing", "compiling"], line: int | None) -> None:
        super().__init__("not valid Python", line)
        self.step = step


@scan
def read_imports(saved: bytes, *, standard_too: bool = False) -> list[Imported]:
    """At least the imports from outside the standard library, of a script as it is on disk. Raises RefusedError."""
    if len(saved) > limits.PYTHON_BYTES or len(saved) > limits.PYTHON_TOKENS < _count_tokens(saved):
        raise UnreadableError(f"Python past the limit of {limits.PYTHON_BYTES} bytes or {limits.PYTHON_TOKENS} tokens")
    source = _decoded(saved).replace(b"\r\n", b"\n")
    if b"\r" not in source:
        return _parse_imports(source, standard_too)
    # A lone CR ends a line for Python, but not for an anchor.
    lines = [0, *accumulate((end == b"\n" for end in re.findall(rb"[\r\n]", source)), initial=1)]
    try:
        found = _parse_imports(source.replace(b"\r", b"\n"), standard_too)
    except RefusedError as error:
        raise RefusedError(error.step, lines[error.line or 1]) from error
    return [each._replace(line=lines[each.line]) for each in found]


def _count_tokens(source: bytes) -> int:
    """Up to just past the limit. A string or a comment is one token."""
    tokens = _TOKEN.finditer(NOT_CODE.sub(b'"', source))
    return sum(1 for _ in islice(tokens, limits.PYTHON_TOKENS + 1)) + source.count(b"\n")


def _decoded(saved: bytes) -> bytes:
    try:
        return saved.decode(tokenize.detect_encoding(io.BytesIO(saved).readline)[0]).encode()
    except (SyntaxError, ValueError, LookupError) as error:
        raise RefusedError("decoding", None) from error


def _parse_imports(source: bytes, standard_too: bool) -> list[Imported]:
    with warnings.catch_warnings(action="ignore"):
        try:
            compile(source.decode(), "", "exec", dont_inherit=True, optimize=0)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            return _read_refused(source, error, standard_too)
        return _imports(ast.parse(source.decode()).body if standard_too else _statements(source))


def _read_refused(source: bytes, refusal: Exception, standard_too: bool) -> list[Imported]:
    """This interpreter refuses the source. A newer one may not."""
    line = refusal.lineno if isinstance(refusal, SyntaxError) else None
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        tree = ast.parse(source.decode())
        if line and "too many" not in str(refusal):
            raise RefusedError("compiling", line)
        return _imports(tree.body)
    # The usual newer syntax, spared the loading of libcst. Like an escape, `$$` is valid only in a string.
    plainer = _ESCAPE.sub(b"$$", source) if "cannot include a backslash" in str(refusal) else source
    if (plainer := _TEMPLATE_PREFIX.sub(rb"\1f", plainer)) != source:
        return _parse_imports(plainer, standard_too)
    from auditor.parse.python_cst import imports_of

    try:
        return imports_of(parse_concrete(source), _import_lines(source))
    except MalformedError as error:
        unclosed = line if "never closed" in str(refusal) else None
        raise RefusedError("parsing", min(unclosed or error.line or 1, error.line or 1)) from error
    except RecursionError as error:
        raise UnreadableError(TOO_DEEP) from error


def _statements(source: bytes) -> list[ast.stmt]:
    """The tree costs more than compiling does, so it is built only for the top-level definitions that import."""
    starts = [0, *(match.start() + 1 for match in _DEFINITION.finditer(source)), len(source)]
    wanted = {bisect_right(starts, offset) - 1 for offset in _foreign_imports(source)}
    parts = [source[start:end] for start, end in pairwise(starts[: max(wanted, default=-1) + 2])]
    kept = [part if index in wanted else b"\n" * part.count(b"\n") for index, part in enumerate(parts)]
    # A part may start inside a string, and its words would then be taken for code.
    if not any(part.count(quotes) % 2 for part in parts for quotes in (b'"""', b"'''")):
        with suppress(SyntaxError):
            return ast.parse(b"".join(kept).decode()).body
    return ast.parse(source.decode()).body


def _foreign_imports(source: bytes) -> Iterator[int]:
    """The offset of each line that may import from outside the standard library."""
    start = len(source)
    while (offset := source.rfind(b"import", 0, start)) >= 0:
        start = source.rfind(b"\n", 0, offset) + 1
        plain = _PLAIN_IMPORT.match(source, start)
        if not (plain and (plain[1] or plain[2]).decode() in STANDARD) and (
            offset - start > 200 or _IMPORT_WORD.search(source, start, offset + 7)
        ):
            yield start


def _import_lines(source: bytes) -> list[int]:
    """The line of each `import` keyword. libcst's own positions cost more than its parsing."""
    code = NOT_CODE.sub(lambda match: b"\n" * match[0].count(b"\n"), source)
    lines = LineIndex(code)
    return [lines.at(match.start()) for match in re.finditer(rb"\bimport\b", code)]


def _imports(body: list[ast.stmt]) -> list[Imported]:
    found = []
    for node in body:
        if type(node) in _SIMPLE:
            continue
        if isinstance(node, ast.Import):
            found += [Imported(node.lineno, 0, alias.name, (), False) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            found.append(Imported(node.lineno, node.level, node.module or "", tuple(a.name for a in node.names), False))
        else:
            parts = vars(node)
            clauses = [
                statement for clause in parts.get("handlers") or parts.get("cases", ()) for statement in clause.body
            ]
            inner = _imports([*parts.get("body", ()), *clauses, *parts.get("orelse", ()), *parts.get("finalbody", ())])
            found += [each._replace(guarded=True) for each in inner] if inner and _guards(node) else inner
    return found


def _guards(node: ast.stmt) -> bool:
    if isinstance(node, ast.Try | ast.TryStar):
        return any(catches_imports(ast.unparse(handler.type) if handler.type else "") for handler in node.handlers)
    if isinstance(node, ast.With):
        return any(catches_imports(ast.unparse(item)) for item in node.items)
    return isinstance(node, ast.If) and asks_first(ast.unparse(node.test))


def parse_concrete(source: bytes) -> "libcst.Module":
    _check_nesting(source)
    import libcst

    try:
        with warnings.catch_warnings(action="ignore"):
            return libcst.parse_module(source.decode())
    except libcst.ParserSyntaxError as error:
        raise MalformedError("not valid Python", max(1, min(error.raw_line, count_lines(source)))) from error
    except (libcst.CSTValidationError, libcst.CSTLogicError, SyntaxError, ValueError) as error:
        raise MalformedError("not valid Python") from error
    except RecursionError as error:
        raise UnreadableError(TOO_DEEP) from error


def _check_nesting(source: bytes) -> None:
    """libcst recurses natively on brackets and chains of operators, and would take the process down."""

    def blank(match: re.Match[bytes]) -> bytes:
        formatted = source[max(0, match.start() - 2) : match.start()].lower().rstrip(b"r").endswith((b"f", b"t"))
        # The fields of an f-string are code.
        return b'"' + match[0].replace(b"\n", b",") if formatted and len(match[0]) > 2000 else b'"'

    # Each `elif` and each level of indentation is a level of the tree too.
    if source.count(b"elif") > limits.EXPRESSION_OPERATORS or len(set(re.findall(rb"\n[ \t]+", source))) > 200:
        raise UnreadableError(TOO_DEEP)
    operators = [0]
    for token in _STRUCTURE.findall(NOT_CODE.sub(blank, source).replace(b"\\\n", b" ")):
        if token in b"([{":
            operators[-1] += 1
            operators.append(0)
        elif token in b")]}":
            del operators[max(1, len(operators) - 1) :]
        elif token == b"," or (token == b"\n" and len(operators) == 1):
            operators[-1] = 0
        elif token != b"\n":
            operators[-1] += 1
        if len(operators) > limits.BRACKET_DEPTH:
            raise UnreadableError(f"brackets nested deeper than the limit of {limits.BRACKET_DEPTH}")
        if operators[-1] > limits.EXPRESSION_OPERATORS:
            raise UnreadableError(f"an expression past the limit of {limits.EXPRESSION_OPERATORS} operators")
