"""Python scripts and what they import."""

from typing import Literal

from auditor.model.tables.declaration import Never, table
from auditor.model.tables.files import InFile, Reachable, Role

Origin = Literal["own", "absent", "ignored", "other_skill", "repository", "package"]


@table("scripts", also=["plugin"], reader="scripts.imports:read_scripts")
class Script(Reachable, kw_only=True):
    """One row per Python file of an audited skill. `line` is where parsing stopped."""

    role: Role = "working"
    """As in `files`."""
    parses: bool
    """Whether any current Python's grammar accepts it."""
    stopped_at: Literal["", "decoding", "parsing", "compiling"] = ""
    """The step at which Python refuses it. `return` outside a function is found only by compiling."""
    text: str = ""
    """The line at which it stopped."""
    has_blanks: bool = False
    """Whether one that does not parse has places to fill in first, such as `{{NAME}}`, in that line."""
    unimported: str = ""
    """The first common module of the standard library that it uses, as in `os.path`, and never imports."""
    unimported_line: int | None = None
    """The line of that use."""


@table(
    "imports",
    subject="module",
    also=["plugin"],
    reader="scripts.imports:read_scripts",
    never=Never("module in standard_modules", "imports has no row for the standard library; use the table modules"),
)
class Import(Reachable, kw_only=True):
    """One row per script and module that it imports, the standard library apart."""

    module: str
    """The top-level name; `package.module` if only that is another skill's; a relative import with its dots."""
    origin: Origin
    """Who has it. `absent` is a relative import of nothing, `ignored` is by git, `package` is not in the repository."""
    provider: str = ""
    """The file that has it elsewhere in the repository, or the distribution to install."""
    role: Role = "working"
    """The script's role, as in `files`."""
    guarded: bool = False
    """Whether the script copes without it: `try`, `suppress`, or a test of platform, version or availability."""
    mentioned: bool | None = False
    """Whether the skill declares or mentions it. Not looked up for the skill's own modules."""
    first: bool = False
    """Whether this is the skill's first unguarded import of the distribution in a working script."""
    reachable: bool = False
    """For a module of another skill or of the repository: whether it is installed too, and `sys.path` is extended."""
    lacks: str = ""
    """For a package of the skill's own, the first module that is imported from it and is not there."""
    lacks_line: int | None = None
    """The line of that import."""
    sought: bool = False
    """For a module of another skill: whether the script looks for it where that skill is installed."""
    extends_path: bool = False
    """For a module of another skill or of the repository: whether the script adds to `sys.path`."""
    used: bool = True
    """For a package that is not mentioned: false if the script is two folders down, and nothing runs or imports it."""
    plugin: str = ""
    """For a script that a plugin has outside its skills, the plugin's folder."""
    removed: str = ""
    """The module's file in the script's folder or one above it, if the change under review removed that."""


@table("modules", subject="module", reader="scripts.imports:read_modules")
class Module(InFile, kw_only=True):
    """One row per import in a skill's Python, the standard library included."""

    module: str
    """The name as written, such as `os.path` or `.tools`."""
    package: str
    """Its first part, such as `os`; empty for a relative import."""
    names: list[str] = []
    """What `from` takes out of it."""
    standard: bool = False
    """Whether it is in the standard library."""
    guarded: bool = False
    """Whether the script copes without it, as in `imports`."""
