"""The files of a skill or plugin, and the paths that its pages name."""

import os
from typing import Any

from auditor.collect.documents.references import References
from auditor.collect.inventory.bundle import Bundle
from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.owners import ENTRY
from auditor.collect.rows import Rows
from auditor.collect.scripts.starting import Runs, shebang_fields
from auditor.model.tables.documents import Reference
from auditor.model.tables.files import File, Symlink
from auditor.parse.names import basename
from auditor.parse.text import count_lines
from auditor.system.tree import Kind


def read_contents(bundle: Bundle, rows: Rows) -> None:
    """How a file is run is told by the pages, so the two tables are read together."""
    kind, references = bundle.owner.kind, References(bundle)
    for path in bundle.documents:
        with rows.reading(path, Reference):
            if bundle.kind(path) == "markdown":
                rows.add(*references.read(path))
    if rows.wants(File):
        runs, pages = Runs(bundle, references.run_directly), set(bundle.documents)
        for path in bundle.roles:
            if kind == "skill" or path in pages or path.endswith((".py", ".sh", ".bash")) or "." not in basename(path):
                with rows.reading(path, File):
                    rows.add(_file_row(bundle, path, runs, sized=rows.wants(File, "size")))


def _file_row(bundle: Bundle, path: str, runs: Runs, *, sized: bool) -> File:
    kind, fields = bundle.kind(path), dict[str, Any]()
    if kind not in ("data", "binary"):
        content = bundle.content(path)
        fields = {"encoding": content.encoding, "lines": count_lines(content.text)}
        fields |= shebang_fields(bundle.tree, path, content)
    return File(
        path=path,
        folder=bundle.owner.skill_folder,
        kind=kind,
        role=bundle.roles[path],
        size=bundle.tree.size(path) if sized else None,
        **fields | runs.fields_of(path),
    )


def read_symlinks(bundle: Bundle, rows: Rows) -> None:
    links = [path for path, kind in bundle.files.items() if kind is Kind.LINK]
    rows.add(*(symlink_row(bundle.inventory, path, bundle.owner.folder) for path in links))


def symlink_row(inventory: Inventory, path: str, folder: str | None) -> Symlink:
    tree = inventory.tree
    place, text = tree.locate(path), tree.link_text(path) or ""
    points_to = f"/…/{basename(text)}" if os.path.isabs(text) else text
    row = Symlink(path=path, folder=folder, points_to=points_to, leads=None)
    row.namesake = folder is None and basename(path.removesuffix(f"/{ENTRY}")) in inventory.by_name
    if place.kind is not Kind.UNKNOWN:
        row.leads = "inside" if place.exists else "outside" if place.kind is Kind.OUTSIDE else "nowhere"
        row.target_ignored = place.exists and tree.is_ignored(place.path)
    return row
