"""Root prompts."""

from auditor.model.tables.declaration import Row, table


@table(
    "prompts",
    of="repository",
    reader="documents.prompts:read_prompts",
    coverage="prompts",
    always=True,
)
class Prompt(Row, kw_only=True):
    """One row per root prompt. Prompts that link to one file are one prompt."""

    lines: int
    """Its lines."""
    bytes: int
    """Its size in UTF-8, with LF line ends and no byte order mark."""
    aliases: list[str] = []
    """The symbolic links by which it is also reached."""
    headings: list[str] = []
    """Its headings, each with its `#` marks."""
    plain: bool = True
    """Whether dropping every CR from the file leaves just those bytes."""
    encoding: str = "utf-8"
    """As in `files`."""


@table("growth", reader="growth:join_growth", joins=("prompts",))
class Growth(Prompt, kw_only=True):
    """One row per root prompt that the baseline records. The judge joins this table; it is not in facts.json."""

    baseline: str
    """The baseline's path."""
    baseline_lines: int
    """The recorded lines."""
    baseline_bytes: int
    """The recorded size."""
