"""The `entry_sizes` and `other_texts` rows."""

from hashlib import sha256
from typing import Any

from auditor.collect.inventory.bundle import Bundle
from auditor.collect.rows import Rows
from auditor.model.tables.sizes import EntrySize, OtherText
from auditor.parse.file_kinds import kind_by_name
from auditor.parse.text import Content, count_lines


def char_counts(content: Content) -> dict[str, Any]:
    """The two sizes of a row."""
    raw, text = content.raw, content.text
    chars = len(text) if text.isascii() else len(text.decode())
    is_as_saved = raw == text or content.encoding.startswith(("utf-16", "utf-32"))
    return {"chars": chars, "saved_chars": chars if is_as_saved else len(raw.decode(errors="ignore"))}


def _digest(text: bytes) -> str:
    return sha256(text).hexdigest()[:16]


def read_entry_size(bundle: Bundle, rows: Rows) -> None:
    skill = bundle.owner
    with rows.reading(skill.entry, EntrySize):
        content = bundle.content(skill.entry)
        row = EntrySize(path=skill.entry, folder=skill.folder, lines=count_lines(content.text), **char_counts(content))
        row.digest = _digest(content.text) if rows.wants(EntrySize, "digest") else None
        rows.add(row)


def read_other_texts(bundle: Bundle, rows: Rows) -> None:
    skill, found = bundle.owner, []
    for path, role in bundle.roles.items():
        if path not in (skill.entry, bundle.inventory.config.baseline) and kind_by_name(bundle.inner(path)) != "binary":
            with rows.reading(path, OtherText):
                if not (content := bundle.content(path)).is_binary:
                    row = OtherText(path=path, folder=skill.folder, role=role, **char_counts(content))
                    row.digest = _digest(content.text) if rows.wants(OtherText, "digest") else None
                    found.append(row)
    if found and rows.wants(OtherText, "referenced"):
        from auditor.collect.sizes.referenced import Mentions

        with rows.reading(skill.entry, OtherText):
            mentions = Mentions(bundle)
            for row in found:
                row.referenced = mentions.refer_to(row.path)
    rows.add(*found)
