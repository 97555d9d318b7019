"""The tables of facts that rules look at, a module per family.

The row classes also decode facts.json and type-check rules, and their docstrings are the field reference.
A field that is None is unknown: a condition that needs it leaves its rule incomplete.
"""

from auditor.model.tables import (
    documents,
    files,
    gates,
    hooks,
    hosts,
    loading,
    manifests,
    markup,
    plugins,
    powers,
    prompt_contents,
    prompts,
    review,
    routes,
    scripts,
    secrets,
    sizes,
    skills,
    surfaces,
)
from auditor.model.tables.declaration import TABLES, Coverage, Row, Table

__all__ = ["TABLES", "Coverage", "Row", "Table"]
