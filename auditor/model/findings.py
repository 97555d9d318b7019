"""findings.json: what the judge concluded, and what it did not look at."""

from datetime import date
from hashlib import sha256
from typing import Literal

from msgspec import Struct, field

from auditor.model.facts import SurfaceUsed
from auditor.model.hosts import HostTable
from auditor.model.powers import StoredPower
from auditor.model.review import GivenPart, PartChange, RuleEdit
from auditor.model.tables.gates import WITHHELD
from auditor.version import __version__

FINDINGS_VERSION = 1

Severity = Literal["BLOCKER", "HIGH", "MID"]
Level = Literal["error", "warning", "note"]
Status = Literal["new", "known", "worse", "dismissed"]
State = Literal["fired", "clean", "not_executed", "incomplete"]

SEVERITIES: tuple[Severity, ...] = ("BLOCKER", "HIGH", "MID")
LEVELS: tuple[Level, ...] = ("error", "warning", "note")
RANK = {severity: rank for rank, severity in enumerate(SEVERITIES)}
LAST_HEADING = "## Human Adjudication"


def fingerprint(criterion: str, path: str, subject: str, occurrence: int) -> str:
    return sha256(f"{criterion}\0{path}\0{subject}\0{occurrence}".encode()).hexdigest()[:16]


def usual_level(severity: Severity) -> Level:
    return "warning" if severity == "MID" else "error"


class Dismissal(Struct):
    reason: str
    until: date | None = None


class Finding(Struct, kw_only=True, gc=False):
    id: str
    criterion: str
    # The name of the rule's check that fired, if it has one.
    check: str = ""
    severity: Severity
    level: Level
    skill: str | None
    path: str
    line: int | None
    # In code points from 1. The end is just past the last.
    column: int | None = None
    end_column: int | None = None
    anchor: str
    rule: str | None
    observed: str
    expected: str
    message: str
    evidence_cmd: str
    fingerprint: str
    status: Status = "new"
    remedy: str = ""
    excerpt: str = ""
    folder: str | None = None
    subject: str = ""
    occurrence: int = 1
    measure: int | None = None
    sketch: str = ""
    dismissal: Dismissal | None = None
    hosts: list[str] = []
    # Whether its rule is a convention of the house rather than about something broken.
    house: bool = False
    # None in a stored file that did not record it.
    about: str | None = ""
    cause: str = ""
    # A person has agreed that it is a defect.
    upheld: bool = False


class RuleState(Struct, kw_only=True):
    id: str
    state: State
    reason: str | None = None
    title: str = ""
    # The files and folders that the rule could not read, and its own `exclude`.
    unread: list[str] = []
    exclude: list[str] = []
    # The only surfaces, prompts or gates that it looked at; None when it has no such bound.
    only: list[str] | None = None
    # The subjects that the configuration leaves alone, as globs.
    allow: list[str] = []
    # Whether its severity is the release's, rather than the configuration's or a user's rule's.
    builtin_severity: bool = False
    # Incomplete only through findings that the baseline knows.
    excused: bool = False
    # The tables that it reads and the facts lack.
    lacks: list[str] = []
    never_fires: bool = False


class GateResult(Struct):
    name: str
    outcome: str
    passed: bool
    tail: str = ""


class PromptSize(Struct):
    path: str
    lines: int
    bytes: int


class SkillProfile(Struct):
    description_chars: int | None
    sketch: str
    # None where the sizes were not measured.
    entry_chars: int | None = None
    other_chars: int | None = None
    description_hash: str = ""


class Release(Struct):
    """The version that a plugin declares, and a digest of the files that it ships."""

    version: str | None
    digest: str


class Audit(Struct, kw_only=True):
    schema_version: int
    skills: list[str]
    rules: list[RuleState]
    findings: list[Finding]
    new_only: bool = False
    narrowed_by: str = ""
    untouched: bool = False
    other_skills: list[str] = []
    rules_off: list[str] = []
    exclude: list[str] = []
    unread: dict[str, str] = {}
    surfaces: list[SurfaceUsed] = []
    # None when gates were skipped.
    gates: list[GateResult] | None = None
    baseline: str | None = None
    root_prompts: list[PromptSize] = []
    profiles: dict[str, SkillProfile] = {}
    # The house rules, whether they ran or not; `check` runs none of them.
    house_rules: list[str] = []
    command: Literal["audit", "check"] = "audit"
    # These four are as in the facts.
    within: list[str] | None = None
    left_out: dict[str, str] = {}
    unchecked: dict[str, str] = {}
    uncommitted: dict[str, str] = {}
    notes: list[str] = []
    # The rules about a change, when there was none to look at.
    rules_waiting: list[str] = []
    # Under `--since --new-only`: the errors and warnings that the merge base had too.
    known_at_base: int | None = None
    plugins: list[str] = []
    hosts: HostTable = field(default_factory=HostTable)
    # The characters of each file that is always loaded, and each plugin's release by its folder; None if not measured.
    always: dict[str, int] | None = None
    releases: dict[str, Release] | None = None
    # None if they were not gathered. The other two are for `--since`.
    powers: list[StoredPower] | None = None
    powers_added: list[StoredPower] = []
    powers_removed: list[StoredPower] = []
    # What the installs give, or None if that was not gathered. The other four are for `--since`.
    parts: list[GivenPart] | None = None
    parts_added: list[PartChange] = []
    parts_removed: list[PartChange] = []
    parts_changed: list[PartChange] = []
    rule_edits: list[RuleEdit] = []
    # The releases that wrote this file and its baseline.
    written_by: str = __version__
    baseline_written_by: str | None = None

    @property
    def standing(self) -> list[Finding]:
        """The findings that count: not dismissed and, with `new_only`, not known."""
        return [finding for finding in self.findings if self.counts(finding)]

    def counts(self, finding: Finding) -> bool:
        waived = finding.status == "dismissed" or (self.new_only and finding.status == "known")
        return finding.severity == "BLOCKER" or not waived

    @property
    def ran_gates(self) -> bool:
        return self.gates is not None and all(gate.outcome != WITHHELD for gate in self.gates)

    @property
    def incomplete(self) -> list[RuleState]:
        return [rule for rule in self.rules if rule.state == "incomplete"]

    @property
    def gaps(self) -> list[str]:
        """The paths and gates that could not be read or run."""
        return sorted({path for rule in self.incomplete for path in rule.unread})

    @property
    def unexcused(self) -> list[RuleState]:
        """The incomplete rules that count: with `new_only`, not those that the baseline accounts for."""
        return [rule for rule in self.incomplete if not (self.new_only and rule.excused)]

    @property
    def partial(self) -> list[RuleState]:
        return [rule for rule in self.rules if rule.lacks]

    @property
    def exit_code(self) -> int:
        if any(finding.level == "error" for finding in self.standing):
            return 1
        return 2 if self.unexcused else 0
