"""The shape of a file in rules/hosts/. Patterns are regular expressions in which `^` and `$` match at each line."""

from functools import cache
from typing import Any, Literal

from msgspec import Struct, field
from msgspec.structs import replace

from auditor.model.errors import InputError, suggest
from auditor.model.machine import Lock, Machine, Scope
from auditor.model.tables.routes import Action
from auditor.parse.data import convert
from auditor.parse.knowledge import load_each, load_knowledge
from auditor.parse.names import basename

# `empty` is '', and `blank` is text of white space alone.
Kind = Literal["absent", "null", "empty", "blank", "text", "number", "boolean", "date", "list", "mapping"]
Loss = Literal["altered", "dropped"]


class _Section(Struct, kw_only=True, forbid_unknown_fields=True):
    pass


class Listing(_Section, kw_only=True):
    """What counts against `listing_budget`, beside each name, and what is cut past it."""

    per_skill: int = 0
    descriptions: bool = True
    # What it writes, and counts, in place of some characters of a description.
    escapes: dict[str, str] = {}
    # What else an entry holds: the skill's folder, or its whole path.
    place: Literal["folder", "path"] | None = None
    # The most that it takes of a body's first line, in place of a description.
    opening: int = 100
    # What a skill is known by, and whether a plugin's name goes before that. By its `path`, none hides another.
    known_by: Literal["name", "folder", "path"] = "name"
    prefixes: bool = False
    commands: bool = False
    # Whether the commands and skills of a plugin share one set of names. A command wins, and then the first skill.
    one_part_per_name: bool = False
    # Whether a skill that its author has hidden still wins its name.
    hidden_wins: bool = False
    # The entry of each skill of its own; and those of them that get room after all others.
    built_in: dict[str, int] = {}
    last: list[str] = []
    # Who gets room first. `commands` stands for all of those, wherever they are.
    order: list[Scope | Literal["commands"]] = []
    # `descriptions` keeps room for every name and then takes each description that fits. The others stop at the
    # first entry that does not, and give the `rest` by name, or leave those `entries` out.
    cuts: Literal["descriptions", "rest", "entries"] = "rest"
    # An entry counts as a multiple of this.
    rounds_to: int = 1
    # The budget for each token of the model's window, the most that was seen, and the share that this stands for.
    per_token: float | None = None
    most: int | None = None
    share: float = 1

    @property
    def past_budget(self) -> str:
        return "leaves the rest out" if self.cuts == "entries" else "lists the rest by name alone"


class Search(_Section, kw_only=True):
    """Where the host looks. A skill directly in one of `folders` is at depth 1."""

    # The first wins a name, unless they race.
    folders: list[str]
    races: bool = False
    # None, or 0, where no limit was found.
    depth: int | None = None
    inside_skills: bool = False
    linked_folders: bool = True
    # Whether a SKILL.md directly in one of `folders` is a skill.
    at_top: bool = True
    # For an installer: how deep it looks through a whole repository in which it has found nothing, and whether a
    # SKILL.md at the root is all that it then offers.
    last_resort_depth: int = 0
    stops_at_root_skill: bool = False
    # Matches the path of a skill's folder, from one of `folders`, if it is passed over; the group is the culprit.
    skips: str = "(?!)"
    # Names of folders, in lower case, that it keeps for itself.
    reserved: list[str] = []
    # Where it unpacks its own skills, from the home; and those of them that win against a project's.
    built_in_folder: str | None = None
    built_in_wins: list[str] = []
    # Which it keeps of the skills that have one name, in the order of their paths.
    namesakes: Literal["first folder", "first file", "all"] = "first folder"


class Form(_Section, kw_only=True):
    """One of a host's install commands."""

    # Matches its first words.
    starts: str
    does: Action = "other"
    # Those words as advice gives them: in a shell and, if that differs, inside the host.
    written: list[str] = []
    # Why the host refuses it, whatever follows.
    refused: str = ""
    # Matches the sources that it takes.
    sources: str = ".*"
    # Its options, by what they are for: those without a value, with one, and with any number.
    flags: dict[str, list[str]] = {}
    values: dict[str, list[str]] = {}
    lists: dict[str, list[str]] = {}
    # Whether other options make no difference to the install.
    ignores_options: bool = False
    # Whether a plugin may be given by its name alone, or by its folder, and whether it must then have a manifest.
    searches_marketplaces: bool = False
    takes_folders: bool = False
    needs_manifest: bool = False
    in_place: bool = False


class Install(_Section, kw_only=True):
    symbolic_links: Literal["kept", "copied", "dropped"] = "kept"
    commands: dict[str, Form] = {}
    # The folders, in a project or a home, that READMEs copy into for this host, and what it keeps in each.
    folders: dict[str, Literal["skills", "commands", "agents", "installs", "nothing"]] = {}
    # Those in which a folder with a manifest is loaded as a plugin.
    plugin_folders: list[str] = []
    # Matches the names of the marketplaces that users have without adding them, or that the host's makers keep.
    makers_marketplaces: str = "(?!)"
    # For an installer: where it searches beside `search.folders`, and the file that lists what it has installed.
    also_searches: list[str] = []
    lock_file: str = ""
    # Its names for the measured hosts, those for all others, and the folder into which it installs for each host.
    agents: dict[str, str] = {}
    other_agents: list[str] = []
    folder_of: dict[str, str] = {}


class Prompts(_Section, kw_only=True):
    """The root prompts of which the host reads only so much, and the settings that change that."""

    names: list[str]
    settings: str
    limit_key: str
    names_key: str


class EntryFile(_Section, kw_only=True):
    # Matches from the first character, and holds the frontmatter in the group `yaml`.
    fences: str
    # `cp1252` stands for any bytes that are not UTF-8.
    encodings: list[str] = field(default_factory=lambda: ["utf-8", "cp1252"])
    byte_order_mark: bool = True
    linked: bool = True
    max_bytes: int | None = None


class Rewrite(_Section, kw_only=True):
    """Replaces each match with `write` or, without that, makes text of its group `value`."""

    find: str
    write: str | None = None
    only_if_invalid: bool = False
    # As a block, the value takes in the indented lines that follow it.
    as_block: bool = False


class Dialect(_Section, kw_only=True):
    """How the host's YAML parser differs from libyaml."""

    # The characters that it refuses, if those are not libyaml's.
    refuses: str | None = None
    # YAML 1.1 also ends a line at U+0085, U+2028 and U+2029.
    breaks: Literal["1.1", "1.2"] = "1.2"
    # Whether quotes and brackets must go on indented, and a comment must follow a space.
    strict: bool = False
    unknown_tags: bool = True
    merges: bool = False
    dates: bool = False
    # What else it takes for a number.
    numbers: str = "(?!)"
    repeated_keys: bool = False
    # Top-level keys that may not be repeated even so.
    single_keys: list[str] = []
    # Applied before parsing, to stand for what the parser takes and libyaml does not.
    tolerates: list[Rewrite] = []
    # Applied for a second try if parsing fails, unless the file, as it was saved, has a match for `no_repair_if`.
    repairs: list[Rewrite] = []
    no_repair_if: str = "(?!)"
    # Keys for which a list or a mapping is also a reason to try the repairs.
    text_keys: list[str] = []
    # Where YAML does not give all of these keys as text, each is the group `value` of its pattern's last match.
    by_lines: dict[str, str] = {}


class Demand(_Section, kw_only=True):
    """What a key must be, or the skill is dropped."""

    types: list[Kind] = field(default_factory=lambda: ["text"])
    items: Kind | None = None
    pattern: str | None = None
    max_chars: int | None = None
    unit: Literal["code point", "utf-16"] = "code point"
    # Whether the folder's name is held to the same, where the key is absent.
    or_folder: bool = False


class Description(Demand, kw_only=True):
    # The types that leave the skill `without_description`.
    ignores: list[Kind] = []
    appends: str | None = None
    cut_at: int | None = None


class Hiding(_Section, kw_only=True):
    """A setting, in the frontmatter or in `file`, by which an author keeps a skill from the model."""

    key: str
    value: str
    types: list[Kind] = []
    file: str | None = None
    until: str = ""


class Host(_Section, kw_only=True):
    id: str
    title: str
    package: str
    version: str
    installer: bool = False
    # Characters of names and descriptions that the model is shown, or None where no limit was found.
    listing_budget: int | None = None
    without_frontmatter: Loss = "dropped"
    without_description: Loss = "dropped"
    listing: Listing = field(default_factory=Listing)
    search: Search
    install: Install = field(default_factory=Install)
    prompts: Prompts | None = None
    machine: Machine | None = None
    locks: list[Lock] = []
    file: EntryFile
    yaml: Dialect = field(default_factory=Dialect)
    description: Description = field(default_factory=Description)
    keys: dict[str, Demand] = {}
    hidden: list[Hiding] = []
    # The same host, reading a plugin of its own. The file gives only what differs.
    in_plugin: "Host | None" = None

    def search_under(self, manifest: str) -> Search | None:
        """How it searches a plugin that has this manifest, if that makes a difference."""
        plugins = self.machine.plugins if self.machine else None
        differences = plugins.search_under.get(basename(manifest)) if plugins else None
        return replace((self.in_plugin or self).search, **differences) if differences else None


@cache
def load_hosts() -> dict[str, Host]:
    """Every host, by id."""
    return {id: _host(id, table) for id, table in load_each("hosts").items()}


def chosen_hosts(given: list[str] | None, configured: list[str] | None, config_file: str | None) -> list[str]:
    """Those of `--hosts`, else those of the configuration. A wrong id in either is refused."""
    hosts = load_hosts()
    for where, ids in (("--hosts", given), (f"{config_file}: hosts", configured)):
        for id in ids or ():
            if id not in hosts:
                raise InputError(f"{where}: no host {id!r}{suggest(id, hosts) or '; use ' + ', '.join(hosts)}")
    return list(dict.fromkeys(given or configured or ()))


def _host(id: str, table: dict[str, Any]) -> Host:
    # `plugins` is the collector's.
    usual: dict[str, Any] = {key: table[key] for key in table if key not in ("in_plugin", "plugins")} | {"id": id}
    differences = {
        key: usual.get(key, {}) | value if isinstance(value, dict) else value
        for key, value in table.get("in_plugin", {}).items()
    }
    return convert(usual | {"in_plugin": usual | differences if differences else None}, Host, f"rules/hosts/{id}.toml")


def files_of_others(chosen: list[str]) -> tuple[str, ...]:
    """How the paths end of the manifests and marketplaces that none of the chosen hosts reads."""
    known, hosts = load_knowledge("knowledge/plugins"), load_each("hosts")
    if not chosen or any(hosts[id].get("installer") for id in chosen):
        return ()
    read = {place for id in chosen for place in hosts[id].get("plugins", {}).get("also_reads", ())}
    others = {id for id, place in known["manifests"].items() if id not in chosen and place not in read}
    places = [*map(known["manifests"].get, others), *(at for at, id in known["marketplaces"].items() if id in others)]
    return tuple(f"/{place}" for place in places)
