"""The `prompt_tasks` rows."""

from collections import Counter
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import lru_cache

from auditor.collect.page import Page, each_file
from auditor.model.errors import UnreadableError, closest
from auditor.model.tables.prompt_contents import PromptTask
from auditor.parse.commands import SHELLS
from auditor.parse.markdown import Document
from auditor.parse.names import ancestors, join, parent
from auditor.parse.tasks import ANY, Call, Runner, calls_in, runner_of
from auditor.system.tree import Tree


@each_file(PromptTask)
def read_prompt_tasks(page: Page) -> Iterator[PromptTask]:
    """Each at its first call that is in no sample, if it has one."""
    starts: dict[tuple[str, str], list[int]] = {}
    for start, runner, task in _calls(page.document):
        starts.setdefault((runner, task), []).append(start)
    counts = Counter(runner for runner, _ in starts)
    for (runner, task), places in starts.items():
        start, row = min(places, key=page.samples.holds), _row(page.bundle.tree, page.path, runner, task)
        row.line, row.illustrative = page.lines.at(start), page.samples.holds(start)
        row.tasks_of_runner = counts.pop(runner, 0)
        yield row


def _calls(document: Document) -> Iterator[Call]:
    for start, end, kind, language in document.regions:
        if kind == "span" or (kind == "block" and (not language or language in SHELLS)):
            code = document.data[start:end].decode().replace("`", " ")
            for offset, runner, task in calls_in(code):
                # Without a language, a block may as well hold sentences that start with "make" or "just".
                is_sentence = runner in ("make", "just") and len(code[offset:].split("\n")[0].split("#")[0].split()) > 3
                if language or not is_sentence:
                    yield Call(start + len(code[:offset].encode()), runner, task)


def _row(tree: Tree, path: str, runner: str, task: str) -> PromptTask:
    files = _task_files(tree, runner_of(runner))
    above = (file for folder in ancestors(path) for file in files if parent(file) == folder)
    row = PromptTask(path=path, runner=runner, task=task, task_file=next(above, ""))
    row.defined = any(
        task in tasks or any(fnmatchcase(task, each) for each in tasks if ANY in each) for tasks in files.values()
    )
    if not row.defined and row.task_file:
        row.meant = closest(task, files[row.task_file], 0.7)
    return row


@lru_cache(maxsize=4)
def _task_files(tree: Tree, runner: Runner) -> dict[str, set[str]]:
    """Wherever they lie, for the words around a command may send the reader to any folder."""
    files = {}
    for path in sorted(join(f, name) for f, names in tree.folders.items() for name in runner.files if name in names):
        try:
            files[path] = runner.tasks_of(tree.text_at(path).decode())
        except UnreadableError:
            files[path] = {ANY}
    return files
