"""The `prompt_tasks` rows."""

from collections import Counter
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import lru_cache

from auditor.collect.inventory.bundle import Bundle
from auditor.collect.rows import Rows
from auditor.model.errors import UnreadableError
from auditor.model.tables.prompt_contents import PromptTask
from auditor.parse.commands import SHELLS
from auditor.parse.markdown import Document
from auditor.parse.mentions import Mention
from auditor.parse.names import ancestors, join, parent
from auditor.parse.samples import Samples
from auditor.parse.tasks import ANY, Runner, calls_in, runner_of
from auditor.parse.text import LineIndex
from auditor.system.tree import Tree


def read_prompt_tasks(bundle: Bundle, rows: Rows) -> None:
    path = bundle.owner.entry
    with rows.reading(path, PromptTask):
        document, found = bundle.document(path), dict[tuple[str, str], PromptTask]()
        lines, samples = LineIndex(document.data), Samples(document)
        for runner, mention in _calls(document):
            earlier = found.get((runner, mention.written))
            if earlier is None or earlier.illustrative:
                row = _row(bundle.tree, path, runner, mention.written)
                row.line = lines.at(mention.start)
                row.illustrative = samples.holds(mention.start)
                found[runner, mention.written] = earlier if earlier and row.illustrative else row
        counts = Counter(runner for runner, _ in found)
        for row in found.values():
            row.tasks_of_runner = counts.pop(row.runner, 0)
            rows.add(row)


def _calls(document: Document) -> Iterator[tuple[str, Mention]]:
    for start, end, kind, language in document.regions:
        if kind == "span" or (kind == "block" and (not language or language in SHELLS)):
            code = document.data[start:end].decode().replace("`", " ")
            for offset, runner, task in calls_in(code):
                # Without a language, a block may as well hold sentences that start with "make" or "just".
                is_sentence = runner in ("make", "just") and len(code[offset:].split("\n")[0].split("#")[0].split()) > 3
                if language or not is_sentence:
                    place = start + len(code[:offset].encode())
                    yield runner, Mention(place, place + len(runner), task)


def _row(tree: Tree, path: str, runner: str, task: str) -> PromptTask:
    files = _task_files(tree, runner_of(runner))
    above = (file for folder in ancestors(path) for file in files if parent(file) == folder)
    row = PromptTask(path=path, runner=runner, task=task, task_file=next(above, ""))
    row.defined = any(
        task in tasks or any(fnmatchcase(task, each) for each in tasks if ANY in each) for tasks in files.values()
    )
    if not row.defined and row.task_file:
        from difflib import get_close_matches

        row.meant = "".join(get_close_matches(task, sorted(files[row.task_file]), n=1, cutoff=0.7))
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
