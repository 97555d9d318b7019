"""facts.json: all that passes from the collector to the judge."""

from collections.abc import Callable
from datetime import date
from typing import Any, cast

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from auditor.model.config import SurfaceKind
from auditor.model.focus import Focus
from auditor.model.tables import TABLES, Row
from auditor.model.tables.declaration import R
from auditor.model.tables.gates import GateRun
from auditor.model.tables.prompts import Prompt
from auditor.model.tables.skills import Skill

FACTS_VERSION = 4


class Unread(Struct, forbid_unknown_fields=True):
    """A file or folder that could not be read, and the tables that lack its rows."""

    path: str
    reason: str
    tables: list[str]


class SurfaceUsed(Struct, forbid_unknown_fields=True):
    path: str
    kind: SurfaceKind
    detected: bool
    # As it is, or would be, configured.
    glob: str
    at: str


class Note(Struct, forbid_unknown_fields=True):
    """Something that the reader of a rule on `table` should know was not looked at."""

    table: str
    text: str


class Facts(Struct, kw_only=True, forbid_unknown_fields=True):
    schema_version: int
    root: str
    # From the root; None when the defaults apply.
    config_file: str | None
    config_given: bool
    isolated: bool
    today: date
    # `--skills`, `--since`, `paths`, or empty.
    narrowed_by: str
    # `--since` found no change at all.
    untouched: bool
    other_skills: list[str]
    surfaces: list[SurfaceUsed]
    manifests: list[str]
    unread: list[Unread]
    # Outside skills, the only files and folders that a narrowed audit covers.
    within: list[str] | None = None
    # Paths with a reason each: those that do not ship, and those that are, or rely on what is, not checked out.
    left_out: dict[str, str] = {}
    unchecked: dict[str, str] = {}
    # What is on disk and would be missing from a commit, each with the reason.
    uncommitted: dict[str, str] = {}
    # Where the disk has a file or folder that git spells otherwise, or records as a link.
    on_disk: dict[str, str] = {}
    notes: list[Note] = []
    # The on-demand fields that were filled in, each as `table.field`.
    fields: list[str] = []
    # In a facts.json: a digest of the repository's files, by which `judge` tells whether they have changed since.
    files_digest: str = ""
    # The commit that was read, if the facts are those of a revision.
    commit: str = ""
    # In the JSON each is a top-level key. One that was not gathered is absent.
    tables: dict[str, Any] = {}
    # Under `check PATH`, whose facts also cover what lies around the paths.
    focus: Focus | None = None
    # Under `--since`: the facts of the whole work tree, and those of the merge base.
    whole: "Facts | None" = None
    base: "Facts | None" = None

    def rows(self, row: type[R]) -> list[R]:
        return cast(list[R], self.tables.get(row.table, []))

    @property
    def skills(self) -> list[Skill]:
        return self.rows(Skill)

    @property
    def prompts(self) -> list[Prompt]:
        return self.rows(Prompt)

    def has(self, part: str) -> bool:
        """Whether a table, or an on-demand `table.field`, was gathered."""
        return part in self.tables or part in self.fields

    def lacks(self, part: str) -> bool:
        """Whether a rule that reads it needs new facts. Gates are absent only when the caller skipped them."""
        return not self.has(part) and part != GateRun.table

    def covers(self, path: str) -> bool:
        """Whether a file outside the skills is audited."""
        return self.within is None or any(each in (".", path) or path.startswith(f"{each}/") for each in self.within)

    def keeping(self, wanted: Callable[[Row], bool]) -> "Facts":
        return replace(self, tables={name: list(filter(wanted, rows)) for name, rows in self.tables.items()})

    def as_json(self) -> dict[str, Any]:
        document = asdict(self)
        # Skipped gates are null.
        tables: dict[str, Any] = {GateRun.table: None} | document.pop("tables")
        sides = {key: side.as_json() for key in ("whole", "base") if (side := document.pop(key))}
        return document | tables | sides


def decode_rows(name: str, data: bytes | msgspec.Raw) -> list[Row] | None:
    shape: Any = list
    rows: list[Row] | None = msgspec.json.decode(data, type=shape[TABLES[name].row] | None)
    return rows


def decode_facts(data: bytes | msgspec.Raw) -> Facts:
    """Raises msgspec.DecodeError."""
    document = msgspec.json.decode(data, type=dict[str, msgspec.Raw])
    if Skill.table not in document:
        raise msgspec.ValidationError(f"Object missing required field `{Skill.table}`")
    tables = {name: decode_rows(name, document.pop(name)) for name in TABLES if name in document}
    sides = {key: decode_facts(document.pop(key)) for key in ("whole", "base") if key in document}
    facts = msgspec.json.decode(msgspec.json.encode(document), type=Facts)
    return replace(facts, tables={name: rows for name, rows in tables.items() if rows is not None}, **sides)
