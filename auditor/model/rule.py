"""The shape of a rule's TOML file."""

from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta, Struct

RULE_VERSION = 2

# A guess is a note that the configuration cannot raise.
RuleLevel = Literal["error", "warning", "note", "guess"]


class Branch(Struct, kw_only=True, forbid_unknown_fields=True):
    """One entry of a list of levels. Without a condition, it always holds."""

    when: str = ""
    level: RuleLevel


class CheckFile(Struct, kw_only=True, forbid_unknown_fields=True):
    """One way in which a rule fires. What it leaves empty comes from the rule."""

    name: str = ""
    each: str | list[str] = ""
    when: str = ""
    observed: str = ""
    expected: str = ""
    advice: str = ""
    evidence: str = ""
    evidence_when: str = ""
    line: str = ""
    measure: str = ""
    # The first branch that holds decides. A check's branches come before its rule's.
    level: RuleLevel | list[Branch] = []
    # The level holds even in a file that users do not get.
    anywhere: bool = False
    # A convention, not something broken: `auditor check` leaves it out, and a verdict counts such a rule apart.
    house: bool = False
    # A list of the hosts that are harmed.
    hosts: str = ""
    # A template that tells this defect from another at the same place, so that a dismissal covers only the one.
    about: str = ""
    # A template that is the same for findings which one edit would mend.
    cause: str = ""
    # `skill`, `subject` or fields: of the rows that agree in these, only the first is a finding.
    once_per: str | list[str] = []

    @property
    def branches(self) -> list[Branch]:
        return [Branch(level=self.level)] if isinstance(self.level, str) else self.level


class ExpectedFinding(Struct, kw_only=True, forbid_unknown_fields=True):
    level: RuleLevel
    # `PATH:LINE`, or the path alone for a finding without a line.
    place: str
    # A part of the finding's message.
    message: str = ""

    def __str__(self) -> str:
        return f"{self.level} {self.place}: {self.message}".removesuffix(": ")


class Example(Struct, kw_only=True, forbid_unknown_fields=True):
    # An example with a `body`, or with no SKILL.md among its files, has this skill.
    PLAIN_SKILL: ClassVar[str] = "skills/demo/SKILL.md"

    title: str = ""
    # All the findings that the rule gives here. `fires` says only that there are some. With neither, there are none.
    findings: list[ExpectedFinding] = []
    fires: bool = False
    # `check` leaves out the checks that are house rules.
    command: Literal["audit", "check"] = "audit"
    # What follows the frontmatter of the plain skill, from line 5.
    body: str = ""
    files: dict[str, str] = {}
    # The files that are not saved in UTF-8, with their encodings.
    encodings: dict[str, str] = {}
    # Texts that stand for that many of themselves in the files, so that a long file can be written briefly.
    repeat: dict[Annotated[str, Meta(min_length=1)], Annotated[int, Meta(ge=1)]] = {}
    # With any, the example is a change, and these are all the files before it.
    earlier: dict[str, str] = {}
    links: dict[str, str] = {}
    executable: list[str] = []
    # With any, the folder is a git repository in which all other files have been added.
    never_added: list[str] = []
    params: dict[str, Any] = {}

    @property
    def should_fire(self) -> bool:
        return bool(self.fires or self.findings)


class RuleFile(CheckFile, kw_only=True):
    schema_version: int = RULE_VERSION
    id: Annotated[str, Meta(pattern=r"^[A-Za-z][A-Za-z0-9_-]{0,39}\Z")]
    title: str
    params: dict[str, Any] = {}
    # Conditions that the others can use by name.
    conditions: dict[str, str] = {}
    # Its errors are BLOCKERs, which no baseline or dismissal excuses.
    blocks: bool = False
    # A convention that a repository may not share: `auditor init` turns it off where no skill follows it.
    optional: bool = False
    # About a change: it runs only under `--since`, in `diff`, or when `--select` names it in full.
    compares: bool = False
    # Its finding says why a file cannot be read, and so accounts for the rules that are incomplete there.
    explains_gaps: bool = False
    # Rules whose finding replaces this one's: on the same row, or anywhere in the same file.
    yields_to: list[str] = []
    yields_in_file_to: list[str] = []
    why: str = ""
    remedy: str = ""
    source: str = ""
    checks: list[CheckFile] = []
    examples: list[Example] = []

    @property
    def rivals(self) -> list[str]:
        return [*self.yields_to, *self.yields_in_file_to]
