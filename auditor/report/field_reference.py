"""The page of tables and fields that a rule can use, generated from the docstrings of the row classes."""

import ast
import inspect
from itertools import pairwise

from auditor.judge.conditions import field_types
from auditor.model.tables import TABLES, Row
from auditor.model.tables.published import PUBLISHED, published_fields

_VIEWED = {"plugin": "the agents, commands and scripts that a plugin has outside its skills", "prompt": "root prompts"}
_OPENING = """# Fields

These are the tables and fields to use in [your own rules](writing-rules.md). Built-in rules and facts.json have more,
which may change with any release. A field marked `?` can be unknown. A condition that depends on it then leaves its
rule `incomplete`. `auditor rules --fields` prints this page.

## Every table

These fields are in every row."""


def render_field_reference() -> str:
    lines = [_OPENING, *_field_table("skills", list(Row.__struct_fields__))]
    for name in sorted(PUBLISHED.keys() & TABLES.keys()):
        row = TABLES[name].row
        lines += ["", f"## {name}", "", " ".join((row.__doc__ or "").split())]
        for view, table in TABLES.items():
            if table.row is row and view != name:
                lines += [f"`{view}` has the same rows for {_VIEWED[table.of]}."]
        lines += _field_table(name, published_fields(name))
    return "\n".join([*lines, ""])


def _field_table(table: str, fields: list[str]) -> list[str]:
    classes = (each for each in reversed(TABLES[table].row.__mro__) if issubclass(each, Row))
    docs = {field: doc for each in classes for field, doc in _field_docs(each).items()}
    lines = ["", "| Field | Type | Meaning |", "|---|---|---|"]
    for field in filter(docs.__contains__, fields):
        kind = field_types(table)[field]
        shown = ", ".join(f"`{choice}`" for choice in kind.choices) or kind.name
        lines.append(f"| `{field}` | {shown}{' ?' if kind.optional else ''} | {docs[field]} |")
    return lines


def _field_docs(row: type) -> dict[str, str]:
    """The docstring under each field that the class itself declares."""
    [declared] = ast.parse(inspect.getsource(row)).body
    assert isinstance(declared, ast.ClassDef)
    return {
        ast.unparse(field.target): " ".join(ast.literal_eval(doc.value).split())
        for field, doc in pairwise(declared.body)
        if isinstance(field, ast.AnnAssign) and isinstance(doc, ast.Expr)
    }
