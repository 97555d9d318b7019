"""Whether git would ignore a path that need not exist."""

from functools import lru_cache

from auditor.parse.names import ancestors, join, relative
from auditor.parse.patterns import Patterns
from auditor.system.tree import Kind, Tree


def would_be_ignored(tree: Tree, path: str) -> bool:
    if tree.locate(path).exists:
        return tree.is_ignored(path)
    above = [(_patterns(tree, folder), relative(path, folder)) for folder in ancestors(path) if folder in tree.folders]
    return any(patterns.covers(inner) or patterns.verdict(inner, folder=True) for patterns, inner in above)


def _patterns(tree: Tree, folder: str) -> Patterns:
    has_file = tree.folders[folder].get(".gitignore") is Kind.FILE
    return _compiled(tree.text_or_nothing(join(folder, ".gitignore")) if has_file else b"")


@lru_cache(maxsize=64)
def _compiled(text: bytes) -> Patterns:
    return Patterns(text.decode().split("\n") if text else [])
