"""Manifests, marketplaces, hooks and servers files, each parsed and walked along its shape once."""

from functools import lru_cache

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.plugins.shapes import Part, parts_of
from auditor.collect.plugins.sources import JsonFile
from auditor.system.tree import Tree


class WalkedFile(JsonFile):
    def __init__(self, tree: Tree, path: str, shape: str) -> None:
        """Raises MalformedError or UnreadableError."""
        super().__init__(tree, path)
        self.parts: list[Part] = list(parts_of(self.body, shape))


def walked_file(inventory: Inventory, path: str, shape: str) -> WalkedFile:
    """Raises MalformedError or UnreadableError."""
    files = _files_of(inventory)
    if (path, shape) not in files:
        files[path, shape] = WalkedFile(inventory.tree, path, shape)
    return files[path, shape]


@lru_cache(maxsize=1)
def _files_of(inventory: Inventory) -> dict[tuple[str, str], WalkedFile]:
    return {}
