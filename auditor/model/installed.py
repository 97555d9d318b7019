"""`auditor installed`: what the collector finds on a machine, and what each host makes of it."""

import os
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
Update = Literal["current", "available", "stuck", "unknown"]
# `differs` is a copy that misses the recorded hash, where nothing shows that it was `edited`.
LockState = Literal["intact", "edited", "differs", "missing"]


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


class Offer(Struct, kw_only=True):
    """What a marketplace on the machine has of an installed plugin."""

    version: str
    # When the marketplace was last fetched, or empty.
    refreshed: str
    # Empty if the plugin's files come from another place.
    folder: str = ""
    # Whether its content differs from what is installed; None if that cannot be told.
    differs: bool | None = None


class FoundPlugin(Struct, kw_only=True):
    name: str
    marketplace: str = ""
    # Its real folder; empty if its files were not found.
    folder: str = ""
    version: str = ""
    # For whom it was installed, in the host's words.
    scope: str = "user"
    offer: Offer | None = None
    # Why it is off, if it is.
    off: str = ""
    needs_trust: bool = False
    # Why the host refuses its manifest, if it does.
    refusal: str = ""

    @property
    def id(self) -> str:
        return f"{self.name}@{self.marketplace}" if self.marketplace else self.name


class Locked(Struct):
    """What an installer's lock file says of a skill."""

    is_listed: bool = True
    # Whether it has the recorded hash; None if there is none.
    matches: bool | None = None
    # By the times of its files and folders. Neither holds if the time of the install is not recorded.
    has_later_file: bool = False
    is_untouched: bool = False


class Use(Struct):
    count: int
    days_ago: float


class Found(Struct, kw_only=True):
    """A way from one of a host's folders to a page."""

    path: str
    # Where the links end. A broken link has what it points to instead.
    real: str
    is_broken: bool = False
    is_link: bool = False
    is_command: bool = False
    # A Markdown file that lies where a skill's folder should.
    is_loose: bool = False
    # The skill's folder, or the command without its extension, from the host's folder.
    inner: str
    shelf: str = ""
    in_skill: bool = False
    scope: Scope = "user"
    search: dict[str, Any] = {}
    plugin: FoundPlugin | None = None


class HostSurvey(Struct, kw_only=True):
    # The folders of skills that it reads, whether or not they exist.
    folders: dict[str, Scope]
    found: list[Found]
    plugins: list[FoundPlugin]
    # For each of the host's switches: its settings, and the user's own file for them.
    switches: list[list[Setting]]
    switch_files: list[str]
    # The setting that would have to trust the project before its folders are read; empty if they are.
    awaited_trust: str
    budget: int | None
    budget_share: float | None
    # By skill; None where the host has recorded no use at all. And by plugin.
    usage: dict[str, Use] | None = None
    plugin_uses: dict[str, int] = {}


class Survey(Struct):
    hosts: dict[str, HostSurvey]
    # By real path.
    pages: dict[str, FoundPage]
    variables: list[str]
    unread: dict[str, str]
    # The skills in the folders of every host, asked about or not; and by real path, what lock files say of them.
    shelved: list[Found] = []
    locked: dict[str, Locked] = {}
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
    # What it would take of the listing with nothing cut.
    chars: int = 0
    lock: LockState | None = None

    @property
    def names(self) -> set[str]:
        """What a user may call it: as it is listed, without its plugin's name, or by its folder."""
        folder, file = os.path.split(self.path or "")
        by_place = [os.path.basename(folder)] if file.lower() == "skill.md" else []
        return {self.name, self.name.removeprefix(f"{self.plugin}:"), *by_place}


class InstalledPlugin(Struct, kw_only=True):
    name: str
    marketplace: str
    folder: str
    off: str
    needs_trust: bool
    version: str
    chars: int
    update: Update
    reason: str
    # The commands that get the update, that show what it would bring, and that fetch the marketplace again.
    remedy: str = ""
    diff: str = ""
    refresh: str = ""
    refreshed: str = ""

    @property
    def id(self) -> str:
        return f"{self.name}@{self.marketplace}" if self.marketplace else self.name


class Saving(Struct):
    """A skill, command or plugin to turn off."""

    name: str
    kind: Literal["skill", "command", "plugin"]
    chars: int
    # None where the host records no use.
    uses: int | None
    how: str


class Elsewhere(Struct):
    """A skill in a `folder` that the host does not read."""

    name: str
    path: str
    real_path: str
    folder: str
    # The host's own folder of the same scope.
    reads: str


class InstalledHost(Struct, kw_only=True):
    version: str
    skills: list[InstalledSkill]
    plugins: list[InstalledPlugin]
    # What the listing would take with nothing cut.
    chars: int
    budget: int | None
    turn_off: list[Saving]
    elsewhere: list[Elsewhere]


class Installed(Struct, kw_only=True):
    schema_version: int = INSTALLED_VERSION
    folder: str
    home: str
    hosts: dict[str, InstalledHost]
    # The names of the hosts' variables that are set.
    variables: list[str]
    unread: dict[str, str]
