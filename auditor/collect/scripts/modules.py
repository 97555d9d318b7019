"""The resolver's part for Python imports: who has a module, from the listing alone."""

import posixpath
from functools import cached_property
from itertools import pairwise

from auditor.collect.inventory.bundle import Bundle
from auditor.collect.inventory.owners import Inventory
from auditor.model.tables import Origin
from auditor.parse.names import basename, join, parent, relative, within
from auditor.parse.packages import WELL_KNOWN
from auditor.system.tree import Kind


class ModuleResolver:
    def __init__(self, bundle: Bundle, modules: "Modules") -> None:
        self._bundle = bundle
        self._inventory = bundle.inventory
        self._tree = bundle.tree
        self._skill = bundle.skill
        self._modules = modules

    def absolute(self, name: str, script: str) -> tuple[Origin, str]:
        """Who has the module `name`, which may be `package.module`, and the file if it is another skill."""
        if name in self._own_modules:
            return "own", ""
        if self._is_ignored(join(parent(script), name.replace(".", "/"))):
            return "ignored", ""
        if name.partition(".")[0] in WELL_KNOWN:
            return "package", ""
        files = self._modules.files.get(name, [])
        owners = [self._inventory.owner(file) for file in files]
        if any(owner is None for owner in owners):
            return "repository", ""
        nearest = max(files, key=lambda file: len(posixpath.commonprefix([file, self._skill.folder])), default="")
        return ("other_skill", nearest) if files else ("package", "")

    def relative(self, script: str, level: int, module: str) -> Origin:
        stem = posixpath.normpath(join(parent(script), "../" * (level - 1) + module.replace(".", "/")))
        name = basename(stem)
        folder = self._tree.locate(parent(stem))
        if folder.kind not in (Kind.FOLDER, Kind.MISSING, Kind.OUTSIDE):
            return "own"
        entries = (self._tree.entries(folder.path) if folder.kind is Kind.FOLDER else None) or {}
        found = name in entries or name + ".py" in entries or any(_module_name(entry) == name for entry in entries)
        if not (found and within(stem, self._skill.unit)):
            return "absent"
        return "ignored" if self._is_ignored(stem) else "own"

    def _is_ignored(self, stem: str) -> bool:
        tree = self._tree
        if tree.is_ignored(stem) and tree.locate(stem) == (Kind.FOLDER, stem):
            return any(name.endswith(".py") for name in tree.entries(stem) or ())  # otherwise a cache or an output
        return tree.is_ignored(f"{stem}.py") and tree.locate(f"{stem}.py").exists

    @cached_property
    def _own_modules(self) -> set[str]:
        # Scripts add their neighbours to sys.path in ways that cannot be followed, so any folder of the skill counts.
        names = {basename(self._skill.unit), basename(self._skill.folder)} - WELL_KNOWN
        for path in self._bundle.installed:
            inner = relative(path, self._skill.unit)
            if name := _module_name(basename(path)):
                folders = path.split("/")[-len(inner.split("/")) - 1 : -1]
                names.update(inner.split("/")[:-1], map(".".join, pairwise([*folders, name])))
                # In a package, office/pptx.py is `office.pptx` and does not stand in for `pptx`.
                if name not in WELL_KNOWN or "__init__.py" not in self._tree.folders[parent(path)]:
                    names.add(name)
            elif self._tree.folders[parent(path)][basename(path)] is Kind.LINK:
                names.add(basename(path))
        return names


def _module_name(file: str) -> str:
    return file.partition(".")[0] if file.endswith((".py", ".pyi", ".pyx", ".so", ".pyd")) else ""


class Modules:
    """The importable names of a whole repository, found when first needed."""

    def __init__(self, inventory: Inventory) -> None:
        self._folders = inventory.tree.folders

    @cached_property
    def files(self) -> dict[str, list[str]]:
        files: dict[str, list[str]] = {}
        for folder, names in sorted(self._folders.items()):
            if "__init__.py" in names:
                files.setdefault(basename(folder), []).append(join(folder, "__init__.py"))
            for name in sorted(names):
                if name.endswith(".py"):
                    files.setdefault(name[:-3], []).append(join(folder, name))
                    files.setdefault(f"{basename(folder)}.{name[:-3]}", []).append(join(folder, name))
        return files
