"""Conditions: a small subset of Python expressions, type-checked at load and turned into closures."""

import ast
import operator
import re
import warnings
from collections.abc import Callable, Mapping
from functools import cache, reduce
from itertools import pairwise
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from auditor.model import limits
from auditor.model.errors import suggest
from auditor.model.tables import TABLES

Closure = Callable[[Any], Any]

_ORDERINGS: dict[type, Any] = {ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge}
_EQUALITIES: dict[type, Any] = {ast.Eq: operator.eq, ast.NotEq: operator.ne}
_MEMBERSHIPS: dict[type, Any] = {ast.In: lambda a, b: a in b, ast.NotIn: lambda a, b: a not in b}
_SCALARS: dict[Any, str] = {bool: "boolean", int: "number", float: "number", str: "text"}


class UnknownError(Exception):
    """A row lacks a value that is needed."""


class Type(NamedTuple):
    # boolean, number, text, or "list of" one of them
    name: str
    choices: tuple[str, ...] = ()
    optional: bool = False


class Term(NamedTuple):
    # None after an error, so that one fault is reported once.
    type: Type | None
    get: Closure
    literals: tuple[Any, ...] = ()


class Function(NamedTuple):
    # For each argument, how the name of its type may start.
    takes: tuple[tuple[str, ...], ...]
    gives: Type
    apply: Callable[..., Any]
    usage: str


def _matches(text: str, pattern: str) -> bool:
    return re.search(pattern, text) is not None


def _at_an_end(test: Callable[[str, Any], bool]) -> Function:
    def apply(text: str, ends: str | list[str]) -> bool:
        return test(text, ends if isinstance(ends, str) else tuple(ends))

    return Function((("text",), ("text", "list of text")), _BOOLEAN, apply, "it takes text, then text or a list of it")


_BOOLEAN = Type("boolean")
_FUNCTIONS = {
    "len": Function(
        (("text", "list"),), Type("number"), len, "it takes text or a list, and anything else has no length"
    ),
    "lower": Function((("text",),), Type("text"), str.lower, "it takes text"),
    "matches": Function((("text",), ("text",)), _BOOLEAN, _matches, "it takes text, then a pattern"),
    "startswith": _at_an_end(str.startswith),
    "endswith": _at_an_end(str.endswith),
}


@cache
def field_types(table: str) -> dict[str, Type]:
    row = TABLES[table].row
    hints = {name: hint for base in row.__mro__[::-1] for name, hint in getattr(base, "__annotations__", {}).items()}
    return {name: _type_of(hints[name]) for name in row.__struct_fields__}


def _type_of(hint: Any) -> Type:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return _type_of(next(each for each in arguments if each is not NoneType))._replace(optional=True)
    if origin is Annotated:
        return _type_of(arguments[0])
    if origin is Literal:
        return Type("text", arguments)
    # To a rule, a mapping is the list of its keys.
    return Type("list of text") if origin in (list, dict) else Type(_SCALARS[hint])


def type_of_value(value: Any) -> Type | None:
    if not isinstance(value, list):
        return Type(_SCALARS[type(value)]) if type(value) in _SCALARS else None
    kinds = {_SCALARS.get(type(item)) for item in value} or {"text"}
    return Type(f"list of {kinds.pop()}") if len(kinds) == 1 and None not in kinds else None


class Scope:
    """The names that a check may use, and the faults found in its use of them."""

    def __init__(self, table: str, params: Mapping[str, Any], conditions: Mapping[str, str]) -> None:
        self.table = table
        self.fields = field_types(table)
        self.params = params
        self._conditions = conditions
        # The last expression, and each named condition that it uses.
        self.trees: list[ast.expr] = []
        self._parts = 0
        self._open_conditions: list[str] = []
        self.errors: list[str] = []
        self.used: set[str] = set()

    def fail(self, message: str) -> Term:
        self.errors.append(message)
        return Term(None, bool)

    def name(self, name: str) -> Term:
        if name in self.params:
            return _constant(self.params[name])
        if name not in self.fields:
            hint = (
                suggest(name, [*self.fields, *self.params, *self._conditions])
                or "; `auditor rules --fields` lists them"
            )
            return self.fail(f"{name!r} is neither a field of {self.table} nor a param{hint}")
        self.used.add(name)
        get = operator.attrgetter(name)
        if not self.fields[name].optional:
            return Term(self.fields[name], get)

        def known(row: Any) -> Any:
            value = get(row)
            if value is None:
                raise UnknownError(name)
            return value

        return Term(self.fields[name], known)

    def expression(self, text: str, wanted: str) -> Closure:
        self.trees, self._parts = [], 0
        return self._parsed(text, wanted)

    def _parsed(self, text: str, wanted: str) -> Closure:
        if len(text) > limits.CONDITION_CHARS:
            return self.fail(f"longer than the limit of {limits.CONDITION_CHARS} characters").get
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(f"({text}\n)", mode="eval")
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return self.fail(f"{text.strip()!r} is not an expression").get
        self._parts += sum(isinstance(node, ast.expr) for node in ast.walk(tree))
        if self._parts > limits.CONDITION_NODES:
            return self.fail(f"more parts than the limit of {limits.CONDITION_NODES}").get
        self.trees.append(tree.body)
        return self._typed(tree.body, wanted)

    def _named_condition(self, name: str) -> Term:
        if name in self._open_conditions:
            return self.fail(f"the condition {name!r} is defined by itself")
        if len(self._open_conditions) == limits.CONDITION_DEPTH:
            return self.fail(f"conditions are nested deeper than the limit of {limits.CONDITION_DEPTH}")
        self._open_conditions.append(name)
        holds = self._parsed(self._conditions[name], "boolean")
        self._open_conditions.pop()
        return Term(_BOOLEAN, holds)

    def _typed(self, node: ast.expr, wanted: str) -> Closure:
        term = self._term(node)
        if term.type and term.type.name != wanted:
            self.fail(f"`{ast.unparse(node)}` is {term.type.name}, where a {wanted} is needed")
        return term.get

    def _term(self, node: ast.expr) -> Term:
        match node:
            case ast.Name(name) if name in self._conditions:
                return self._named_condition(name)
            case ast.Name(name):
                return _constant(name == "true") if name in ("true", "false") else self.name(name)
            case ast.BoolOp(op, values):
                join = _both if isinstance(op, ast.And) else _either
                return Term(_BOOLEAN, reduce(join, [self._typed(value, "boolean") for value in values]))
            case ast.UnaryOp(ast.Not(), operand):
                inner = self._typed(operand, "boolean")
                return Term(_BOOLEAN, lambda row: not inner(row))
            case ast.Compare(left, ops, comparators):
                terms = [self._term(each) for each in (left, *comparators)]
                steps = [self._compare(node, op, *pair) for op, pair in zip(ops, pairwise(terms), strict=True)]
                return Term(_BOOLEAN, reduce(_both, steps))
            case ast.Call(ast.Name(name), arguments, []) if name in _FUNCTIONS:
                return self._call(node, _FUNCTIONS[name], [self._term(argument) for argument in arguments])
        return self._literal(node)

    def _literal(self, node: ast.expr) -> Term:
        try:
            value = ast.literal_eval(node)
        except (ValueError, TypeError):
            value = None
        term = _constant(list(value) if isinstance(value, tuple | set) else value)
        allowed = f"use comparisons, and, or, not, in, {', '.join(_FUNCTIONS)}, literals, fields and params"
        return term if term.type else self.fail(f"`{ast.unparse(node)}` is not allowed; {allowed}")

    def _call(self, node: ast.expr, function: Function, arguments: list[Term]) -> Term:
        types = [argument.type.name for argument in arguments if argument.type]
        if len(types) < len(arguments):
            return Term(None, bool)
        if len(types) != len(function.takes) or not all(map(str.startswith, types, function.takes)):
            return self.fail(f"`{ast.unparse(node)}` is given {', '.join(types) or 'nothing'}; {function.usage}")
        apply, first = function.apply, arguments[0].get
        if len(arguments) == 1:
            return Term(function.gives, lambda row: apply(first(row)))
        second = arguments[1].get
        if apply is _matches:
            if not arguments[1].literals:
                return self.fail(f"the pattern in `{ast.unparse(node)}` must be a literal or a param")
            try:
                re.compile(second(None))
            except (re.error, OverflowError, RecursionError) as error:
                return self.fail(f"the pattern in `{ast.unparse(node)}` is not a regular expression: {error}")
        return Term(function.gives, lambda row: apply(first(row), second(row)))

    def _compare(self, node: ast.expr, op: ast.cmpop, left: Term, right: Term) -> Closure:
        if left.type is None or right.type is None:
            return bool
        one, other = left.type.name, right.type.name
        compare = _comparison(type(op), one, other)
        if compare is None:
            return self.fail(f"`{ast.unparse(node)}` cannot compare {one} with {other} in that way").get
        if type(op) in _EQUALITIES or other != "text":
            self._check_choices(node, left.type.choices, right.literals)
            self._check_choices(node, right.type.choices, left.literals)
        first, second = left.get, right.get
        if right.literals:
            value = second(None)
            return lambda row: compare(first(row), value)
        return lambda row: compare(first(row), second(row))

    def _check_choices(self, node: ast.expr, choices: tuple[str, ...], literals: tuple[Any, ...]) -> None:
        for literal in literals if choices else ():
            if literal not in choices:
                self.fail(f"{literal!r} never occurs in `{ast.unparse(node)}`; use one of {', '.join(choices)}")


def _comparison(kind: type, one: str, other: str) -> Callable[[Any, Any], bool] | None:
    if kind in _MEMBERSHIPS:
        return _MEMBERSHIPS[kind] if other == f"list of {one}" or one == other == "text" else None
    if kind in _ORDERINGS:
        return _ORDERINGS[kind] if one == other == "number" else None
    return _EQUALITIES.get(kind) if one == other else None


def _constant(value: Any) -> Term:
    return Term(type_of_value(value), lambda row: value, tuple(value) if isinstance(value, list) else (value,))


def _both(one: Closure, other: Closure) -> Closure:
    def both(row: Any) -> Any:
        try:
            if not one(row):
                return False
        except UnknownError:
            if other(row):
                raise
            return False  # whatever the unknown value is
        return other(row)

    return both


def _either(one: Closure, other: Closure) -> Closure:
    def either(row: Any) -> Any:
        try:
            if one(row):
                return True
        except UnknownError:
            if not other(row):
                raise
            return True  # whatever the unknown value is
        return other(row)

    return either
