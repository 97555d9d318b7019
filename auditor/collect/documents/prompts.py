"""The `prompts` rows."""

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.scope import Scope
from auditor.collect.rows import Rows
from auditor.model.errors import UnreadableError
from auditor.model.facts import Note
from auditor.model.tables.prompts import Prompt
from auditor.parse.markdown import Document
from auditor.parse.text import count_lines
from auditor.system.tree import Kind, Tree


def read_prompts(inventory: Inventory, scope: Scope, rows: Rows) -> None:
    tree = inventory.tree
    prompts: dict[str, Prompt] = {}
    for pattern, paths in inventory.root_prompts.items():
        if not paths:
            rows.notes.append(Note(Prompt.table, f"root_prompts: nothing matches {pattern}"))
    for path in dict.fromkeys(path for paths in inventory.root_prompts.values() for path in paths):
        with rows.reading(path, Prompt):
            place = tree.locate(path)
            if place.kind in (Kind.MISSING, Kind.DANGLING, Kind.FOLDER) or tree.is_passed_over(path):
                continue
            if place.kind is not Kind.FILE:
                raise UnreadableError("leads to no file of the repository")
            if place.path not in prompts:
                prompts[place.path] = _prompt(tree, place.path)
            if place.path != path:
                prompts[place.path].aliases.append(path)
    rows.add(*prompts.values())


def _prompt(tree: Tree, path: str) -> Prompt:
    raw, _, text, encoding = tree.content(path, keep=True)
    headings = [f"{'#' * level} {title}" for level, title in Document(text).titles()]
    plain = raw.replace(b"\r", b"") == text
    return Prompt(
        path=path, lines=count_lines(text), bytes=len(text), headings=headings, plain=plain, encoding=encoding
    )
