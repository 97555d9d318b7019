"""The ways in which a repository offers its content. A narrowed audit keeps these tables whole."""

from typing import Any, Literal

from auditor.model.tables.declaration import Row, table

PartKind = Literal["skill", "command", "agent", "hook", "server"]
Action = Literal["add_marketplace", "install_plugin", "load_plugin", "add_skills", "copy", "other"]

_OF_ROUTES: dict[str, Any] = {
    "of": "repository",
    "reader": "routes.reader:read_routes",
    "coverage": "everything",
    "always": True,
}


class RouteFact(Row, kw_only=True):
    """Levels follow from these rows, so they do not depend on which skills are audited."""


class Refusable(RouteFact, kw_only=True):
    host: str
    """The host that reads it."""
    borrowed: bool = False
    """Whether it is written for another host, and this one reads it only because a README's command says so."""
    refusal: str = ""
    """Why the host refuses it, or empty."""
    refusal_path: str = ""
    """The file that the refusal is about."""


@table("marketplaces", subject="host", **_OF_ROUTES)
class Marketplace(Refusable, kw_only=True):
    """One row per marketplace and host that is sent to it."""

    root: str
    """The folder that a user adds."""
    name: str = ""
    """Its name, which follows the `@` in an install command."""


@table("plugin_routes", subject="key", **_OF_ROUTES)
class PluginRoute(Refusable, kw_only=True):
    """One row per host and entry of a marketplace, and per host and manifest of a plugin."""

    key: str
    """What its rows in `route_parts` call it."""
    listed: bool = False
    """Whether it is an entry of the marketplace at `path`. Otherwise `path` is the plugin's manifest."""
    name: str = ""
    """The name by which it is installed."""
    prefix: str = ""
    """The name that goes before those of its parts."""
    root: str = ""
    """The folder that is copied; empty if the entry's source lies elsewhere or is missing."""
    manifest: str = ""
    """The manifest that the host reads there, or empty."""
    skills: list[str] = []
    """The folders that the host takes for skills, or searches for them."""
    names_skills: list[str] = []
    """The paths of skills that the entry, or the manifest if it is not `listed`, gives itself."""
    needs: list[str] = []
    """The other plugins of its marketplace that the host installs with it."""
    inert: bool = False
    """Whether the refusal comes only when the plugin is loaded, after an install that succeeds."""


@table("route_parts", subject="name", **_OF_ROUTES)
class RoutePart(RouteFact, kw_only=True):
    """One row per command, agent, hook event and server that a plugin, or the project's own folder, gives a host."""

    kind: PartKind
    """Which it is."""
    name: str
    """Its name, by its path or its key."""
    routes: list[str] = []
    """The `key` of each row of `plugin_routes` or `install_commands` that gives it; empty for the project's own."""
    for_users: bool = False
    """For a command that has a skill's name, whether its frontmatter keeps it from the model."""
    text_bytes: int = 0
    """For such a command, the size of its text."""


@table("skill_places", **_OF_ROUTES)
class SkillPlace(RouteFact, kw_only=True):
    """One row per folder in which a host can meet a skill, and that `skills` lacks. `path` is that folder."""

    real: str
    """The skill's own folder, which differs where a symbolic link leads to it."""
    name: str = ""
    """The name in its frontmatter, where an install command may go by that."""


@table("install_commands", subject="command", **_OF_ROUTES)
class InstallCommand(RouteFact, kw_only=True):
    """One row per install command of a README or an install page, and per host's folder that only prose names."""

    words: list[str]
    """Its shell words."""
    does: Action = "other"
    """`copy` is also a link or a clone. `other` is a script, a folder's name, or a command that was not measured."""
    hosts: list[str] = []
    """The hosts that it is for."""
    form: str = ""
    """The entry of its host's `install.commands` that it fits, or empty."""
    operands: list[str] = []
    """The words after the form's own that are no option."""
    options: dict[str, list[str]] = {}
    """The values of its options, by the names that the form gives those. Others are under `unknown`."""
    source: Literal["this", "other", "unknown"] = "unknown"
    """Whether what it installs from is this repository."""
    repository: str = ""
    """For a remote source, its `owner/name`; this repository's, if a marketplace is called after it."""
    certain: bool = True
    """False if it has a placeholder, or may mean another revision or files that are not audited."""
    target: str = ""
    """The path in this repository that its source stands for."""
    exists: bool = True
    """Whether that is there."""
    meant: str = ""
    """For a missing target, the path that was probably meant."""
    copies: dict[str, str] = {}
    """For a `copy`: where each file or folder lands, as in `~/.claude/skills/pdf` or `.claude/skills/pdf`."""
    linked: bool = False
    """Whether it makes symbolic links rather than copies."""
    staged: bool = False
    """Whether a later command makes use of the copy, which is then no install by itself."""
    into: list[str] = []
    """For a script or a folder's name: the folders of skills that it names."""
    locked: list[str] = []
    """The skills that the installer's lock file shows to be installed here from elsewhere."""

    @property
    def command(self) -> str:
        return " ".join(
            f"'{word}'" if word == "*" or (" " in word and "<" not in word) else word for word in self.words
        )

    @property
    def key(self) -> str:
        return f"{self.path} {self.line} {self.command}"


@table("routes", subject="command", reader="installs.tables:join_routes", joins=("install_commands",))
class RehearsedCommand(Row, kw_only=True):
    """One row per install command that may name this repository, with what its host makes of it."""

    command: str
    """The command."""
    hosts: list[str]
    """The hosts that it is for."""
    state: Literal["works", "fails", "unknown"]
    """Whether the host takes it. One that `works` may still load nothing."""
    reason: str = ""
    """Why it fails, loads nothing, or cannot be told."""
    fault: str = ""
    """The kind of mistake, if that is in the command itself."""
    instead: str = ""
    """A command that would work in its place, or empty."""
    served: bool = True
    """False if `hosts` is configured, and has none of its hosts."""


@table("hidden_skills", subject="name", reader="installs.tables:join_hidden_skills", joins=("plugin_routes",))
class HiddenSkill(Row, kw_only=True):
    """One row per command or skill of a plugin that takes the name of one of its skills, anchored at the winner."""

    kind: PartKind
    """`command`, or `skill` for one that the plugin lists earlier."""
    name: str
    """That name."""
    entry: str
    """The SKILL.md of the skill that loses it."""
    command_bytes: int = 0
    """The size of the command's text."""
    command_percent: int = 0
    """That size as a percentage of the SKILL.md's, if the skill is audited."""
    is_a_copy: bool = False
    """Whether the two are skills with the same description."""
    hosts: list[str]
    """The host in which that happens."""
