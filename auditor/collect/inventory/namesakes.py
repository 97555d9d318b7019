"""Joins each skill to another of the same name under the same `skills` folder."""

from collections import Counter

from auditor.collect.inventory.inventory import Inventory
from auditor.model.tables.skills import Skill
from auditor.parse.names import parent


def _skills_folder(folder: str) -> str:
    above, found, _ = f"/{folder}".rpartition("/skills/")
    return (above + found)[1:-1]


def join_namesakes(inventory: Inventory, rows: list[Skill]) -> None:
    """Of a pair, the later one is at fault; but an audited skill always is, rather than one that is not audited."""
    audited = {row.folder or ".": row for row in rows}
    groups = {_skills_folder(folder) for folder in audited} - {""}
    names = {row.name for row in rows if row.name}
    shelves = tuple(f"{group}/" for group in groups)
    others = [
        skill for folder, skill in inventory.skills.items() if folder.startswith(shelves) and folder not in audited
    ]
    named = inventory.named_among(others, names) if others else []
    named += [(inventory.skills[folder], row.name or "") for folder, row in audited.items()]
    first: dict[tuple[str, str], str] = {}
    for skill, name in sorted(named, key=lambda each: (each[0].folder in audited, each[0].entry)):
        if name and not skill.nested and (group := _skills_folder(skill.folder)):
            earlier = first.setdefault((group, name), skill.entry)
            if earlier != skill.entry and skill.folder in audited:
                audited[skill.folder].namesake = earlier
    _mark_mirrors(inventory, [row for row in rows if row.namesake])


def _mark_mirrors(inventory: Inventory, repeats: list[Skill]) -> None:
    """A folder whose skills mostly repeat others is a variant of them, such as for another host."""
    groups = Counter(map(parent, inventory.skills)) if repeats else Counter[str]()
    copies = Counter(parent(each.folder) for named in inventory.by_name.values() if len(named) > 1 for each in named)
    for row in repeats:
        pair = {parent(row.folder or "."), parent(parent(row.namesake or ""))}
        row.in_mirror = len(pair) > 1 and any(copies[each] >= max(3, groups[each] / 2) for each in pair)
