"""facts.json: all that passes from the collector to the judge."""

from datetime import date

from msgspec import Struct

from auditor.model.config import SurfaceKind
from auditor.model.tables import (
    File,
    GateRun,
    Import,
    Key,
    Listing,
    Prompt,
    Reference,
    Registration,
    Script,
    Skill,
    Symlink,
)

FACTS_VERSION = 1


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


class SkillFacts(Struct, kw_only=True, forbid_unknown_fields=True):
    """The tables that come from reading skills."""

    skills: list[Skill]
    keys: list[Key]
    files: list[File]
    symlinks: list[Symlink]
    references: list[Reference]
    scripts: list[Script]
    imports: list[Import]
    unread: list[Unread]

    @staticmethod
    def empty() -> "SkillFacts":
        return SkillFacts(skills=[], keys=[], files=[], symlinks=[], references=[], scripts=[], imports=[], unread=[])

    def extend(self, other: "SkillFacts") -> None:
        for table in SkillFacts.__struct_fields__:
            getattr(self, table).extend(getattr(other, table))


class Facts(SkillFacts, kw_only=True):
    schema_version: int
    root: str
    # From the root; None when the defaults apply.
    config_file: str | None
    config_given: bool
    isolated: bool
    today: date
    # The flag that narrowed the audit, or empty.
    narrowed_by: str
    # `--since` found no change that any rule reads.
    untouched: bool
    other_skills: list[str]
    surfaces: list[SurfaceUsed]
    registrations: list[Registration]
    manifests: list[str]
    listings: list[Listing]
    prompts: list[Prompt]
    # None when gates were skipped.
    gates: list[GateRun] | None
