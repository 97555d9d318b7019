"""What needs libcst: imports in syntax newer than the interpreter, and registration lists with their lines."""

from collections.abc import Iterator, Sequence

import libcst as cst
from libcst.helpers import get_full_name_for_node
from libcst.metadata import MetadataWrapper, PositionProvider

from auditor.model.errors import MalformedError, UnreadableError
from auditor.parse.python_imports import TOO_DEEP, Imported, asks_first, catches_imports


def _lines(module: cst.Module) -> dict[cst.CSTNode, int]:
    try:
        positions = MetadataWrapper(module, unsafe_skip_copy=True).resolve(PositionProvider)
    except RecursionError as error:
        raise UnreadableError(TOO_DEEP) from error
    return {node: position.start.line for node, position in positions.items()}


def imports_of(module: cst.Module, keyword_lines: list[int]) -> list[Imported]:
    def walk(node: cst.CSTNode, guarded: bool) -> Iterator[tuple[cst.Import | cst.ImportFrom, bool]]:
        if isinstance(node, cst.Import | cst.ImportFrom):
            yield node, guarded
        elif not isinstance(node, cst.BaseSmallStatement):
            guarded = guarded or _guards(module, node)
            for name in ("body", "cases", "handlers", "orelse", "finalbody"):
                part = getattr(node, name, None) or ()
                for child in part if isinstance(part, Sequence) else [part]:
                    yield from walk(child, guarded)

    statements = list(walk(module, False))
    if len(keyword_lines) != len(statements):  # the word within an f-string's own quotes
        positions = _lines(module)
        keyword_lines = [positions[node] for node, _ in statements]
    found = []
    for (node, guarded), line in zip(statements, keyword_lines, strict=True):
        names = tuple(alias.evaluated_name for alias in node.names) if isinstance(node.names, Sequence) else ("*",)
        if isinstance(node, cst.Import):
            found += [Imported(line, 0, name, (), guarded) for name in names]
        else:
            source = get_full_name_for_node(node.module) if node.module else ""
            found.append(Imported(line, len(node.relative), source or "", names, guarded))
    return found


def _guards(module: cst.Module, node: cst.CSTNode) -> bool:
    code = module.code_for_node
    if isinstance(node, cst.Try | cst.TryStar):
        return any(catches_imports(code(handler.type) if handler.type else "") for handler in node.handlers)
    if isinstance(node, cst.With):
        return any(catches_imports(code(item)) for item in node.items)
    return isinstance(node, cst.If) and asks_first(code(node.test))


def listed_strings(module: cst.Module, variable: str) -> list[tuple[str, int]]:
    """The strings, with their lines, that top-level assignments put in `variable`."""
    assigned: dict[str, list[cst.SimpleString] | None] = {}
    for line in module.body:
        for statement in line.body if isinstance(line, cst.SimpleStatementLine) else ():
            match statement:
                case cst.Assign(targets=targets, value=value):
                    strings = _strings(value, assigned)
                    assigned |= {each.target.value: strings for each in targets if isinstance(each.target, cst.Name)}
                case cst.AnnAssign(target=cst.Name(name), value=cst.BaseExpression() as value):
                    assigned[name] = _strings(value, assigned)
                case cst.AugAssign(target=cst.Name(name), value=value) | cst.Expr(
                    cst.Call(cst.Attribute(cst.Name(name), cst.Name("append" | "extend" | "add")), [cst.Arg(value)])
                ):
                    assigned[name] = _joined([assigned.get(name), _strings(value, assigned)])
    if variable not in assigned:
        raise LookupError(variable)
    if (strings := assigned[variable]) is None:
        raise MalformedError(f"{variable} is computed, and the file is never run; make it a literal list")
    lines = _lines(module)
    return [(str(string.evaluated_value), lines[string]) for string in strings]


def _strings(node: cst.CSTNode, assigned: dict[str, list[cst.SimpleString] | None]) -> list[cst.SimpleString] | None:
    match node:
        case cst.SimpleString():
            return [node]
        case cst.Name(name):
            return assigned.get(name)
        case cst.List(elements) | cst.Tuple(elements) | cst.Set(elements):
            return _joined([_strings(element.value, assigned) for element in elements])
        case cst.Dict(pairs):
            return _joined([_strings(getattr(pair, "key", pair.value), assigned) for pair in pairs])
        case cst.BinaryOperation(left, cst.Add() | cst.BitOr(), right):
            return _joined([_strings(left, assigned), _strings(right, assigned)])
        case cst.Call(cst.Name("frozenset" | "set" | "tuple" | "list" | "sorted"), [cst.Arg(inner)]):
            return _strings(inner, assigned)
    return None


def _joined(parts: list[list[cst.SimpleString] | None]) -> list[cst.SimpleString] | None:
    return None if None in parts else [string for part in parts for string in part or ()]
