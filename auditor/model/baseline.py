"""baseline.json: the findings that a repository lives with, and what people decided about them."""

from datetime import date
from typing import Literal

from msgspec import Struct

from auditor.model.findings import LEVELS, RANK, Finding, Level, PromptSize, Release, Severity, SkillProfile
from auditor.model.powers import StoredPower
from auditor.version import __version__

BASELINE_VERSION = 4


class Entry(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A finding without what changes when a line moves."""

    path: str
    criterion: str
    severity: Severity
    # None where the level is not known, and so cannot rise.
    level: Level | None = None
    subject: str = ""
    occurrence: int = 1
    # Which defect at that place it was. An entry without it stands for any.
    about: str = ""
    measure: int | None = None
    folder: str | None = None
    sketch: str = ""
    fingerprint: str

    @staticmethod
    def of(finding: Finding) -> "Entry":
        return Entry(**{name: getattr(finding, name) for name in Entry.__struct_fields__})


def is_worse(old: Finding | Entry, new: Finding | Entry) -> bool:
    grew = old.measure is not None and new.measure is not None and new.measure > old.measure
    if old.level is None or new.level is None:
        return grew
    return grew or LEVELS.index(new.level) < LEVELS.index(old.level) or RANK[new.severity] < RANK[old.severity]


class Adjudication(Entry, kw_only=True):
    """A person's verdict. The severity and measure are those that the person saw."""

    verdict: Literal["uphold", "dismiss"]
    reason: str = ""
    until: date | None = None


class Baseline(Struct, kw_only=True):
    schema_version: int = BASELINE_VERSION
    # The release that last recorded everything.
    written_by: str = __version__
    root_prompt: PromptSize | None = None
    other_root_prompts: list[PromptSize] = []
    # As in the audit; None until an update has recorded them.
    always: dict[str, int] | None = None
    releases: dict[str, Release] | None = None
    powers: list[StoredPower] | None = None
    # The paths that could not be read.
    gaps: list[str] = []
    audited_rules: list[str] = []
    audited_skills: dict[str, SkillProfile] = {}
    unaudited_skills: list[str] = []
    known_findings: list[Entry] = []
    adjudications: list[Adjudication] = []

    @property
    def root_prompts(self) -> list[PromptSize]:
        return [self.root_prompt, *self.other_root_prompts] if self.root_prompt else self.other_root_prompts
