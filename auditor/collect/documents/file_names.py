"""The `file_names` rows. An install clones the whole repository, so every name in it counts."""

import re
from collections.abc import Iterator
from typing import Literal

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.scope import Scope
from auditor.collect.rows import Rows
from auditor.model.tables.loading import FileName
from auditor.parse.names import REFUSED_BY_WINDOWS, ancestors, basename, join, parent
from auditor.parse.text import visible

_Trait = Literal["character", "ending", "device", "twin"]


def read_file_names(inventory: Inventory, scope: Scope, rows: Rows) -> None:
    folders = inventory.tree.folders
    if scope.within is not None and "." not in (tops := {*scope.within, *(skill.folder for skill in scope.skills)}):
        near = {folder for top in tops for folder in (*ancestors(top), *inventory.tree.folders_within(top))}
        folders = {folder: folders[folder] for folder in sorted(near) if folder in folders}
    names = {folder: [*files] for folder, files in folders.items()}
    for folder in folders.keys() - {"."}:
        names[parent(folder)].append(basename(folder))
    refused = _refused({name for each in names.values() for name in each})
    found = [
        (join(folder, name), *trait)
        for folder, listed in names.items()
        for name, trait in [*((name, refused[name]) for name in refused.keys() & listed), *_twins(listed)]
    ]
    for name, trait, detail in sorted(found):
        files = (path for path in inventory.tree.paths(name) if parent(path) in folders)
        if path := min(files, default="") if name in folders else name:
            skill = inventory.skill_of(path)
            row = FileName(path=path, folder=skill and skill.folder, name=name, trait=trait, detail=detail)
            row.in_use = bool(skill) or inventory.plugin_of(path) not in (None, ".")
            rows.add(row)


def _refused(names: set[str]) -> dict[str, tuple[_Trait, str]]:
    together = f"/{'/'.join(names).lower()}/"
    return {
        name: (trait, visible(match[1]))
        for trait, pattern in reversed(REFUSED_BY_WINDOWS.items())
        if re.search(pattern, together)
        for name in names
        if (match := re.search(pattern, f"/{name.lower()}/"))
    }


def _twins(names: list[str]) -> Iterator[tuple[str, tuple[_Trait, str]]]:
    if len(set(map(str.lower, names))) < len(names):
        first: dict[str, str] = {}
        for name in sorted(names):
            if first.setdefault(name.lower(), name) != name:
                yield name, ("twin", first[name.lower()])
