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
from auditor.parse.text import normalise
from auditor.system.tree import Kind


def read_introductions(inventory: Inventory, scope: Scope, rows: Rows) -> None:
    tree = inventory.tree
    for key, kind in SORTS.items():
        own = KNOWN["project"]["folders"][key]
        pages = {"": {path: relative(path, own)[:-3] for path in files_under(tree, own) if path.endswith(".md")}}
        pages |= {folder: pages_of(tree, plugin, key) for folder, plugin in inventory.plugins.items()}
        for plugin, path, name in ((plugin, *page) for plugin, named in pages.items() for page in named.items()):
            if (place := tree.locate(path)).kind is Kind.FILE:
                with rows.reading(place.path, Introduction):
                    chars = _description_chars(normalise(tree.read(place.path)[0])[0])
                    if chars:
                        rows.add(
                            Introduction(path=place.path, kind=kind, plugin=plugin, name=name, description_chars=chars)
                        )


def _description_chars(text: bytes) -> int:
    # A repair is trusted only if it gives a name, which a command need not have.
    values = read_frontmatter(text, "utf-8").values
    values = values or read_frontmatter(text.replace(b"---\n", b"---\nname: any\n", 1), "utf-8").values
    is_hidden = "disable-model-invocation" in values and values["disable-model-invocation"].text.lower() == "true"
    return len(values["description"].text) if "description" in values and not is_hidden else 0
