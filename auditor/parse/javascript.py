"""The relative imports of JavaScript and TypeScript."""

import re
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from auditor.model import limits
from auditor.model.errors import UnreadableError
from auditor.parse.memo import scan

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

EXTENSIONS = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")

_RELATIVE = re.compile(rb"""\.(?<=["'`]\.)\.?(?:/[^"'`\n]{0,999}+)?(?=["'`])""")
_MOST_ANCESTORS = 50


class Specifier(NamedTuple):
    start: int
    written: str
    form: Literal["import", "type", "call"] = "import"
    guarded: bool = False


@scan
def candidates(source: bytes) -> list[Specifier]:
    """Without parsing: whatever looks like a relative import, be it in a comment or a string."""
    return [
        Specifier(match.start(), match[0].decode())
        for match in _RELATIVE.finditer(source)
        if _follows_a_keyword(source, match.start() - 1) and b"${" not in match[0]
    ]


def _follows_a_keyword(source: bytes, quote: int) -> bool:
    before = source[max(0, quote - 80) : quote].rstrip()
    return before.removesuffix(b"(").rstrip().endswith((b"from", b"import", b"require", b"*/"))


def imports_among(found: list[Specifier], source: bytes, path: str) -> list[Specifier]:
    """Those of the candidates that are imports to a parser."""
    if len(source) > limits.PYTHON_BYTES:
        raise UnreadableError(f"a script past the limit of {limits.PYTHON_BYTES} bytes")
    root = _parser(jsx=not path.endswith((".ts", ".mts", ".cts"))).parse(source).root_node
    imports = []
    for each in found:
        node = root.descendant_for_byte_range(each.start, each.start + 1)
        string = node.parent if node and node.type == "string_fragment" and node.start_byte == each.start else None
        if string and string.parent and (form := _form(string.parent)):
            imports.append(each._replace(form=form, guarded=form == "call" and _is_guarded(string)))
    return imports


@cache
def _parser(*, jsx: bool) -> "Parser":
    """TypeScript's grammar holds JavaScript's, but JSX and its `<T>x` casts exclude each other."""
    import tree_sitter_typescript as grammars
    from tree_sitter import Language, Parser

    return Parser(Language(grammars.language_tsx() if jsx else grammars.language_typescript()))


def _form(holder: "Node") -> Literal["import", "type", "call"] | None:
    if holder.type in ("import_statement", "export_statement", "import_require_clause"):
        return "type" if any(child.type == "type" for child in holder.children) else "import"
    function = holder.parent.child_by_field_name("function") if holder.type == "arguments" and holder.parent else None
    if function is None or function.text not in (b"require", b"import") or holder.named_children[-1].type == "ERROR":
        return None
    return "type" if any(node.type.startswith("type_") for node in _ancestors(holder)[:4]) else "call"


def _is_guarded(string: "Node") -> bool:
    """In the body of a `try`, before a `.catch`, or behind a test for a file."""
    for node in _ancestors(string):
        above = node.parent
        if above and above.type == "try_statement" and node == above.child_by_field_name("body"):
            return above.child_by_field_name("handler") is not None
        part = node.child_by_field_name("property" if node.type == "member_expression" else "condition")
        if part and part.text and (part.text == b"catch" or b"exists" in part.text):
            return True
    return False


def _ancestors(node: "Node") -> list["Node"]:
    found = [node]
    while len(found) < _MOST_ANCESTORS and (above := found[-1].parent):
        found.append(above)
    return found
