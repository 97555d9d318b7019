"""Joins each skill to an earlier one of the same name under the same `skills` folder."""

from collections import Counter

from auditor.collect.inventory.inventory import Inventory
from auditor.model.tables.skills import Skill
from auditor.parse.names import basename, parent


def _skills_folder(folder: str) -> str | None:
    while (folder := parent(folder)) != ".":
        if basename(folder) == "skills":
            return folder
    return None


def join_namesakes(inventory: Inventory, rows: list[Skill]) -> None:
    names = {row.folder or ".": row.name for row in rows}
    # Of the skills outside a narrowed audit, only those in a folder of the same name are looked into.
    for name in {row.name for row in rows if row.name}:
        for other in inventory.by_name.get(name, ()):
            if other.folder not in names:
                names[other.folder] = inventory.declared_name(other)
    by_folder = {row.folder: row for row in rows}
    first: dict[tuple[str, str], str] = {}
    for skill in sorted((inventory.skills[folder] for folder in names), key=lambda skill: skill.entry):
        declared, group = names[skill.folder], _skills_folder(skill.folder)
        if declared and group and not skill.nested:
            earlier = first.setdefault((group, declared), skill.entry)
            if earlier != skill.entry and skill.folder in by_folder:
                by_folder[skill.folder].namesake = earlier
    _mark_mirrors(inventory, [row for row in rows if row.namesake])


def _mark_mirrors(inventory: Inventory, repeats: list[Skill]) -> None:
    """A folder whose skills mostly repeat others is a variant of them, such as for another host."""
    groups = Counter(map(parent, inventory.skills)) if repeats else Counter[str]()
    copies = Counter(parent(each.folder) for named in inventory.by_name.values() if len(named) > 1 for each in named)
    for row in repeats:
        pair = {parent(row.folder or "."), parent(parent(row.namesake or ""))}
        row.in_mirror = len(pair) > 1 and any(copies[each] >= max(3, groups[each] / 2) for each in pair)
