"""Which owners a request asks about."""

import os
from typing import NamedTuple

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.owners import Owner
from auditor.model.errors import InputError, suggest
from auditor.model.request import Request
from auditor.parse.names import basename, from_disk, join, within


class Scope(NamedTuple):
    owners: list[Owner]
    narrowed_by: str = ""
    # Outside skills, the files and folders that it covers; None for all.
    within: list[str] | None = None

    @property
    def skills(self) -> list[Owner]:
        return [owner for owner in self.owners if owner.kind == "skill"]

    def covers(self, path: str) -> bool:
        return self.within is None or any(within(path, folder) for folder in self.within)


def scope_of(inventory: Inventory, request: Request) -> Scope:
    everything = [*inventory.skills.values(), *(each.owner for each in inventory.plugins.values()), *inventory.prompts]
    if request.skills is not None:
        return Scope(sorted({skill for word in request.skills for skill in _called(inventory, word)}), "--skills", [])
    if request.paths is None or "." in request.paths:
        return Scope(everything)
    chosen = set()
    for path in request.paths:
        real = inventory.tree.locate(path).path
        below = [owner for owner in everything if within(owner.entry, real) or within(owner.folder, real)]
        below += filter(
            None, [inventory.at(path), *(inventory.at(join(real, name)) for name in _links(inventory, real))]
        )
        chosen.update(below or _around(inventory, real))
    owners = [owner for owner in everything if owner in chosen]
    others = [owner.entry if owner.kind == "prompt" else owner.folder for owner in owners if owner.kind != "skill"]
    return Scope(owners, "paths", sorted({*request.paths, *others}))


def _links(inventory: Inventory, folder: str) -> list[str]:
    """A folder of links to skills stands for those skills."""
    return [name for name in inventory.tree.folders.get(folder, ()) if name.lower() != "skill.md"]


def _around(inventory: Inventory, path: str) -> list[Owner]:
    return [] if inventory.tree.is_passed_over(path) else inventory.owners_of(path)


def as_path(root: str, word: str) -> str:
    path = from_disk(os.path.relpath(word, root) if os.path.isabs(word) else word)
    return os.path.normpath(path.replace("\\", "/")).replace(os.sep, "/")


def _called(inventory: Inventory, word: str) -> list[Owner]:
    """The skills that a word of `--skills` names, by folder name or path."""
    path = as_path(inventory.tree.root, word)
    named: list[Owner | None] = [*inventory.by_name.get(path, ())] or [inventory.at(path)]
    if not any(named):
        named = [inventory.at(join(folder, path)) for folder in inventory.parents]
    if not any(named):
        for folder, why in inventory.left_out.items():
            if basename(folder) == path:
                raise InputError(f"--skills: {folder} is left out, as {why}; give that path to audit it all the same")
        hint = suggest(path, [*inventory.by_name, *inventory.skills]) or "; give a skill's folder name or path"
        raise InputError(f"--skills: no skill is called {word!r}{hint}")
    return [skill for skill in named if skill]
