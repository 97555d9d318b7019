"""The `conflicts` rows."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from auditor.collect.inventory.bundle import Bundle
from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.scope import Scope
from auditor.collect.page import Page, each_file
from auditor.collect.rows import Rows
from auditor.model.tables.markup import Conflict, ReadmeConflict
from auditor.parse.file_kinds import READ_BY_AGENTS, kind_by_name
from auditor.parse.markdown import Document
from auditor.parse.names import join
from auditor.parse.python import RefusedError, read_imports
from auditor.parse.search import holds
from auditor.parse.text import LineIndex, looks_binary, shorten
from auditor.system.tree import Kind

_MARKER = rb"(?m)^(?:<{7}|>{7}) [^\s<>].*"
_TOPICS = rb"(?i)conflict|<{7} (?:SEARCH|ORIGINAL)"


def _files(bundle: Bundle) -> list[str]:
    if bundle.owner.kind != "skill":
        return [*bundle.documents, *bundle.ending(".sh", ".js", ".mjs", ".cjs")]
    return [path for path in bundle.of_kinds(*READ_BY_AGENTS) if not path.endswith((".yaml", ".yml", ".toml", ".json"))]


@each_file(Conflict, _files)
def read_conflicts(page: Page) -> Iterator[Conflict]:
    return (Conflict(**page.on(line), **fields) for line, fields in _conflicts(page.path, page.text))


def read_readmes(inventory: Inventory, scope: Scope, rows: Rows) -> None:
    tree = inventory.tree
    for folder in sorted({".", *inventory.plugins}):
        path = join(folder, "README.md")
        is_file = tree.folders.get(folder, {}).get("README.md") is Kind.FILE
        if is_file and scope.covers(path) and not inventory.skill_of(path):
            with rows.reading(path, ReadmeConflict):
                rows.add(
                    *(ReadmeConflict(path=path, line=at, **its) for at, its in _conflicts(path, tree.text_at(path)))
                )


def _conflicts(path: str, data: bytes) -> Iterator[tuple[int, dict[str, Any]]]:
    if not (holds(data, b"<<<<<<<") or holds(data, b">>>>>>>")) or looks_binary(data):
        return
    document = Document(data) if kind_by_name(path) == "markdown" else None
    topics = _TOPICS + rb"|\bmerg(?:e|ing)\b|\brebas" if document else _TOPICS
    is_topic = bool(re.search(topics, re.sub(rb"(?m)^>{7} .*", b"", data)))
    # Git puts a line between the two sides. A skill may have a pair of marks of its own, without one.
    is_a_pair = holds(data, b"<<<<<<<") and holds(data, b">>>>>>>")
    may_be_shown = is_topic or (is_a_pair and not holds(data, b"\n======="))
    lines, is_open, in_strings = LineIndex(data), False, path.endswith(".py") and _is_python(data)
    for match in re.finditer(_MARKER, data):
        was_open, is_open = is_open, match[0].startswith(b"<")
        if was_open and not is_open:
            continue
        fields: dict[str, Any] = {"marker": shorten(match[0].decode().rstrip(), 100)}
        if document:
            fields["quoted"] = may_be_shown and document.region_at(match.start()) is not None
            fields["in_frontmatter"] = match.start() < document.body_start
        else:
            fields["quoted"] = in_strings or (is_topic and not path.endswith(".py"))
        yield lines.at(match.start()), fields


def _is_python(source: bytes) -> bool:
    with suppress(RefusedError):
        read_imports(source)
        return True
    return False
