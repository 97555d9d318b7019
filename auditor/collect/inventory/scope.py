"""Which owners a request asks about."""

import os
from typing import NamedTuple

from auditor.collect.inventory.bundle import Bundle
from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.owners import Owner
from auditor.collect.inventory.plugins import read_object
from auditor.model.errors import InputError, suggest
from auditor.model.request import Request
from auditor.parse.file_kinds import kind_by_name
from auditor.parse.names import basename, from_disk, join, way_to, within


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
        skills = sorted({skill for word in request.skills for skill in _called(inventory, word)})
        return Scope(skills, "--skills", _manifests_around(inventory, skills))
    if request.paths is None or "." in request.paths:
        return Scope(everything)
    chosen = set()
    for path in request.paths:
        real = inventory.tree.locate(path).path
        start = join(real, "")
        below = [each for each in everything if real in (each.entry, each.folder) or each.entry.startswith(start)]
        below += filter(
            None, [inventory.at(path), *(inventory.at(join(real, name)) for name in _links(inventory, real))]
        )
        chosen.update(below or _around(inventory, real))
    owners = [owner for owner in everything if owner in chosen]
    others = [owner.entry if owner.kind == "prompt" else owner.folder for owner in owners if owner.kind != "skill"]
    return Scope(owners, "paths", sorted({*request.paths, *others, *_manifests_around(inventory, owners)}))


def _manifests_around(inventory: Inventory, owners: list[Owner]) -> list[str]:
    """A skill does not load if its plugin does not, nor a plugin if its marketplace cannot be read."""
    plugins = [inventory.plugins[folder] for folder in {owner.plugin for owner in owners} if folder]
    unreadable = [
        path
        for path, (_, root) in inventory.marketplaces.items()
        if any(within(owner.folder, root) for owner in owners if owner.kind != "prompt")
        and not read_object(inventory.tree, path)
    ]
    return sorted({*unreadable, *(path for each in plugins for path in (each.owner.entry, *each.manifests.values()))})


def _links(inventory: Inventory, folder: str) -> list[str]:
    """A folder of links to skills stands for those skills."""
    return [name for name in inventory.tree.folders.get(folder, ()) if name.lower() != "skill.md"]


def _around(inventory: Inventory, path: str) -> list[Owner]:
    owners = [] if inventory.tree.is_passed_over(path) else inventory.owners_of(path)
    if path not in inventory.tree.folders:
        return owners
    return [owner for owner in owners if owner.kind != "plugin" or _holds_a_part(inventory, owner, path)]


def _holds_a_part(inventory: Inventory, plugin: Owner, folder: str) -> bool:
    """A page that a host loads, a script, or settings."""
    if within(folder, join(plugin.folder, "skills")) and basename(folder) != "skills":
        return False
    bundle = Bundle(inventory, plugin)
    files = [path for path in bundle.files if within(path, folder)]
    return any(
        path in bundle.documents or kind_by_name(path) in ("source", None) or path.endswith(".json") for path in files
    )


def as_path(root: str, word: str) -> str:
    path = way_to(word, root) if os.path.isabs(word) else from_disk(word)
    return os.path.normpath(path.replace("\\", "/")).replace(os.sep, "/")


def _called(inventory: Inventory, word: str) -> list[Owner]:
    """The skills that a word of `--skills` names, by folder name or path."""
    path = as_path(inventory.tree.root, word)
    named: list[Owner | None] = [*inventory.by_name.get(path, ())] or [inventory.at(path)]
    if not any(named):
        named = [inventory.at(join(folder, path)) for folder in inventory.parents]
    if not any(named) and not inventory.tree.revision:  # an earlier revision need not have it
        for folder, why in inventory.left_out.items():
            if basename(folder) == path:
                raise InputError(f"--skills: {folder} is left out, as {why}; give that path to audit it all the same")
        hint = suggest(path, [*inventory.by_name, *inventory.skills]) or "; give a skill's folder name or path"
        raise InputError(f"--skills: no skill is called {word!r}{hint}")
    return [skill for skill in named if skill]
