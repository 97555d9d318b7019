"""The `skill_places` rows: the skills that are not audited, and those that symbolic links show in a second place."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.owners import ENTRY
from auditor.collect.inventory.scope import Scope
from auditor.model.tables.routes import SkillPlace
from auditor.parse.names import basename, join, parent, within

_NAME = rb"""(?m)^name: *["']?(.*?)["']?(?: +#.*)? *$"""


def skill_places(inventory: Inventory, scope: Scope, *, with_names: bool) -> Iterator[SkillPlace]:
    tree, audited = inventory.tree, {skill.folder for skill in scope.skills}
    folders = [*inventory.skills, *(each for each in inventory.left_out if ENTRY in tree.folders.get(each, ()))]
    for folder in (folder for folder in folders if folder not in audited):
        # To parse thousands of frontmatters would undo the gain of a narrowed audit.
        named = re.search(_NAME, tree.text_or_nothing(join(folder, ENTRY), keep=False)) if with_names else None
        yield SkillPlace(path=folder, real=folder, name=named[1].decode() if named else "")
    if inventory.links_by_target:
        direct = _through_links(inventory, {folder: folder for folder in folders})
        # A link may lead to a folder of links.
        linked = _through_links(inventory, direct) | direct
        yield from (SkillPlace(path=path, real=linked[path]) for path in sorted(linked) if path not in inventory.skills)


def _through_links(inventory: Inventory, real_of: dict[str, str]) -> dict[str, str]:
    places, seen = sorted(real_of), dict[str, str]()
    for target, links in inventory.links_by_target.items():
        if basename(target) == ENTRY and parent(target) in real_of:
            seen |= {parent(link): real_of[parent(target)] for link in links if basename(link) == ENTRY}
        below = places[bisect_left(places, f"{target}/") : bisect_left(places, f"{target}0")]
        for place in [target, *below] if target in real_of else below:
            seen |= {link + place[len(target) :]: real_of[place] for link in links if not within(link, target)}
    return seen
