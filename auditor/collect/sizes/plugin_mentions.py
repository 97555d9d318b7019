"""What the rest of a plugin refers to in its skills. They install together, so such a file is in use."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from auditor.collect.inventory.bundle import Bundle
from auditor.collect.inventory.inventory import Inventory
from auditor.parse.names import basename, parent, resolve

_FILE_NAME = re.compile(rb"(?<![\w.-])[\w.-]+\.\w+")
_CLIMBING_PATH = re.compile(rb"\.\./[\w./-]+\.\w+")
_RUN_BY_THE_HOST = ("hooks/", "workflows/", ".mcp.json")


class PluginMentions(NamedTuple):
    # The file names in its agents, commands and hooks, and the paths that its skills reach by `../`.
    names: set[str]
    paths: set[str]

    def refer_to(self, path: str) -> bool:
        return path in self.paths or basename(path) in self.names


@lru_cache(maxsize=4)
def plugin_mentions(inventory: Inventory, plugin: str) -> PluginMentions:
    own = Bundle(inventory, inventory.plugins[plugin].owner)
    parts = [*own.documents, *(path for path in own.roles if own.inner(path).startswith(_RUN_BY_THE_HOST))]
    skills = [skill for skill in inventory.skills.values() if skill.plugin == plugin]
    pages = [path for skill in skills for path in inventory.files(skill) if path.endswith(".md")]
    return PluginMentions(
        {name for _, name in _found(inventory, parts, _FILE_NAME)},
        {resolve(parent(page), way) for page, way in _found(inventory, pages, _CLIMBING_PATH)},
    )


def _found(inventory: Inventory, paths: list[str], pattern: re.Pattern[bytes]) -> Iterator[tuple[str, str]]:
    for path in (path for path in paths if inventory.tree.locate(path).path == path):
        yield from ((path, each.decode()) for each in pattern.findall(inventory.tree.text_or_nothing(path, keep=False)))
