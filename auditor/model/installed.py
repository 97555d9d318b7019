"""`auditor installed`: what the collector finds on a machine, and what each host makes of it."""

from typing import Any, Literal

from msgspec import Struct

from auditor.model.machine import Scope
from auditor.model.tables.powers import Power
from auditor.model.tables.skills import Key, Skill

INSTALLED_VERSION = 1

State = Literal[
    "listed", "name_only", "shadowed", "either", "disabled", "hidden", "needs_trust", "dropped", "past_budget"
]
# The states in which the model is told of a skill.
SEEN = ("listed", "name_only", "either")


class SurveyRequest(Struct):
    folder: str
    home: str
    hosts: list[str]
    powers: bool = False


class Setting(Struct):
    file: str
    key: str
    # The skill, plugin or folder that it is about; empty if it is about all.
    subject: str
    value: str

    def __str__(self) -> str:
        return f"{self.file}: {self.key.replace('*', self.subject) if self.subject else self.key.removesuffix('.*')}"


class FoundPage(Struct):
    """A SKILL.md or a command."""

    skill: Skill
    keys: list[Key]
    digest: str
    # The length of its body's first line.
    opening_chars: int


class FoundPlugin(Struct):
    name: str
    # Its real folder; empty if its files were not found.
    folder: str
    # Why it is off, if it is.
    off: str = ""
    needs_trust: bool = False


class Found(Struct, kw_only=True):
    """A way from one of a host's folders to a page."""

    path: str
    # Where the links end. A broken link has what it points to instead.
    real: str
    is_broken: bool = False
    is_link: bool = False
    is_command: bool = False
    # The skill's folder, or the command without its extension, from the host's folder.
    inner: str
    shelf: str = ""
    in_skill: bool = False
    scope: Scope = "user"
    search: dict[str, Any] = {}
    plugin: FoundPlugin | None = None


class HostSurvey(Struct, kw_only=True):
    found: list[Found]
    plugins: list[FoundPlugin]
    # For each of the host's switches.
    switches: list[list[Setting]]
    # The setting that would have to trust the project before its folders are read; empty if they are.
    awaited_trust: str
    budget: int | None
    budget_share: float | None
    uses: dict[str, float]


class Survey(Struct):
    hosts: dict[str, HostSurvey]
    # By real path.
    pages: dict[str, FoundPage]
    variables: list[str]
    unread: dict[str, str]
    # Those of the hosts' own files, if they were asked for, and what may hold more.
    powers: list[Power] = []
    powers_not_read: list[str] = []


class InstalledSkill(Struct, kw_only=True):
    name: str
    path: str | None
    scope: Scope
    state: State = "listed"
    reason: str = ""
    remedy: str = ""
    kind: Literal["skill", "command"] = "skill"
    plugin: str | None = None
    real_path: str | None = None
    # Whether a copy that shadows it, or races with it, has another text.
    differs: bool = False


class InstalledHost(Struct):
    version: str
    skills: list[InstalledSkill]
    plugins: list[FoundPlugin]
    # What the listing would take with nothing cut.
    chars: int
    budget: int | None


class Installed(Struct, kw_only=True):
    schema_version: int = INSTALLED_VERSION
    folder: str
    home: str
    hosts: dict[str, InstalledHost]
    # The names of the hosts' variables that are set.
    variables: list[str]
    unread: dict[str, str]
