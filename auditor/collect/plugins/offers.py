"""The names by which the parts of this repository's plugins can be called."""

import re
from collections import Counter
from functools import cached_property, lru_cache

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.owners import ENTRY
from auditor.collect.inventory.plugins import Plugin, read_object
from auditor.collect.plugins.parts import SORTS, pages_of
from auditor.collect.plugins.sources import files_under, frontmatter_at
from auditor.parse.names import basename, join, within
from auditor.system.tree import Tree

# In frontmatter, even if that is not valid YAML, or in a workflow's script.
_DECLARED = rb"""(?m)^\s*name: *["']?([\w:-]+)"""


class Offer:
    """What can be called in the plugins that go by one name."""

    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self.plugins: list[Plugin] = []

    @cached_property
    def files(self) -> dict[str, str]:
        """The name that its path gives, for each file."""
        tree, files = self._inventory.tree, dict[str, str]()
        for plugin in self.plugins:
            files |= {path: name for key in SORTS for path, name in pages_of(tree, plugin, key).items()}
            for key, usual in (("workflows", "workflows"), ("outputStyles", "output-styles")):
                places = [join(plugin.folder, usual), *plugin.listed(key)]
                files |= {path: basename(path).partition(".")[0] for each in places for path in files_under(tree, each)}
            for place in (join(plugin.folder, "skills"), *plugin.listed("skills")):
                files |= {join(place, f"{name}/{ENTRY}"): name for name in tree.entries_of(place)}
            skills = self._inventory.skills.values()
            files |= {each.entry: basename(each.folder) for each in skills if within(each.folder, plugin.folder)}
        return files

    @cached_property
    def names(self) -> set[str]:
        tables = [each.get("commands") for plugin in self.plugins for each in plugin.declarations]
        names = {*self.files.values(), *(name for table in tables if isinstance(table, dict) for name in table)}
        return names | {name.rpartition(":")[2] for name in names}

    @cached_property
    def declared_names(self) -> set[str]:
        servers = (name for plugin in self.plugins for name in servers_of(self._inventory.tree, plugin))
        return {*map(self._declared, self.files), *servers}

    @cached_property
    def agents(self) -> set[str]:
        tree = self._inventory.tree
        pages = (page for plugin in self.plugins for page in pages_of(tree, plugin, "agents").items())
        return {frontmatter_at(tree, path).text("name") or name for path, name in pages}

    def _declared(self, path: str) -> str:
        declared = re.search(_DECLARED, self._inventory.tree.text_or_nothing(path))
        return declared[1].decode().rpartition(":")[2] if declared else ""

    def has(self, name: str) -> bool:
        return name in self.names or name.rpartition(":")[2] in self.declared_names

    def removed_page(self, name: str) -> str:
        """The page that such a name stood for, if the change under review removes it."""
        pages = {"skills": f"{name}/{ENTRY}"} | dict.fromkeys(SORTS, name.replace(":", "/") + ".md")
        paths = (
            join(place, page)
            for plugin in self.plugins
            for key, page in pages.items()
            for place in (join(plugin.folder, key), *plugin.listed(key))
        )
        return next((path for path in paths if path in self._inventory.tree.removed), "")

    @cached_property
    def prefix(self) -> str:
        """The first word that most of its names share, with its hyphen."""
        words = Counter(name.partition("-")[0] + "-" for name in self.names if "-" in name)
        return next((word for word, count in words.most_common(1) if count > 1 and 2 * count > len(self.names)), "")


@lru_cache(maxsize=1)
def offers_of(inventory: Inventory) -> dict[str, Offer]:
    offers: dict[str, Offer] = {}
    for plugin in inventory.plugins.values():
        for name in {each["name"] for each in plugin.declarations if isinstance(each.get("name"), str)}:
            offers.setdefault(name, Offer(inventory)).plugins.append(plugin)
    return offers


def servers_of(tree: Tree, plugin: Plugin) -> set[str]:
    files = [read_object(tree, path) for path in (join(plugin.folder, ".mcp.json"), *plugin.listed("mcpServers"))]
    tables = [*files, *(each.get("mcpServers") for each in (*files, *plugin.declarations))]
    return {name for table in tables if isinstance(table, dict) for name in table}
