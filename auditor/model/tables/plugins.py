"""Plugins and their parts."""

from typing import Literal

from auditor.model.tables.declaration import Listed, Row, table
from auditor.model.tables.files import InFile
from auditor.model.tables.skills import FrontmatterState

Lies = Literal["elsewhere", "case", "flat", "in_skill", "unlisted", "unloaded"]
Form = Literal["name", "agent", "skill", "tool"]


@table(
    "plugins", subject="root", of="repository", reader="plugins.plugins:read_plugins", coverage="plugins", always=True
)
class Plugin(Row, kw_only=True):
    """One row per plugin, anchored at its manifest or else at the marketplace that lists it."""

    root: str
    """The plugin's folder, which an install copies whole."""
    name: str = ""
    """The name in its manifest or marketplace entry."""
    version: str = ""
    """The version that it declares there, or empty."""
    hosts: list[str] = []
    """The hosts whose manifest it has, or whose marketplace lists it."""
    portable: str = ""
    """Its manifest of the Agent Plugins format, or empty."""


@table("plugin_offers", subject="root", of="repository", reader="plugins.layout:read_offers", coverage="plugins")
class PluginOffer(Listed, kw_only=True):
    """One row per plugin and host, anchored at its `marketplace` or else at its manifest."""

    host: str
    """A host whose manifest it has, or whose marketplace lists it."""
    portable: str = ""
    """Its manifest of the Agent Plugins format, or empty."""
    root: str
    """The plugin's folder."""
    manifest: str = ""
    """The manifest that the host reads there, or empty."""
    marketplace: str = ""
    """The host's marketplace that lists it, or lists a plugin beside it; or empty."""
    listed: bool = False
    """Whether that marketplace has an entry for its folder or its name."""
    sourced: bool = False
    """Whether that entry installs this folder, rather than a copy from elsewhere."""
    in_another_marketplace: bool = False
    """Whether the marketplace of another host lists it."""
    parts: list[str] = []
    """The kinds of part that it declares or holds in the usual place, such as `skills` or `hooks`."""
    readable: bool = True
    """Whether the host can read its manifest, or needs none."""
    sample: bool = False
    """Whether its folder is named like something to copy, such as `template`."""
    stray_skill: str = ""
    """For a plugin without parts, a skill that lies elsewhere in it."""
    is_package: bool = False
    """Whether it is used in another way: it has a package.json or the like, or its README runs a script by its path."""
    bare: bool = False
    """For a plugin without parts, whether it holds nothing but hidden files, a README and the like."""


@table("plugin_places", of="repository", reader="plugins.places:read_places", coverage="plugin_files")
class PluginPlace(Row, kw_only=True):
    """One row per manifest, marketplace, part of a plugin or skill that lies where its host does not look by itself."""

    part: str
    """`manifest`, `marketplace`, or the manifest's key for such a part."""
    wanted: str
    """Where the host looks for it, from the root; for `unlisted`, the manifest that leaves it out."""
    used: bool
    """Whether a manifest or its skill names it, or another host reads it there."""
    replaced: bool = False
    """Whether the host gets the same from another place."""
    lies: Lies = "elsewhere"
    """In other letter `case`; `flat` among the folders of skills; `in_skill`; `unlisted` by a manifest's key;
    or, for a file of hooks, `unloaded`."""
    described: bool = False
    """For a page that is not `used`, whether its frontmatter has a description."""


@table("agents_and_commands", of="repository", reader="plugins.parts:read_agents_and_commands", coverage="plugin_files")
class AgentOrCommand(Row, kw_only=True):
    """One row per agent or command of a plugin, or in a top-level folder that is named for them."""

    kind: Literal["agent", "command"]
    """Which it is."""
    plugin: str
    """The plugin's folder; empty for the project's own."""
    name: str
    """What it is called: by its path or, for an agent, by its frontmatter."""
    nested: bool = False
    """Whether it lies in a subfolder."""
    loose: bool = False
    """Whether Claude Code does not load it from where it lies, as from `.github/agents` or an `agents` in no plugin."""
    note: bool = False
    """Whether it is there to be read: named like README.md, or a page that the plugin's own SKILL.md names."""
    frontmatter: FrontmatterState = "absent"
    """As in `skills`."""
    detail: str = ""
    """The key or the parser's message, where the frontmatter cannot be read."""
    faulty_keys: list[str] = []
    """The keys whose values are not valid YAML."""
    mends_by_quoting: bool = False
    """Whether those values are single lines that only lack quotes, which Claude Code adds by itself."""
    described: bool = False
    """Whether it has a description."""
    named: bool = False
    """Whether its frontmatter has a name."""
    namesake: str = ""
    """An earlier file of the same plugin, kind and name."""
    misspelt_key: str = ""
    """The first key that nearly spells a known one, and asks for more than that one's default."""
    meant_key: str = ""
    """That known key."""
    misspelt_line: int | None = None
    """The line of the misspelt key."""


@table("link_texts", of="repository", reader="plugins.parts:read_link_texts", coverage="plugins")
class LinkText(Row, kw_only=True):
    """One row per plain file, in the place of a plugin's part, that holds nothing but a path."""

    points_to: str
    """That path."""
    exists: bool
    """Whether it leads anywhere from the file's folder."""


@table("called_names", subject="written", also=["plugin"], reader="plugins.names:read_called_names", coverage="plugins")
class CalledName(InFile, kw_only=True):
    """One row per `plugin:name` of this repository's plugins in a page, per `/name` with their prefix, and per call."""

    written: str
    """The name as the author wrote it."""
    plugin: str = ""
    """The plugin's name."""
    name: str = ""
    """The name of the skill, agent or command."""
    exists: bool = True
    """Whether the plugin has something of that name."""
    called: bool = False
    """Whether it follows a slash or is next to a word such as `skill`; for a `tool`, whether a host reads it there."""
    in_a_list: bool = False
    """Whether it starts an item of a list or a cell of a table, as in an index of names."""
    meant: str = ""
    """The name that was probably meant."""
    set_aside: str = ""
    """For a name that does not exist: `made_up_name`, or `sample` in a comment or a block of data; else empty."""
    form: Form = "name"
    """`agent` and `tool` are a plugin's without its prefix, and `skill` is as in `Skill(name)`."""
    elsewhere: bool = False
    """Whether it is a whole code span, and just one other plugin has that name."""
    for_users: bool = False
    """For a `skill`, whether it has `disable-model-invocation`."""
    removed: str = ""
    """The page of that name which the change under review takes out of the plugin, or empty."""


@table("argument_slots", also=["plugin"], reader="plugins.slots:read_argument_slots")
class ArgumentSlot(InFile, kw_only=True):
    """One row per `$0` or `$1` in a shell block of a SKILL.md."""

    written: str
    """Which it is."""
    setting: str = ""
    """What has a use of its own for it: a `function`, a `script`, `awk`, or an `awk_action` in braces; else empty."""
    takes_arguments: bool = False
    """Whether the page has an `argument-hint` or `$ARGUMENTS`."""


@table(
    "setting_names",
    subject="written",
    of="repository",
    reader="plugins.setting_names:of_agents_and_commands",
    of_skills="plugins.setting_names:of_skill",
    coverage="everything",
)
class SettingName(Row, kw_only=True):
    """One row per model or tool in the frontmatter of a skill, agent or command that Claude Code may load."""

    key: str
    """The key that names it, such as `model` or `allowed-tools`."""
    written: str
    """The name as the author wrote it, without a tool's pattern."""
    meant: str = ""
    """The name that Claude Code knows, and that this one misses by letter case or one slip; else empty."""
    for_one_host: bool = False
    """Whether the page lies in Claude Code's own folder, or in a plugin for no other host."""
