"""The `unadded_targets` rows: what a file in git needs, and is only on the disk."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.plugins import HOSTS
from auditor.collect.inventory.scope import Scope
from auditor.collect.rows import Rows
from auditor.model.tables import Row
from auditor.model.tables.documents import Reference
from auditor.model.tables.files import Mention, Symlink, UnaddedTarget
from auditor.model.tables.hooks import CommandPath
from auditor.model.tables.loading import ScriptLoad
from auditor.model.tables.prompt_contents import PromptLink
from auditor.model.tables.scripts import Import
from auditor.model.tables.surfaces import Listing
from auditor.parse.names import basename, parent, resolve, to_disk
from auditor.parse.words import code_without_remarks
from auditor.system import git
from auditor.system.tree import Tree


class _Need(NamedTuple):
    path: str
    line: int | None
    # A word by which the file names the target.
    written: str
    target: str
    reached: bool = True


def unadded_targets(inventory: Inventory, scope: Scope, rows: Rows) -> list[UnaddedTarget]:
    """Runs once every owner has been read."""
    tree = inventory.tree
    if tree.revision or not tree.modes or all(path in tree.modes for path in tree.paths()):
        return []
    text_in_git = cache(lambda path: git.ask(tree.root, "cat-file", "blob", f":./{to_disk(path)}") or b"")
    found: dict[tuple[str, str], UnaddedTarget] = {}
    for path, line, written, target, reached in (*_needs_in_rows(tree, rows), *_needs_of_manifests(inventory, scope)):
        if path in tree.modes and tree.is_unadded(target := tree.locate(target).path):
            skill = inventory.skill_of(path)
            row = UnaddedTarget(path=path, line=line, folder=skill and skill.folder, written=written, target=target)
            row.reached, row.committed = reached, written.encode() in text_in_git(path)
            found.setdefault((path, target), row)
    return list(found.values())


def _needs_in_rows(tree: Tree, rows: Rows) -> Iterator[_Need]:
    every_row = [row for table in rows.tables.values() for row in table]
    optional = {(row.path, row.module.lstrip(".")) for row in every_row if isinstance(row, Import) and row.guarded}
    for row in every_row:
        if isinstance(row, Mention) and row.path.endswith(".py"):
            yield from (need for need in _modules(tree, row) if (need.path, need.written) not in optional)
        elif named := _needed_by(row):
            yield _Need(row.path, row.line, *named, getattr(row, "reached", True))


def _needed_by(row: Row) -> tuple[str, str] | None:
    """The path as written and its target, unless the file can do without it."""
    match row:
        case Reference(ships="unadded", illustrative=False, role="working"):
            return row.written, row.target
        case ScriptLoad(exists=True, guarded=False, built=False, role="working") if row.form != "type":
            return basename(row.written), row.target
        case PromptLink(exists=True, outside=False, illustrative=False):
            return row.written, row.target
        case CommandPath(exists=True, optional=False, built=False, runs=True) if row.target:
            return basename(row.target), row.target
        case Listing(about="skill", found="folder" | "file"):
            return row.written, resolve(parent(row.path), row.written)
        case Symlink(leads="inside"):
            return row.points_to, row.path
    return None


def _modules(tree: Tree, script: Mention) -> Iterator[_Need]:
    """The Python files that a script's code names, by an import or as a program."""
    for target in (name for name in script.names if name.endswith(".py") and tree.is_unadded(name)):
        module = basename(target.removesuffix(".py").removesuffix("/__init__"))
        code = code_without_remarks(tree.text_or_nothing(script.path))
        if line := _line_of(module, code):
            yield _Need(script.path, line, module, target)


def _needs_of_manifests(inventory: Inventory, scope: Scope) -> Iterator[_Need]:
    tree = inventory.tree
    for plugin in inventory.plugins.values():
        listed = [path for host in plugin.hosts for key in HOSTS[host]["parts"] for path in plugin.listed(key, host)]
        for path in filter(scope.covers, [*plugin.manifests.values(), *plugin.marketplaces.values()]):
            for target in filter(tree.is_unadded, [plugin.folder, *listed]):
                if line := _line_of(basename(target), tree.text_or_nothing(path)):
                    yield _Need(path, line, basename(target), target)


def _line_of(word: str, text: bytes) -> int | None:
    found = re.search(rb"(?<![\w-])%s(?![\w-])" % re.escape(word.encode()), text)
    return text.count(b"\n", 0, found.start()) + 1 if found else None
