"""Joins each skill to another of the same name under the same `skills` folder."""

from collections import Counter
from collections.abc import Container
from functools import lru_cache

from msgspec.structs import replace

from auditor.collect.inventory.inventory import Inventory
from auditor.model.tables.skills import Skill
from auditor.parse.names import parent


def _skills_folder(folder: str) -> str:
    above, found, _ = f"/{folder}".rpartition("/skills/")
    return (above + found)[1:-1]


def with_namesakes(inventory: Inventory, rows: list[Skill], asked_about: Container[str]) -> list[Skill]:
    """Of a pair, the later one is at fault; but a skill that was asked about is, rather than one that was not."""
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
    for skill, name in sorted(named, key=lambda each: (each[0].folder in asked_about, each[0].entry)):
        if name and not skill.nested and (group := _skills_folder(skill.folder)):
            earlier = first.setdefault((group, name), skill.entry)
            if earlier != skill.entry and (row := audited.get(skill.folder)):
                pair = {parent(skill.folder), parent(parent(earlier))}
                in_mirror = len(pair) > 1 and not pair.isdisjoint(_mirrors(inventory))
                audited[skill.folder] = replace(row, namesake=earlier, in_mirror=in_mirror)
    return list(audited.values())


@lru_cache(maxsize=1)
def _mirrors(inventory: Inventory) -> set[str]:
    """A folder whose skills mostly repeat others is a variant of them, such as for another host."""
    groups = Counter(map(parent, inventory.skills))
    copies = Counter(parent(each.folder) for named in inventory.by_name.values() if len(named) > 1 for each in named)
    return {group for group in groups if copies[group] >= max(3, groups[group] / 2)}
