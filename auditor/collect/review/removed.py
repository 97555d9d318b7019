"""The `removed_files` rows: what became of each file that a change took away."""

import re

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.owners import ENTRY
from auditor.collect.inventory.scope import Scope
from auditor.collect.inventory.shipping import is_shelved
from auditor.collect.plugins.parts import is_note
from auditor.collect.rows import Rows
from auditor.model.tables.review import RemovedFile
from auditor.parse.file_kinds import FOLDERS, role_of
from auditor.parse.names import ancestors, basename, extension, join, parent, relative


def read_removed_files(inventory: Inventory, scope: Scope, rows: Rows) -> None:
    removed = inventory.tree.removed
    for path in sorted(removed):
        row = RemovedFile(path=path)
        if basename(path) == ENTRY or (extension(path) in ("md", "json") and not _was_in_a_skill(inventory, path)):
            row.moved_to = removed[path]
        if row.moved_to:
            is_only_a_note = extension(path) == "md" and basename(path) != ENTRY and is_note(path)
            row.shelved = is_only_a_note or is_shelved(row.moved_to, path)
            row.announced = _is_announced(inventory, row.moved_to)
        if basename(path) == ENTRY:
            row.left_behind = _left_behind(inventory, parent(path))
        rows.add(row)


def _is_announced(inventory: Inventory, path: str) -> bool:
    top, slash, _ = path.partition("/")
    # Not as a step of a path in a hidden folder, as `skills/` is in `.claude/skills/`.
    text = re.sub(rb"(?<![\w.])\.[\w-]\S*", b"", inventory.readme)
    return not top.startswith(".") and bool(re.search(rf"(?<![\w-]){re.escape(top + slash)}".encode(), text))


def _was_in_a_skill(inventory: Inventory, path: str) -> bool:
    """A skill that is a whole plugin or repository holds other parts too."""
    folders = (folder for folder in ancestors(path) if folder != "." and folder not in inventory.plugins)
    return any(folder in inventory.skills or join(folder, ENTRY) in inventory.tree.removed for folder in folders)


def _left_behind(inventory: Inventory, folder: str) -> list[str]:
    """A folder that has become a group of skills, or part of another skill, is in use."""
    paths = sorted(inventory.tree.paths(folder)) if folder in inventory.tree.folders else []
    around = inventory.skill_of(folder)
    if (around and around.folder != ".") or any(basename(path).upper() == ENTRY.upper() for path in paths):
        return []
    inner = [relative(path, folder) for path in paths]
    if folder in (".", *inventory.plugins):  # it holds more than the skill
        inner = [path for path in inner if path.partition("/")[0] in FOLDERS["bundle"]]
    return [join(folder, path) for path in inner if role_of(path) not in ("about", "test", "fixture")]
