"""What root prompts point to: files and tasks."""

from typing import Literal

from auditor.model.tables.declaration import Row, table


@table(
    "prompt_links",
    subject="written",
    of="prompt",
    reader="documents.prompt_links:read_prompt_links",
    coverage="prompts",
)
class PromptLink(Row, kw_only=True):
    """One row per link, `@path` import and script that is run in a root prompt. Imports are followed further."""

    form: Literal["link", "import", "path"]
    """`link` covers images and HTML `href` and `src`. `path` is a script that is run, or a file that was removed."""
    written: str
    """The path as the author wrote it, without the `@`."""
    target: str
    """The path that it means, from the root."""
    exists: bool
    """Whether that is there, in that letter case."""
    outside: bool = False
    """Whether it is above the root, or in somebody's home folder."""
    ignored: bool = False
    """Whether git ignores it, or would if it were there: each person has their own, or a build makes it."""
    alone: bool = False
    """Whether an import has its line to itself."""
    illustrative: bool = False
    """Whether it is in a sample, or has a made-up name."""
    meant: str = ""
    """For a missing target, the way to write the file that was probably meant."""
    folder_exists: bool = False
    """Whether the target's folder is there."""
    sends: bool = False
    """For a missing target, whether the words before it send the reader there."""
    removed: bool = False
    """Whether the target was there in the revision that is compared with."""


@table("prompt_tasks", of="prompt", reader="documents.prompt_tasks:read_prompt_tasks", coverage="prompts")
class PromptTask(Row, kw_only=True):
    """One row per root prompt and task that it gives to a task runner, in a code span or a shell block."""

    runner: str
    """Such as `npm run`, `make` or `just`."""
    task: str
    """The task's name."""
    task_file: str = ""
    """The runner's file nearest to the prompt, such as package.json, at or above it; otherwise empty."""
    defined: bool = False
    """Whether any such file of the repository defines it, or may: one that cannot be followed counts."""
    tasks_of_runner: int = 0
    """On a runner's first row, how many tasks the prompt gives to it; 0 on the others."""
    illustrative: bool = False
    """Whether it is in a sample."""
    meant: str = ""
    """For a task that is not defined, the closest that is."""

    @property
    def subject(self) -> str:
        return f"{self.runner} {self.task}"
