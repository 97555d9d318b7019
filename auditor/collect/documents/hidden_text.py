"""The `hidden_text` rows."""

from auditor.collect.inventory.bundle import Bundle
from auditor.collect.rows import Rows
from auditor.model.tables.powers import HiddenText
from auditor.parse.file_kinds import kind_by_name
from auditor.parse.hidden import hidden_in, said_by
from auditor.parse.text import shorten

_READ_BY_AGENTS = ("markdown", "text", "source", "configuration")


def read_hidden_text(bundle: Bundle, rows: Rows) -> None:
    owner, row_type = bundle.owner, HiddenText.of(bundle.owner.kind)
    paths = bundle.documents
    if owner.kind == "skill":
        paths = [path for path in bundle.roles if kind_by_name(bundle.inner(path)) in _READ_BY_AGENTS]
    for path in paths:
        with rows.reading(path, row_type):
            for line, way, found in hidden_in(bundle.content(path).text):
                spelt = said_by(found) if way == "tags" else " ".join(f"U+{ord(c):04X}" for c in sorted(set(found))[:6])
                row = row_type(path=path, line=line, kind=way, count=len(found), spelt=shorten(spelt, 1000))
                row.folder, row.role = owner.skill_folder, bundle.roles[path]
                rows.add(row)
