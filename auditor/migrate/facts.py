"""Opens a facts.json of any released version. A table that it lacks stays absent, and the audit says so."""

from posixpath import basename

import msgspec

from auditor.migrate.routes import routes_of
from auditor.migrate.tables import REMOVED_FIELDS, REMOVED_TABLES, RENAMED_FIELDS, RENAMED_TABLES, fields_of
from auditor.migrate.versions import Document, decode_versioned, objects_in
from auditor.model.facts import FACTS_VERSION, Facts, decode_facts
from auditor.model.tables.prompts import Prompt


def open_facts(data: bytes, name: str) -> Facts:
    return decode_versioned(data, _decode, FACTS_VERSION, name, "collect the facts again")


def _decode(data: bytes, version: int) -> Facts:
    if version == FACTS_VERSION:
        return decode_facts(data)
    return decode_facts(msgspec.json.encode(_migrated(msgspec.json.decode(data), version)))


def _migrated(stored: Document, version: int) -> Document:
    facts = {RENAMED_TABLES.get(key, key): value for key, value in stored.items() if key not in REMOVED_TABLES}
    facts |= routes_of(stored)
    for table, rows in facts.items():
        _update_fields(table, objects_in(rows))
    for row in objects_in(facts.get("command_paths")):
        row.setdefault("instead", _word_for_a_command(row))
    if version < 2:
        facts["prompt_files"] = _prompts_that_codex_reads(facts)
    sides = {key: _migrated(facts[key], version) for key in ("whole", "base") if isinstance(facts.get(key), dict)}
    return facts | sides | {"schema_version": FACTS_VERSION}


def _update_fields(table: str, rows: list[Document]) -> None:
    renamed, removed = fields_of(table, RENAMED_FIELDS), fields_of(table, REMOVED_FIELDS)
    for row in rows:
        for name in removed:
            row.pop(name, None)
        row.update({new: row.pop(old) for old, new in renamed.items() if old in row})


def _word_for_a_command(row: Document) -> str:
    """Earlier versions have the file that was meant, and not how to write it."""
    start = "${CLAUDE_PLUGIN_ROOT}" if row.get("in_plugin") else "${CLAUDE_PROJECT_DIR}"
    return f"{start}/{row.get('meant') or str(row.get('written')).partition('/')[2]}"


def _prompts_that_codex_reads(facts: Document) -> list[Document]:
    """Version 1 has only the root prompts, and knew of no other host that stops at a limit."""
    return [
        {"path": each.path, "hosts": ["codex"], "bytes": each.bytes, "bytes_in_all": each.bytes, "plain": each.plain}
        for each in msgspec.convert(facts.get("prompts", []), list[Prompt])
        if any(basename(path) in ("AGENTS.md", "AGENTS.override.md") for path in (each.path, *each.aliases))
    ]
