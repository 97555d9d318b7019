"""The `variables` rows."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal

from auditor.collect.inventory.bundle import Bundle
from auditor.collect.rows import Rows
from auditor.model.errors import UnreadableError
from auditor.model.tables.markup import Variable
from auditor.parse.file_kinds import kind_by_name
from auditor.parse.knowledge import load_knowledge
from auditor.parse.names import basename
from auditor.parse.samples import Samples
from auditor.parse.search import first_of
from auditor.parse.text import LineIndex

_KNOWN = load_knowledge("knowledge/installed")["variables"]
_USE = re.compile(
    rf"\$\{{?((?:{'|'.join(_KNOWN['prefixes'])})_(?:CODE_)?({'|'.join(_KNOWN['meant'])})S?"
    r"(?:_[A-Z]+)?_(?:ROOT|DIR|DIRECTORY|PATH|HOME|FOLDER|BASE|DATA))\b(:?[-=+])?".encode()
)
_STARTS = tuple(f"{mark}{prefix}_".encode() for mark in ("$", "${") for prefix in _KNOWN["prefixes"])
_MOST_USES = 20


def read_variables(bundle: Bundle, rows: Rows) -> None:
    row_type = Variable.of(bundle.owner.kind)
    for path in [*bundle.documents, *(path for path in bundle.roles if path.endswith((".sh", ".bash")))]:
        with rows.reading(path, row_type):
            data = bundle.content(path).text
            start = first_of(data, _STARTS)
            if start >= 0 and (uses := list(_USE.finditer(data, start))):
                rows.add(*_variables(bundle, path, uses, row_type))


def _variables(bundle: Bundle, path: str, uses: list[re.Match[bytes]], row_type: type[Variable]) -> Iterator[Variable]:
    data = bundle.content(path).text
    lines, by_name = LineIndex(data), dict[str, list[re.Match[bytes]]]()
    for use in uses:
        by_name.setdefault(use[1].decode(), []).append(use)
    for name, same in by_name.items():
        row = row_type(path=path, folder=bundle.owner.skill_folder, name=name, set_by=_set_by(bundle, name))
        row.role, row.has_default, first = bundle.roles[path], any(use[3] for use in same), same[0]
        if row.set_by != "host":
            meant = [use for use in same[:_MOST_USES] if not _is_example(bundle, path, use)]
            row.meant, row.illustrative, first = _KNOWN["meant"][first[2].decode()], not meant, (meant or same)[0]
            row.has_default = row.has_default or bool(re.search(rb"""-[nzd] ["']?\$\{?%s\b""" % first[1], data))
        row.line = lines.at(first.start())
        yield row


def _set_by(bundle: Bundle, name: str) -> Literal["host", "owner", "nobody"]:
    if name in _KNOWN["set"]:
        return "host"
    assignment = rb"""(?<![${])\b%s["'\]]*(?: ?=|: )|\b(?i:set|export) `?\$?\{?%s\b""" % (name.encode(), name.encode())
    for path in bundle.roles:
        with suppress(UnreadableError):
            is_text = kind_by_name(basename(path)) in ("markdown", "source", "configuration")
            if is_text and name.encode() in (text := bundle.content(path).text) and re.search(assignment, text):
                return "owner"
    return "nobody"


def _is_example(bundle: Bundle, path: str, use: re.Match[bytes]) -> bool:
    if path not in bundle.documents:
        return use.string[use.string.rfind(b"\n", 0, use.start()) + 1 : use.start()].lstrip().startswith(b"#")
    document = bundle.document(path)
    region = document.region_at(use.start())
    # A variable that starts no path is talked about, not used.
    starts_a_path = re.match(rb"""\}?["']?/""", use.string[use.end() : use.end() + 3])
    return not (starts_a_path or (region and region.kind == "block")) or Samples(document).holds(use.start())
