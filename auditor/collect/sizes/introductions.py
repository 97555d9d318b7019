"""The `introductions` rows: what the model is told of each agent and command before it uses one."""

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.plugins import KNOWN
from auditor.collect.inventory.scope import Scope
from auditor.collect.plugins.parts import SORTS, pages_of
from auditor.collect.rows import Rows
from auditor.collect.sizes.always import files_under
from auditor.model.tables.sizes import Introduction
from auditor.parse.frontmatter import read_frontmatter
from auditor.parse.names import relative


def read_introductions(inventory: Inventory, scope: Scope, rows: Rows) -> None:
    tree = inventory.tree
    for key, kind in SORTS.items():
        own = KNOWN["project"]["folders"][key]
        pages = {"": {path: relative(path, own)[:-3] for path in files_under(tree, own) if path.endswith(".md")}}
        pages |= {folder: pages_of(tree, plugin, key) for folder, plugin in inventory.plugins.items()}
        for plugin, path, name in ((plugin, *page) for plugin, named in pages.items() for page in named.items()):
            with rows.reading(real := tree.locate(path).path, Introduction):
                if chars := _description_chars(tree.text_at(path, keep=False)):
                    rows.add(Introduction(path=real, kind=kind, plugin=plugin, name=name, description_chars=chars))


def _description_chars(text: bytes) -> int:
    # A repair is trusted only if it gives a name, which a command need not have.
    read = read_frontmatter(text)
    read = read if read.values else read_frontmatter(text.replace(b"---\n", b"---\nname: any\n", 1))
    return len(read.values["description"].text) if "description" in read.values and not read.is_for_users else 0
