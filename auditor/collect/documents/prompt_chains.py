"""The `prompt_files` rows: the prompts that a host reads one after another, from the root down to where it works."""

from contextlib import suppress
from typing import Any

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.scope import Scope
from auditor.collect.inventory.shipping import why_unshipped
from auditor.collect.rows import Rows
from auditor.model.errors import MalformedError, UnreadableError
from auditor.model.tables.hosts import PromptFile
from auditor.parse.data import parse_toml
from auditor.parse.file_kinds import role_of
from auditor.parse.knowledge import load_each
from auditor.parse.names import ancestors, join, lineage, parent
from auditor.system.tree import Kind, Tree


def read_prompt_files(inventory: Inventory, scope: Scope, rows: Rows) -> None:
    for host, profile in load_each("hosts").items():
        if "prompts" in profile:
            _read_chains(inventory, host, profile["prompts"], rows)


def _read_chains(inventory: Inventory, host: str, reading: dict[str, Any], rows: Rows) -> None:
    tree = inventory.tree
    others = _settings(tree, reading["settings"]).get(reading["names_key"])
    names = [
        *reading["names"],
        *(name for name in (others if isinstance(others, list) else ()) if isinstance(name, str)),
    ]
    chain: dict[str, PromptFile] = {}
    # Each folder comes after its parent.
    for folder, name in [(f, name) for f, listed in tree.folders.items() for name in names if name in listed]:
        path, place = join(folder, name), tree.locate(join(folder, name))
        if folder in chain or place.kind is not Kind.FILE or not _is_worked_in(inventory, path):
            continue
        with rows.reading(path, PromptFile):
            raw, _, text, _ = tree.content(path, keep=True)
            row = PromptFile(path=place.path, hosts=[host], bytes=len(text), bytes_in_all=len(text))
            row.plain = raw.replace(b"\r", b"") == text
            if outer := next((chain[above] for above in ancestors(folder) if above in chain), None):
                row.above, row.bytes_above = [*outer.above, outer.path], outer.bytes_in_all
                row.bytes_in_all += outer.bytes_in_all
            _add_limit(tree, folder, reading, row)
            chain[folder] = row
    rows.add(*chain.values())


def _is_worked_in(inventory: Inventory, path: str) -> bool:
    """Nobody starts a host inside a skill, a fixture or a template."""
    skill = inventory.skill_of(path)
    return (not skill or skill.folder == ".") and not why_unshipped(parent(path)) and role_of(path) == "working"


def _add_limit(tree: Tree, folder: str, reading: dict[str, Any], row: PromptFile) -> None:
    for path in (join(each, reading["settings"]) for each in lineage(folder)):
        if type(limit := _settings(tree, path).get(reading["limit_key"])) is int:
            row.settings, row.set_limit = path, limit
            return


def _settings(tree: Tree, path: str) -> dict[str, Any]:
    """Settings that cannot be read set nothing."""
    with suppress(MalformedError, UnreadableError):
        if not tree.is_ignored(path) and (text := tree.text_at(path)):
            return parse_toml(text.decode())
    return {}
