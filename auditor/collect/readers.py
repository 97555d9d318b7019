"""Which reader fills which tables. A reader is loaded and run only when one of its tables is wanted."""

from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from typing import NamedTuple

from auditor.collect.inventory.bundle import Bundle
from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.owners import Owner
from auditor.collect.inventory.scope import Scope
from auditor.collect.rows import Rows


class Reader(NamedTuple):
    # What it is run on: each `skill`, `plugin` or `prompt` as a Bundle, or once on the `repository`.
    of: str
    # Under auditor.collect, as `module:function`.
    function: str
    tables: str


READERS = (
    Reader("skill", "documents.entry:read_entry", "skills keys values"),
    Reader("skill", "contents:read_contents", "files symlinks references scripts imports"),
    Reader("skill", "documents.pages:read_lines", "lines"),
    Reader("skill", "documents.pages:read_links", "links"),
    Reader("skill", "scripts.imports:read_modules", "modules"),
    Reader("plugin", "contents:read_contents", "plugin_files plugin_references plugin_scripts plugin_imports"),
    Reader("repository", "plugins.plugins:read_plugins", "plugins"),
    Reader("repository", "documents.prompts:read_prompts", "prompts"),
    Reader("repository", "documents.prompt_chains:read_prompt_files", "prompt_files"),
    Reader("repository", "inventory.links:read_link_places", "link_places"),
)


def tables_of(kind: str) -> list[str]:
    return [table for reader in READERS if reader.of == kind for table in reader.tables.split()]


@cache
def readers_of(kind: str, wanted: frozenset[str]) -> list[Callable[..., None]]:
    chosen = [each for each in READERS if each.of == kind and not wanted.isdisjoint(each.tables.split())]
    names = [reader.function.split(":") for reader in chosen]
    return [getattr(import_module(f"auditor.collect.{module}"), function) for module, function in names]


def read_owners(inventory: Inventory, owners: Iterable[Owner], rows: Rows) -> None:
    for owner in owners:
        if readers := readers_of(owner.kind, rows.wanted):
            bundle = Bundle(inventory, owner)
            for read in readers:
                read(bundle, rows)


def read_repository(inventory: Inventory, scope: Scope, rows: Rows) -> None:
    """Rows about no skill are kept only where the scope covers their file, so a reader need not look at the scope."""
    for read in readers_of("repository", rows.wanted):
        read(inventory, scope, rows)
