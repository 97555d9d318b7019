"""The `link_places` rows."""

from typing import Literal

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.owners import ENTRY
from auditor.collect.inventory.scope import Scope
from auditor.collect.inventory.shipping import why_unshipped
from auditor.collect.rows import Rows
from auditor.model.tables.hosts import LinkPlace
from auditor.parse.file_kinds import role_of
from auditor.parse.names import basename, parent, relative, within


def read_link_places(inventory: Inventory, scope: Scope, rows: Rows) -> None:
    links = sorted((path, target) for target, paths in inventory.links_by_target.items() for path in paths)
    for path, target in links:
        skill, plugin = inventory.skill_of(path), inventory.plugin_of(parent(path)) or ""
        if not why_unshipped(parent(relative(path, plugin or "."))):
            row = LinkPlace(path=path, folder=skill.folder if skill else None, points_to=target, plugin=plugin)
            row.stands_for = _stands_for(inventory, row)
            rows.add(row)


def _stands_for(inventory: Inventory, link: LinkPlace) -> Literal["entry", "skills", "part", "other"]:
    if basename(link.path) == ENTRY:
        # One that is a skill's own entry is judged with that skill.
        return "other" if link.folder == parent(link.path) else "entry"
    if link.points_to in inventory.skills or link.points_to in inventory.parents:
        return "skills"
    home = link.folder or link.plugin or "."
    inner = relative(link.path, home)
    # At the root, most files are the repository's own rather than the plugin's.
    is_part = home != "." or any(within(inner, name) for name in ("skills", "hooks"))
    is_note = basename(inner).removesuffix(".md").isupper() or inner.startswith(".")
    return "part" if is_part and not is_note and role_of(inner) not in ("about", "test", "fixture") else "other"
