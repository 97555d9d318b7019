"""What a skill loads besides Python modules and pages, and the names that its files must be saved under."""

from typing import Literal

from auditor.model.tables.declaration import Row, table
from auditor.model.tables.files import InFile


@table("script_loads", subject="written", also=["plugin"], reader="scripts.loads:read_script_loads")
class ScriptLoad(InFile, kw_only=True):
    """One row per file that a JavaScript, TypeScript or shell script loads by a relative path, unless all ship."""

    written: str
    """The path as the script gives it."""
    form: Literal["import", "type", "call", "source", "run", "name"]
    """`type` imports only types; `call` is `require()` or `import()`; `source` and `run` are the shell's.
    `name` is any other use of a removed file, by a reached script or hook in any language."""
    target: str
    """The file that it means, from the root."""
    exists: bool
    """Whether that is there, with any extension that a loader would try."""
    installed: bool = False
    """Whether an install brings it along."""
    other_skill: str = ""
    """The other skill that it lies in, if any."""
    ignored: bool = False
    """Whether git ignores it, or would if it were there. Not looked up for what is `built`."""
    built: bool = False
    """Whether it is under a folder that a build makes, such as `dist`."""
    guarded: bool = False
    """Whether the script copes without it: in a `try`, or after a test for the file."""
    used: bool = False
    """Whether the script runs here, going by its folder, such as `scripts`, a command, or such a script's import."""
    meant: str = ""
    """For a missing target, the way to write the file that was probably meant."""
    removed: bool = False
    """Whether the target was there in the revision that is compared with."""


@table("data_files", reader="documents.data_files:read_data_files")
class DataFile(InFile, kw_only=True):
    """One row per JSON, YAML or TOML file of a skill that one of its pages or scripts names, or that a host reads."""

    format: Literal["JSON", "YAML", "TOML"]
    """By its extension."""
    parses: bool
    """Whether it does. `line` is where parsing stopped."""
    error: str = ""
    """What the parser said."""
    loaded_by: Literal["script", "page", "host"]
    """What names it."""
    named_in: str = ""
    """That script or page."""
    has_blanks: bool = False
    """Whether one that does not parse has places to fill in first, such as `{{name}}`."""


@table(
    "file_names", subject="name", of="repository", reader="documents.file_names:read_file_names", coverage="everything"
)
class FileName(Row, kw_only=True):
    """One row per name of a file or folder that some system cannot save. A folder's row is on its first file."""

    name: str
    """The path that ends in that name."""
    trait: Literal["character", "ending", "device", "twin"]
    """A character or an ending that Windows refuses, the name of a device, or another's name in other letter case."""
    detail: str
    """That character, ending, device or other name."""
    in_use: bool = True
    """Whether it lies in a skill, or in a plugin below the root."""
