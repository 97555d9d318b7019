"""The files of a skill or plugin, the paths that its documents name, and what its scripts import."""

import os
from typing import NamedTuple

from auditor.collect.documents.references import References
from auditor.collect.inventory.bundle import Bundle
from auditor.collect.rows import Rows
from auditor.collect.scripts.imports import Imports
from auditor.collect.scripts.starting import add_how_it_is_run, add_shebang
from auditor.model.tables.documents import Reference
from auditor.model.tables.files import File, Role, Symlink
from auditor.model.tables.scripts import Import, Script
from auditor.parse.file_kinds import kind_by_name
from auditor.parse.names import basename
from auditor.parse.text import count_lines
from auditor.system.tree import Kind, Tree

_LARGEST_SCRIPT_WITHOUT_EXTENSION = 1024 * 1024


class _RowTypes(NamedTuple):
    file: type[File]
    reference: type[Reference]
    script: type[Script]
    imported: type[Import]


def read_contents(bundle: Bundle, rows: Rows) -> None:
    owner = bundle.owner
    types = _RowTypes(File.of(owner.kind), Reference.of(owner.kind), Script.of(owner.kind), Import.of(owner.kind))
    references, imports = References(bundle, types.reference), Imports(bundle, types.script, types.imported)
    files, documents = [], set(bundle.documents)
    for path, role in bundle.roles.items():
        if owner.kind == "plugin" and path not in documents and not _may_be_script(bundle.inner(path)):
            continue
        is_python = path.endswith(".py") or "." not in basename(path)
        tables = [types.reference] if path in documents else [types.script, types.imported] if is_python else []
        row = None
        with rows.reading(path, types.file, *tables):
            row = _file_row(bundle, types.file, path, role)
            row.size = bundle.tree.size(path) if rows.wants(types.file, "size") else None
            files.append(row)
        if row and tables:
            with rows.reading(path, *tables):
                if row.kind == "markdown":
                    rows.add(*references.read(path, role))
                elif _is_python(row):
                    rows.add(*imports.read(path, role))
    add_how_it_is_run(bundle, files, references.run_directly)
    rows.add(*files)
    if owner.kind == "skill":
        links = [path for path, kind in bundle.files.items() if kind is Kind.LINK]
        rows.add(*(symlink_row(bundle.tree, path, owner.folder) for path in links))


def _may_be_script(inner: str) -> bool:
    return inner.endswith((".py", ".sh", ".bash")) or "." not in basename(inner)


def _is_python(row: File) -> bool:
    if "." in basename(row.path):
        return row.path.endswith(".py") and row.kind != "data"
    return "python" in row.shebang or "uv run" in row.shebang


def symlink_row(tree: Tree, path: str, folder: str | None) -> Symlink:
    place, text = tree.locate(path), tree.link_text(path) or ""
    points_to = f"/…/{basename(text)}" if os.path.isabs(text) else text
    row = Symlink(path=path, folder=folder, points_to=points_to, leads=None)
    if place.kind is not Kind.UNKNOWN:
        row.leads = "inside" if place.exists else "outside" if place.kind is Kind.OUTSIDE else "nowhere"
        row.target_ignored = place.exists and tree.is_ignored(place.path)
    return row


def _file_row(bundle: Bundle, row_type: type[File], path: str, role: Role) -> File:
    kind = kind_by_name(bundle.inner(path))
    row = row_type(path=path, folder=bundle.owner.skill_folder, kind=kind or "binary", role=role)
    if kind in ("data", "binary") or (kind is None and bundle.tree.size(path) > _LARGEST_SCRIPT_WITHOUT_EXTENSION):
        return row
    content = bundle.content(path)
    row.encoding = content.encoding
    if b"\0" in content.text[:8192] and path != bundle.owner.entry:
        row.kind = "binary"
    elif (kind is None and not content.text.startswith(b"#!")) or (
        len(content.raw) < 1024 and bundle.is_lfs_pointer(path)
    ):
        row.kind = "data"
    else:
        row.kind, row.lines = kind or "source", count_lines(content.text)
        add_shebang(bundle.tree, row, content)
    return row
