"""What a repository puts into an agent's context: the JSON of `auditor cost`. Every list has the largest first."""

from msgspec import Struct

from auditor.model.tables.sizes import LoadedAs

COST_VERSION = 1
# A rough figure for English prose.
CHARS_PER_TOKEN = 4


class LoadedFile(Struct):
    path: str
    chars: int
    loaded_as: LoadedAs
    imported_by: str | None


class HostListing(Struct):
    """The listing of all the skills that a host shows, with what the host adds for each and lists of its own."""

    host: str
    skills: int
    chars: int
    budget: int | None
    past_budget: str
    # Of `chars`; and beside them, if the plugins are installed as plugins.
    built_in_chars: int
    prefix_chars: int


class PluginListing(Struct):
    """How much of a budget one plugin or host's folder takes by itself, in the host where that is most."""

    folder: str
    host: str
    percent: int
    name: str
    is_plugin: bool
    # The names and descriptions of its skills, agents and commands.
    always_chars: int
    not_counted: list[str]


class SkillCost(Struct, kw_only=True):
    folder: str
    # None where the file or its frontmatter cannot be read.
    description_chars: int | None
    entry_chars: int | None
    other_chars: int
    other_files: int
    unreferenced: list[str]


class UnreferencedFile(Struct):
    path: str
    chars: int
    role: str


class Place(Struct):
    path: str
    line: int


class RepeatedPassage(Struct):
    lines: int
    chars: int
    opening: str
    places: list[Place]


class Copies(Struct):
    """Skills of one name. `versions` has together the folders whose text is the same."""

    name: str
    versions: list[list[str]]
    # From a skill's folder, the text files that are not the same in all.
    differing: list[str]


class Cost(Struct, kw_only=True):
    schema_version: int = COST_VERSION
    always_chars: int
    always: list[LoadedFile]
    listing_chars: int
    # Names and descriptions: in the hosts' own folders, and of the skills that are neither there nor in a plugin.
    project_chars: int
    loose_chars: int
    not_counted: list[str]
    hosts: list[HostListing]
    plugins: list[PluginListing]
    skills: list[SkillCost]
    unreferenced: list[UnreferencedFile]
    passages: list[RepeatedPassage]
    drifted: list[Copies]
    # The files that could not be read, each with the reason, and whatever else is not in the figures.
    unread: dict[str, str]
    notes: list[str]

    @property
    def contributor_chars(self) -> int:
        """What is always loaded for those who work in the repository."""
        return self.always_chars + self.project_chars

    @property
    def user_chars(self) -> int:
        """What is always loaded for those who install all that the repository offers."""
        return self.loose_chars + sum(plugin.always_chars for plugin in self.plugins if plugin.is_plugin)
