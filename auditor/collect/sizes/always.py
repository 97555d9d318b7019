"""The `always_loaded` rows: root prompts, rules files without `paths`, and all that those import."""

import posixpath
from collections import deque
from collections.abc import Iterator

from yaml.nodes import ScalarNode, SequenceNode

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.scope import Scope
from auditor.collect.rows import Rows
from auditor.collect.sizes.skills import count_chars, is_binary
from auditor.model.tables.sizes import AlwaysLoaded
from auditor.parse.frontmatter import read_frontmatter
from auditor.parse.knowledge import load_knowledge
from auditor.parse.markdown import Document
from auditor.parse.names import join, parent
from auditor.parse.prompt_imports import imports_of
from auditor.parse.text import normalise
from auditor.system.tree import Kind, Tree

_ALWAYS = load_knowledge("knowledge/context")["always"]


def read_always_loaded(inventory: Inventory, scope: Scope, rows: Rows) -> None:
    tree = inventory.tree
    prompts = [*(path for paths in inventory.root_prompts.values() for path in paths), *_ALWAYS["prompts"]]
    rules = [path for folder in _ALWAYS["rules_folders"] for path in files_under(tree, folder) if path.endswith(".md")]
    pending = deque(AlwaysLoaded(path=path, chars=0, loaded_as="root prompt") for path in prompts)
    pending += (AlwaysLoaded(path=path, chars=0, loaded_as="rules file") for path in rules)
    loaded: dict[str, AlwaysLoaded] = {}
    while pending:
        row = pending.popleft()
        # What is excluded from the audit still costs when a prompt imports it.
        is_left_out = tree.is_ignored(row.path) if row.imported_by else tree.is_passed_over(row.path)
        kind, row.path = tree.locate(row.path)
        if kind is not Kind.FILE or is_left_out or row.path in loaded:
            continue
        with rows.reading(row.path, AlwaysLoaded):
            text = normalise(tree.read(row.path, keep=True)[0])[0]
            if is_binary(text) or (row.loaded_as == "rules file" and _waits_for_paths(text)):
                continue
            row.chars, loaded[row.path] = count_chars(text), row
            pending += _imports(row.path, text)
    rows.add(*loaded.values())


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
    mapping = read_frontmatter(text, "utf-8").node
    if mapping is None:  # a host repairs a bare `paths: **/*.py`, which is not YAML
        return text.startswith(b"---") and b"\npaths:" in text.partition(b"\n---")[0]
    for key, value in mapping.value:
        if key.value == "paths":
            globs = value.value if isinstance(value, SequenceNode) else [value]
            return any(isinstance(glob, ScalarNode) and glob.value not in ("", "**") for glob in globs)
    return False


def _imports(path: str, text: bytes) -> Iterator[AlwaysLoaded]:
    for link in imports_of(Document(text)) if b"@" in text else ():
        if not link.destination.startswith(("/", "~/")):
            target = posixpath.normpath(join(parent(path), link.destination))
            yield AlwaysLoaded(path=target, chars=0, loaded_as="import", imported_by=path)
