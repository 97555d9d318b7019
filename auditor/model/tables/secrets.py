"""Secrets in the files that users get."""

from auditor.model.tables.declaration import Row, table
from auditor.model.tables.files import Role


@table(
    "tokens",
    subject="shown",
    of="repository",
    reader="powers.tokens:read_tokens",
    of_skills="powers.tokens:read_owner_tokens",
    coverage="everything",
)
class Token(Row, kw_only=True):
    """One row per token of a well-known shape in a skill, a plugin, a root prompt or a project's settings."""

    role: Role = "working"
    """The file's role, as in `files`."""
    name: str
    """What it is, such as `a GitHub token`."""
    shown: str
    """Its start, with `…` for the secret part."""
    public: bool = False
    """Whether tokens of its shape, or in its place, are also handed out on purpose."""
    placeholder: bool = False
    """Whether it is cut short, or has words, repeats or sequences where a real one is random."""
