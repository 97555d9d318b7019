"""Whether git would ignore a path that need not exist."""

from contextlib import suppress
from functools import lru_cache

from auditor.model.errors import UnreadableError
from auditor.parse.names import ancestors, join, relative
from auditor.parse.patterns import Patterns
from auditor.parse.text import normalise
from auditor.system.tree import Kind, Tree


def would_be_ignored(tree: Tree, path: str) -> bool:
    if tree.locate(path).exists:
        return tree.is_ignored(path)
    above = [(_patterns(tree, folder), relative(path, folder)) for folder in ancestors(path) if folder in tree.folders]
    return any(patterns.covers(inner) or patterns.verdict(inner, folder=True) for patterns, inner in above)


def _patterns(tree: Tree, folder: str) -> Patterns:
    with suppress(UnreadableError):
        if tree.folders[folder].get(".gitignore") is Kind.FILE:
            return _compiled(tree.read(join(folder, ".gitignore"), keep=True)[0])
    return Patterns([])


@lru_cache(maxsize=64)
def _compiled(saved: bytes) -> Patterns:
    return Patterns(normalise(saved)[0].decode().split("\n"))
