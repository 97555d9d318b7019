"""The `entry_sizes` and `other_texts` rows."""

from auditor.collect.inventory.bundle import Bundle
from auditor.collect.rows import Rows
from auditor.model.tables.sizes import EntrySize, OtherText
from auditor.parse.file_kinds import kind_by_name
from auditor.parse.text import count_lines
from auditor.system.tree import Kind


def count_chars(text: bytes) -> int:
    return len(text) if text.isascii() else len(text.decode())


def is_binary(text: bytes) -> bool:
    return b"\0" in text[:8192]


def read_entry_size(bundle: Bundle, rows: Rows) -> None:
    skill = bundle.owner
    with rows.reading(skill.entry, EntrySize):
        text = bundle.content(skill.entry).text
        rows.add(EntrySize(path=skill.entry, folder=skill.folder, chars=count_chars(text), lines=count_lines(text)))


def read_other_texts(bundle: Bundle, rows: Rows) -> None:
    skill = bundle.owner
    for path, kind in bundle.files.items():
        if kind is Kind.FILE and path != skill.entry and kind_by_name(bundle.inner(path)) != "binary":
            with rows.reading(path, OtherText):
                if not is_binary(text := bundle.content(path).text):
                    rows.add(OtherText(path=path, folder=skill.folder, chars=count_chars(text)))
