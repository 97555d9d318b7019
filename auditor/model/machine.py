"""The shape of a host's `[machine]` table: where it looks on a user's machine, and which settings it obeys.

A path starts from `~`, `${VARIABLE}` or `${VARIABLE:-default}`, or it is a project's and starts from `{here}` (the
working folder), `{root}` (git's, else the same), `{up}` (each folder of the walk, nearest first) or `{main}` (the main
checkout of a linked worktree).
"""

from typing import Any, Literal

from msgspec import Struct

Scope = Literal["user", "project", "plugin", "extra", "built-in"]


class _Section(Struct, kw_only=True, forbid_unknown_fields=True):
    pass


class Folder(_Section, kw_only=True):
    path: str
    holds: Literal["skills", "commands"] = "skills"
    # It is not read while this variable is set, or this path exists.
    unless_set: str = ""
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


class Trust(Lookup, kw_only=True):
    # For each value that grants trust, the folder that gets it, from the one that is named.
    grants: dict[str, str]
    # What of a project waits for it.
    guards: list[Literal["folders", "settings", "plugins"]]
    # Every folder is trusted if this is false, or the variable is true.
    asked: Lookup | None = None
    variable: str = ""


class Plugins(_Section, kw_only=True):
    manifests: list[str]
    # Its subjects are `name@marketplace`.
    enabled: Lookup | None = None
    # The folders of the marketplaces that are read in place, and of all; and the file in each that lists plugins.
    in_place: Lookup | None = None
    marketplaces: Lookup | None = None
    catalogues: list[str] = []
    # Where an install has put a plugin: as it is recorded, or by `{name}` and `{market}`. `*` is the latest version.
    recorded: Lookup | None = None
    copies: list[str] = []
    # A folder in one of these that has a manifest is a plugin, with no install.
    folders: list[str] = []
    # Patterns on the working folder, of which one that starts with `!` turns such a plugin off.
    off_in: Lookup | None = None
    # The file in such a folder that says, by `type = "link"` and `source`, that the plugin lies elsewhere.
    link_record: str = ""
    # Whether a marketplace's entry may name skills as a manifest does, and whether those add to `skills/`.
    entry_names_skills: bool = False
    adds_skills: bool = False
    # Whether a SKILL.md at its root is read, where it has no `skills/`.
    may_be_a_skill: bool = False
    # The folders of a plugin that are read beside its skills; and what differs from `[search]` under a manifest.
    parts: list[Folder] = []
    search_under: dict[str, dict[str, Any]] = {}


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
    switches: list[Switch] = []
    trust: Trust | None = None
    plugins: Plugins | None = None
    # A variable that gives the listing's budget, a setting that scales it, and how often each skill was used.
    budget_variable: str = ""
    budget_share: Lookup | None = None
    uses: Lookup | None = None
