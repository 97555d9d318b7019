"""The shape of a host's `[machine]` table: where it looks on a user's machine, and which settings it obeys.

A path starts from `~`, `${VARIABLE}` or `${VARIABLE:-default}`, or it is a project's and starts from `{here}` (the
working folder), `{root}` (git's, else the same), `{up}` (each folder of the walk, nearest first) or `{main}` (the main
checkout of a linked worktree). Among settings files, `$VARIABLE` is JSON that the variable itself holds.

A condition on the environment is `VARIABLE` (it is set), `VARIABLE=value`, or `VARIABLE?` (it says yes).
"""

from typing import Any, Literal

from msgspec import Struct

Scope = Literal["user", "project", "plugin", "extra", "built-in"]


class _Section(Struct, kw_only=True, forbid_unknown_fields=True):
    pass


class Folder(_Section, kw_only=True):
    path: str
    holds: Literal["skills", "commands"] = "skills"
    # For a single command, the name that a manifest gives it.
    name: str = ""
    # It is not read while one of these conditions on the environment holds, or this path exists.
    unless: list[str] = []
    unless_there: str = ""
    # What differs here from the host's `[search]`.
    search: dict[str, Any] = {}


class Lookup(_Section, kw_only=True):
    """A key of the settings, in which `*` stands for the skill, plugin or folder that the value is about."""

    key: str
    # Those of `Machine.settings`, unless given.
    files: list[str] = []
    # A table with this key counts only within the folder that the key gives.
    only_in: str = ""


class Switch(Lookup, kw_only=True):
    """A setting that turns skills off. Of the values that are about a skill, the last one counts."""

    states: dict[str, Literal["disabled", "name_only"]]
    matches: Literal["name", "any case", "pattern"] = "name"
    scopes: list[Scope] = []
    spares: list[str] = []
    # What a user adds to the file to turn one skill off, with `{name}` or `{path}` for that skill's.
    edit: str = ""


class Trust(Lookup, kw_only=True):
    # For each value that grants trust, the folder that gets it, from the one that is named.
    grants: dict[str, str]
    # What of a project waits for it.
    guards: list[Literal["folders", "settings", "plugins"]]
    # Every folder is trusted if this is false.
    asked: Lookup | None = None
    # Conditions on the environment, of which the first that holds decides for every folder.
    decided_by: dict[str, bool] = {}
    # The values of `sys.platform` on which it compares folders in lower case.
    ignores_case_on: list[str] = []


class Records(Lookup, kw_only=True):
    """The host's record of each plugin that it has installed."""

    # The keys, below `key`, that hold each of these.
    fields: dict[Literal["folder", "version", "commit", "scope"], str]


class Plugins(_Section, kw_only=True):
    """Where a machine has its plugins. What the host reads in one is under `[plugins]`, as for a repository."""

    # Its subjects are `name@marketplace`.
    enabled: Lookup | None = None
    # The folders of the marketplaces that are read in place, and of all.
    in_place: Lookup | None = None
    marketplaces: Lookup | None = None
    # Folders whose subfolders are clones of marketplaces; and when each marketplace was last fetched.
    clones: list[str] = []
    refreshed: Lookup | None = None
    # Where an install has put a plugin: as it is recorded, or by `{name}` and `{market}`. `*` is the latest version.
    recorded: Records | None = None
    copies: list[str] = []
    # Whether an update goes by the version alone, and so misses a change that keeps the version.
    updates_by_version: bool = False
    # Whether it checks the manifest at every start, and then loads nothing of a plugin that an install would refuse.
    checks_manifest: bool = False
    # What a user types, with `{id}`, `{market}` and `{scope}` filled in.
    commands: dict[Literal["refresh", "update", "reinstall", "disable"], str] = {}
    # A folder in one of these that has a manifest is a plugin, with no install.
    folders: list[str] = []
    # The marketplace by which `enabled` knows such a plugin.
    folders_market: str = ""
    # Patterns on the working folder, of which one that starts with `!` turns such a plugin off.
    off_in: Lookup | None = None
    # The file in such a folder that says, by `type = "link"` and `source`, that the plugin lies elsewhere.
    link_record: str = ""
    # How the folders of commands are searched, if they are listed as they are.
    command_search: dict[str, Any] | None = None
    # Folders of skills that an install adds to a plugin; and what differs from `[search]` under a manifest.
    generated: list[str] = []
    search_under: dict[str, dict[str, Any]] = {}


class Usage(_Section, kw_only=True):
    """The host's record of how often, and when last, each skill was used."""

    files: list[str]
    count: str
    # In milliseconds since 1970.
    last_used: str
    # How often each plugin was used, in any of its parts.
    plugin_count: str
    # A skill's claim to room in the listing is its count, halved for each such span since its last use, to a floor.
    half_life_days: float
    least_weight: float


class Machine(_Section, kw_only=True):
    # The first wins a name. A skill beats a command, and a plugin an extra folder.
    folders: list[Folder]
    # Outside git, how far `{up}` goes; and the folders that are never a project's.
    walks_to: Literal["here", "home", "top"] = "here"
    never_project: list[str] = []
    # More folders of skills: in the settings, and between the commas of a variable.
    extra: Lookup | None = None
    extra_variable: str = ""
    # The last file wins.
    settings: list[str] = []
    # A project's are not read while one of these conditions on the environment holds.
    no_project_settings_if: list[str] = []
    switches: list[Switch] = []
    trust: Trust | None = None
    plugins: Plugins | None = None
    # A variable that gives the listing's budget, and a setting that scales it.
    budget_variable: str = ""
    budget_share: Lookup | None = None
    usage: Usage | None = None


class Lock(_Section, kw_only=True):
    """An installer's record of the skills that it has copied."""

    scope: Scope
    # The first of these whose variables are set; and the folder, for each such file, that holds the copies.
    files: list[str]
    store: str
    # It takes a file of an earlier version as empty.
    version: int
    hash_key: str
