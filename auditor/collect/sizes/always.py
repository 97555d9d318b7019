"""The `always_loaded` rows: root prompts, rules files without `paths`, and all that those import."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from yaml.nodes import ScalarNode, SequenceNode

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.scope import Scope
from auditor.collect.rows import Rows
from auditor.collect.sizes.skills import char_counts
from auditor.model.tables.sizes import AlwaysLoaded, LoadedAs
from auditor.parse.frontmatter import read_frontmatter
from auditor.parse.knowledge import load_knowledge
from auditor.parse.markdown import Document
from auditor.parse.names import join, parent, resolve
from auditor.parse.prompt_imports import imports_of
from auditor.system.tree import Kind, Tree

_ALWAYS = load_knowledge("knowledge/context")["always"]


class _Way(NamedTuple):
    path: str
    loaded_as: LoadedAs
    reached_from: str
    imported_by: str = ""


def read_always_loaded(inventory: Inventory, scope: Scope, rows: Rows) -> None:
    tree = inventory.tree
    prompts = [path for paths in inventory.root_prompts.values() for path in paths]
    rules = [path for folder in _ALWAYS["rules_folders"] for path in files_under(tree, folder) if path.endswith(".md")]
    starts = [_Way(path, "root prompt", path) for path in (*prompts, *_ALWAYS["prompts"])]
    starts += (_Way(path, "rules file", path) for path in rules)
    loaded: dict[str, AlwaysLoaded] = {}
    _follow(deque(starts), tree, loaded, rows)
    rows.add(*loaded.values())


def _follow(pending: deque[_Way], tree: Tree, loaded: dict[str, AlwaysLoaded], rows: Rows) -> None:
    while pending:
        written, loaded_as, start, importer = pending.popleft()
        # What is excluded from the audit still costs when a prompt imports it.
        is_left_out = tree.is_ignored(written) if importer else tree.is_passed_over(written)
        kind, path = tree.locate(written)
        if kind is not Kind.FILE or is_left_out or path in loaded:
            continue
        with rows.reading(path, AlwaysLoaded):
            content = tree.content(path, keep=True)
            if not content.is_binary and not (loaded_as == "rules file" and _waits_for_paths(content.text)):
                loaded[path] = AlwaysLoaded(
                    path=path, loaded_as=loaded_as, imported_by=importer, reached_from=start, **char_counts(content)
                )
                pending += _imports(path, content.text, start)


def files_under(tree: Tree, path: str, seen: frozenset[str] = frozenset()) -> Iterator[str]:
    """The audited files at or below a path, in order, by the names that lead to them through any links."""
    kind, real = tree.locate(path)
    if kind is Kind.FILE:
        yield path
    elif kind is Kind.FOLDER and real not in seen:
        for name in sorted(tree.entries(real) or ()):
            if join(real, name) not in tree.passed_over:
                yield from files_under(tree, join(path, name), seen | {real})


def _waits_for_paths(text: bytes) -> bool:
    mapping = read_frontmatter(text).node
    if mapping is None:  # a host repairs a bare `paths: **/*.py`, which is not YAML
        return text.startswith(b"---") and b"\npaths:" in text.partition(b"\n---")[0]
    for key, value in mapping.value:
        if key.value == "paths":
            globs = value.value if isinstance(value, SequenceNode) else [value]
            return any(isinstance(glob, ScalarNode) and glob.value not in ("", "**") for glob in globs)
    return False


def _imports(path: str, text: bytes, start: str) -> Iterator[_Way]:
    for link in imports_of(Document(text)) if b"@" in text else ():
        if not link.destination.startswith(("/", "~/")):
            target = resolve(parent(path), link.destination)
            yield _Way(target, "import", start, path)
