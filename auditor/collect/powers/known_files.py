"""Finds the files that hosts are known to read in a project, a plugin or a skill."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any

from auditor.collect.plugins.sources import files_under
from auditor.parse.knowledge import load_knowledge
from auditor.parse.names import join, parent, relative
from auditor.system.tree import Tree


def known_files(tree: Tree, folder: str, holder: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each with its entry under `files` in rules/knowledge/powers.toml."""
    for file in load_knowledge("knowledge/powers")["files"][holder]:
        start, wildcard, _ = file["glob"].partition("*")
        top = parent(start + "*") if wildcard else start
        beside = (join(folder, name) for name in tree.folders.get(folder, ()))
        paths = beside if top == "." else files_under(tree, join(folder, top))
        yield from ((path, file) for path in sorted(paths) if fnmatchcase(relative(path, folder), file["glob"]))
