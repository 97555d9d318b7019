"""The `conflicts` rows."""

import re
from collections.abc import Iterator
from contextlib import suppress

from auditor.collect.inventory.bundle import Bundle
from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.scope import Scope
from auditor.collect.rows import Rows
from auditor.model.tables.markup import Conflict, ReadmeConflict
from auditor.parse.file_kinds import kind_by_name
from auditor.parse.markdown import Document
from auditor.parse.names import join
from auditor.parse.python import RefusedError, read_imports
from auditor.parse.search import holds
from auditor.parse.text import LineIndex, normalise, shorten
from auditor.system.tree import Kind

_MARKER = rb"(?m)^(?:<{7}|>{7}) [^\s<>].*"
_TOPICS = rb"(?i)conflict|<{7} (?:SEARCH|ORIGINAL)"


def read_conflicts(bundle: Bundle, rows: Rows) -> None:
    owner, row_type = bundle.owner, Conflict.of(bundle.owner.kind)
    if owner.kind == "skill":
        kinds = ("markdown", "text", "source", "configuration")
        paths = [path for path in bundle.roles if kind_by_name(bundle.inner(path)) in kinds]
        paths = [path for path in paths if not path.endswith((".json", ".yaml", ".yml", ".toml"))]
    else:
        paths = [*bundle.documents, *(path for path in bundle.roles if path.endswith((".sh", ".js", ".mjs", ".cjs")))]
    for path in paths:
        with rows.reading(path, row_type):
            for row in _conflicts(path, bundle.content(path).text, row_type):
                row.folder, row.role = owner.skill_folder, bundle.roles[path]
                rows.add(row)


def read_readmes(inventory: Inventory, scope: Scope, rows: Rows) -> None:
    tree = inventory.tree
    for folder in sorted({".", *inventory.plugins}):
        path = join(folder, "README.md")
        is_file = tree.folders.get(folder, {}).get("README.md") is Kind.FILE
        if is_file and scope.covers(path) and not inventory.skill_of(path):
            with rows.reading(path, ReadmeConflict):
                rows.add(*_conflicts(path, normalise(tree.read(path, keep=True)[0])[0], ReadmeConflict))


def _conflicts(path: str, data: bytes, row_type: type[Conflict]) -> Iterator[Conflict]:
    if not (holds(data, b"<<<<<<<") or holds(data, b">>>>>>>")) or b"\0" in data[:8192]:
        return
    document = Document(data) if kind_by_name(path) == "markdown" else None
    topics = _TOPICS + rb"|\bmerg(?:e|ing)\b|\brebas" if document else _TOPICS
    is_topic = bool(re.search(topics, re.sub(rb"(?m)^>{7} .*", b"", data)))
    lines, is_open, in_strings = LineIndex(data), False, path.endswith(".py") and _is_python(data)
    for match in re.finditer(_MARKER, data):
        was_open, is_open = is_open, match[0].startswith(b"<")
        if was_open and not is_open:
            continue
        row = row_type(path=path, line=lines.at(match.start()), marker=shorten(match[0].decode().rstrip(), 100))
        if document:
            row.quoted = is_topic and document.region_at(match.start()) is not None
            row.in_frontmatter = match.start() < document.body_start
        else:
            row.quoted = in_strings or (is_topic and not path.endswith(".py"))
        yield row


def _is_python(source: bytes) -> bool:
    with suppress(RefusedError):
        read_imports(source)
        return True
    return False
