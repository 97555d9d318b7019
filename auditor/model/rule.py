"""The shape of a rule's TOML file."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from auditor.model.findings import Level, Severity

RULE_VERSION = 1


class CheckFile(Struct, kw_only=True, forbid_unknown_fields=True):
    """One way in which a rule fires. What it leaves empty comes from the rule."""

    each: str | list[str] = ""
    when: str = ""
    observed: str = ""
    expected: str = ""
    advice: str = ""
    evidence: str = ""
    evidence_when: str = ""
    line: str = ""
    measure: str = ""
    # Without it, that of the rule's severity.
    level: Level | None = None
    # The conditions under which a finding is an error, a note, or at most a warning. The first that holds decides.
    error_when: str = ""
    note_when: str = ""
    advisory_when: str = ""
    # A guess, which stays a note even where the configuration sets the rule's level or severity.
    doubt: bool = False
    # Not about something broken: `auditor check` leaves it out. A verdict counts such a rule apart.
    audit_only: bool = False
    # A list of the hosts that are harmed.
    hosts: str = ""
    # A template that tells this defect from another at the same place, so that a dismissal covers only the one.
    about: str = ""
    # A template that is the same for findings which one edit would mend.
    cause: str = ""
    # The edition of the built-in rules that brought this way to fire.
    since: int = 0
    # Accepted, and without effect: they only ever applied to built-in rules.
    edition: int = 0
    edition_when: str = ""


class Example(Struct, kw_only=True, forbid_unknown_fields=True):
    title: str = ""
    fires: bool
    files: dict[str, str] = {}
    links: dict[str, str] = {}
    executable: list[str] = []
    params: dict[str, Any] = {}


class RuleFile(CheckFile, kw_only=True):
    schema_version: int = RULE_VERSION
    id: Annotated[str, Meta(pattern=r"^[A-Za-z][A-Za-z0-9_-]{0,39}\Z")]
    title: str
    severity: Severity
    params: dict[str, Any] = {}
    # A convention that a repository may not share: `auditor init` turns it off where no skill follows it.
    house_rule: bool = False
    # About a change: it runs only under `--since`, in `diff`, or when `--select` names it in full.
    compares: bool = False
    # `skill`, `subject` or fields: of the rows that agree in these, only the first is a finding.
    once_per: str | list[str] = []
    # Its finding says why a file cannot be read, and so accounts for the rules that are incomplete there.
    explains_gaps: bool = False
    yields_to: list[str] = []
    why: str = ""
    remedy: str = ""
    source: str = ""
    checks: list[CheckFile] = []
    examples: list[Example] = []
