"""The files that hooks and servers run."""

from typing import Literal

from auditor.model.tables.declaration import Row, table
from auditor.model.tables.files import InFile
from auditor.model.tables.manifests import FROM_MANIFESTS

Start = Literal["plugin", "project", "relative", "home", "someones_home", "unset"]


@table("command_paths", subject="written", **FROM_MANIFESTS)
class CommandPath(Row, kw_only=True):
    """One row per path in the command of a hook or server: what it runs, and what starts from a variable or a home."""

    host: str
    """The host that starts it."""
    kind: Literal["hook", "server"]
    """What the command belongs to."""
    in_plugin: bool
    """Whether a plugin brings it, rather than the project's own settings."""
    written: str
    """The word, without its quotes."""
    base: Start
    """What it starts from. `home` is `~` or `$HOME`; `unset` is a plugin's variable that the host does not set."""
    variable: str = ""
    """The variable that it starts from."""
    quoting: Literal["safe", "none", "single", "no_braces"] = "safe"
    """How that variable is written. Without a shell, only `${NAME}` is filled in."""
    runs: bool = False
    """Whether it is the program or script that is run, rather than an argument."""
    target: str = ""
    """The path that it means, from the root; empty where that is on the user's machine."""
    exists: bool | None = True
    """Whether the target is there, in that letter case. True without a target."""
    installed: bool = True
    """Whether the target is within the plugin."""
    ignored: bool = False
    """Whether git ignores the target."""
    optional: bool = False
    """Whether the command first tests for it, or it lies in a folder that an install or a project's build makes."""
    meant: str = ""
    """The file of the plugin or project that was probably meant, from its folder."""
    instead: str = ""
    """The word to write in place of a wrong one, with the quotes that a shell needs."""
    built: bool = False
    """For a target that a clone lacks, whether the command or a hook of its plugin builds or fetches it."""


@table("started_files", **FROM_MANIFESTS)
class StartedFile(Row, kw_only=True):
    """One row per file of the repository that a hook or server runs without naming an interpreter."""

    started_from: str
    """The first file that does so."""
    executable: bool
    """Whether it has the executable bit, on disk or in git."""
    shebang: str = ""
    """The first line, when it starts with `#!`."""
    shebang_cr: bool = False
    """Whether that line ends in CR, in git's copy too if there is one."""
    before_shebang: bool = False
    """Whether its first bytes are not that `#!`, as with a byte order mark."""
    in_files: bool = False
    """Whether `files` or `plugin_files` has a row for it."""
    windows_only: bool = False
    """Whether it is a batch or PowerShell file that is a hook's whole command, and that `sh` cannot read."""


@table("hooks", **FROM_MANIFESTS)
class Hook(Row, kw_only=True):
    """One row per well-formed hook that a plugin, a skill or the project declares to Claude Code."""

    host: str
    """The host that runs it."""
    event: str
    """The event that it is declared under, such as `PreToolUse`."""
    type: str
    """`command`, `prompt`, `agent`, `http` or `mcp_tool`."""
    filter: str = ""
    """Its `if`, as in `Bash(git *)`, or empty."""
    event_types: list[str] = []
    """The types of hook that the host runs on that event; empty if that was not measured."""
    event_takes_filter: bool = True
    """False if the event is about no tool, so that no `if` holds."""

    @property
    def subject(self) -> str:
        return f"{self.event} {self.type}"


@table("hook_answers", subject="key", **FROM_MANIFESTS)
class HookAnswer(Row, kw_only=True):
    """One row per JSON answer that is spelt out in a hook's command, or in a script that the command runs."""

    host: str
    """The host that reads the answer."""
    key: str
    """`hookSpecificOutput`; or, in a script without that word, a key that belongs inside it."""
    named: str = ""
    """The text that it gives as `hookEventName`, or empty."""
    computed: bool = False
    """Whether its `hookEventName` is worked out as the script runs."""
    events: list[str]
    """The events on which the script is run."""
    events_take_answer: bool = True
    """Whether one of those takes a `hookSpecificOutput` at all."""
    beside_right_one: bool = False
    """Whether some answer of the script names one of those events, or computes the name."""


@table("module_requires", also=["plugin"], reader="plugins.requires:read_requires")
class ModuleRequire(InFile, kw_only=True):
    """One row per ES module that a page, hook or server gives to Node and that calls `require`, at its first call."""

    written: str
    """What it requires."""
    module_by: str
    """What makes it an ES module: a package.json, or `its ending`."""
    started_from: str
    """The first file that runs it."""
