"""The `tokens` rows."""

from auditor.collect.inventory.bundle import Bundle
from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.scope import Scope
from auditor.collect.powers.known_files import known_files
from auditor.collect.rows import Rows
from auditor.model.tables.files import Role
from auditor.model.tables.secrets import Token
from auditor.parse.file_kinds import kind_by_name
from auditor.parse.text import looks_binary
from auditor.parse.tokens import tokens_in
from auditor.system.tree import Tree

_LARGEST = 1 << 20


def read_owner_tokens(bundle: Bundle, rows: Rows) -> None:
    for path, role in bundle.roles.items():
        if _is_searched(bundle.tree, path):
            # A bundle holds on to what it has read, and hardly another reader wants data.
            is_data = kind_by_name(bundle.inner(path)) == "data"
            text = bundle.tree.text_or_nothing(path, keep=False) if is_data else bundle.text_or_nothing(path)
            rows.add(*_rows(text, path, bundle.owner.skill_folder, role))


def read_tokens(inventory: Inventory, scope: Scope, rows: Rows) -> None:
    """Outside skills: in plugins, root prompts, and the files of a project's hosts that are committed."""
    tree, seen = inventory.tree, set[str]()
    for bundle in (Bundle(inventory, owner) for owner in scope.owners if owner.kind != "skill"):
        for path, role in bundle.roles.items():
            if path not in seen and not inventory.skill_of(path) and _is_searched(tree, path):
                rows.add(*_rows(tree.text_or_nothing(path, keep=False), path, None, role))
            seen.add(path)
    for path, _ in known_files(tree, ".", "project"):
        if path not in seen and not inventory.skill_of(path) and not tree.is_unadded(path):
            rows.add(*_rows(tree.text_or_nothing(path), path, None, "working"))


def _is_searched(tree: Tree, path: str) -> bool:
    kind = kind_by_name(path)
    return kind != "binary" and (kind not in ("data", None) or tree.size(path) <= _LARGEST)


def _rows(text: bytes, path: str, folder: str | None, role: Role) -> list[Token]:
    found = [] if looks_binary(text) else tokens_in(text)
    return [Token(path=path, folder=folder, role=role, **token._asdict()) for token in found]
