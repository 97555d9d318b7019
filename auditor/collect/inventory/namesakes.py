"""Joins each skill to another of the same name under the same `skills` folder."""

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
    """Of a pair, the later one is at fault; but an audited skill always is, rather than one that is not audited."""
    audited = {row.folder or ".": row for row in rows}
    wanted = {(_skills_folder(folder), row.name) for folder, row in audited.items() if row.name}
    groups, first = {group for group, _ in wanted if group}, dict[tuple[str, str], str]()
    names = sorted({name.encode() for _, name in wanted})
    for skill in sorted(inventory.skills.values(), key=lambda skill: (skill.folder in audited, skill.entry)):
        if not skill.nested and (group := _skills_folder(skill.folder)) in groups:
            row = audited.get(skill.folder)
            name = row.name if row else inventory.name_among(skill, names)
            if name and first.setdefault((group, name), skill.entry) != skill.entry and row:
                row.namesake = first[group, name]
    _mark_mirrors(inventory, [row for row in rows if row.namesake])


def _mark_mirrors(inventory: Inventory, repeats: list[Skill]) -> None:
    """A folder whose skills mostly repeat others is a variant of them, such as for another host."""
    groups = Counter(map(parent, inventory.skills)) if repeats else Counter[str]()
    copies = Counter(parent(each.folder) for named in inventory.by_name.values() if len(named) > 1 for each in named)
    for row in repeats:
        pair = {parent(row.folder or "."), parent(parent(row.namesake or ""))}
        row.in_mirror = len(pair) > 1 and any(copies[each] >= max(3, groups[each] / 2) for each in pair)
