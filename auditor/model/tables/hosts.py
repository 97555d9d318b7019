"""What agent hosts make of skills, plugins and prompts. The judge joins most of these with rules/hosts/."""

from typing import Literal

from auditor.model.tables.declaration import Row, table
from auditor.model.tables.skills import Skill

Cause = Literal[
    "entry_name",
    "place",
    "nesting",
    "link",
    "size",
    "byte_order_mark",
    "frontmatter",
    "dashes",
    "key",
    "name",
    "length",
    "comment",
    "namesake",
    "setting",
]


@table("routed_skills", reader="installs.tables:join_routed_skills", joins=("skills",))
class RoutedSkill(Skill, kw_only=True):
    """One row per skill, with how users get it. It has the fields of `skills`."""

    unrouted: bool = False
    """Whether no route gives it to users, as with a draft beside a plugin."""
    offered_apart: bool = False
    """Whether a route is aimed at the skill or its group, such as a command with its path or a symbolic link."""
    searched_from: str = ""
    """The folder in which a plugin has its host look for the skill: `skills`, or one that it lists. Empty if none."""
    given_by: list[str] = []
    """The names of the plugins that have it."""


@table("loading", subject="key", reader="loading.skills:join_loading", joins=("skills",))
class Loading(RoutedSkill, kw_only=True):
    """One row per cause for which some host does not show a skill as it was written. It has the fields of `skills`."""

    cause: Cause | None
    """`place` is where the host does not look, `dashes` a `---` that ends the frontmatter early, `name` and `length`
    a name or description past what it takes, and `setting` something that the author asked for."""
    key: str = ""
    """The frontmatter key at fault, when the cause is `key`."""
    value_fault: str | None = ""
    """For a rule about the frontmatter's values: the cause, or `key:` and the key. Unknown if they cannot be read."""
    type: str = ""
    """That key's `type`, as in `keys`."""
    chars: int = 0
    """That key's `chars`."""
    resembles: str = ""
    """That key's `resembles`."""
    wanted: str = ""
    """What the host takes for that key, in words."""
    reason: str = ""
    """The cause in words."""
    hosts: list[str] = []
    """The hosts that it affects."""
    outcome: str = ""
    """What they do, in words."""
    meant_for: list[str] = []
    """The hosts that the skill is meant for; all of them where nothing shows which."""
    unstated: bool = False
    """Whether nothing shows which hosts it is meant for."""
    harmed: list[str] = []
    """The hosts that drop the skill or lose its whole description."""
    host_folder: str = ""
    """The host's own folder that it lies in, such as `.gemini/skills`, or empty."""
    serious: bool = True
    """Whether a host that it is meant for is harmed. Where that is `unstated`, only the commonest host counts."""
    harms: Literal["served", "maybe", "other"] = "served"
    """Which hosts are harmed: one that it is meant for, one that it may be meant for, or neither."""


@table("host_listings", reader="loading.listings:join_listings", joins=("skills", "plugins", "introductions"))
class Listing(Row, kw_only=True):
    """One row per plugin or host's folder whose skills are all audited, anchored at the manifest or the folder."""

    root: str
    """The plugin's or the host's folder."""
    part: str = ""
    """The plugin's name, where a marketplace makes several plugins of one folder."""
    name: str
    """The plugin's name, or else the folder."""
    skills: int
    """How many skills it has."""
    meant_for: list[str]
    """The hosts that they are meant for."""
    hosts: list[str]
    """The hosts whose budget for names and descriptions they pass."""
    fullest: str
    """Of the hosts that they are meant for, the one whose budget they fill most; empty if none has a budget."""
    percent: int
    """How much of that budget is filled, with the host's own skills, rounded up."""
    unseen: int
    """The most skills that one of the hosts which they are meant for has no room for."""
    outcome: str
    """How many each host has room for, in words."""

    @property
    def subject(self) -> str:
        return self.part or self.root


@table("link_places", of="repository", reader="inventory.links:read_link_places")
class LinkPlace(Row, kw_only=True):
    """One row per symbolic link that leads to something in the repository, wherever it lies."""

    points_to: str
    """The path that it ends at."""
    plugin: str = ""
    """The folder of the plugin that it lies in, or empty."""
    stands_for: Literal["entry", "skills", "part", "other"] = "other"
    """`entry` is a link to another skill's SKILL.md, `skills` one to a skill or a folder of them, and `part` a working
    file or folder of a skill or plugin."""


@table("lost_links", reader="loading.links:join_lost_links", joins=("link_places", "plugins"))
class LostLink(LinkPlace, kw_only=True):
    """One row per link of `link_places` that some host leaves out or does not follow."""

    lost_by: Literal["install", "search"]
    """Whether its plugin's install leaves it out, or it is passed over in the host's own folder."""
    hosts: list[str]
    """Those hosts."""
    serious: bool
    """Whether what it leads to is meant for one of them."""


@table(
    "prompt_files",
    of="repository",
    reader="documents.prompt_chains:read_prompt_files",
    coverage="prompt_files",
    always=True,
)
class PromptFile(Row, kw_only=True):
    """One row per prompt that is read, after those of the folders above it, by a host that stops at a limit."""

    hosts: list[str]
    """The host."""
    bytes: int
    """Its size in UTF-8, with LF line ends and no byte order mark."""
    above: list[str] = []
    """The prompts that are read before it."""
    bytes_above: int = 0
    """Their size."""
    bytes_in_all: int
    """The two sizes together."""
    settings: str = ""
    """The host's settings file that sets a limit for its folder, or empty."""
    set_limit: int = 0
    """That limit."""
    plain: bool = True
    """Whether dropping every CR from the file leaves just its `bytes`."""
