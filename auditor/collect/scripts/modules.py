"""The resolver's part for Python imports: who has a module, from the listing alone."""

import posixpath
import re
from functools import cached_property
from itertools import pairwise

from auditor.collect.inventory.bundle import Bundle
from auditor.model.tables.scripts import Origin
from auditor.parse.names import ancestors, basename, join, parent, relative, resolve, within
from auditor.parse.packages import WELL_KNOWN
from auditor.system.tree import Kind

_SEARCH_PATH = re.compile(rb"sys\.path|PYTHONPATH|addsitedir")


class ModuleResolver:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._inventory = bundle.inventory
        self._tree = bundle.tree
        self._owner = bundle.owner

    def absolute(self, name: str, script: str) -> tuple[Origin, str]:
        """Who has the module `name` or `package.module`, and its file if that is elsewhere in the repository."""
        if name in self._own_modules:
            return "own", ""
        if self._is_ignored(join(parent(script), name.replace(".", "/"))):
            return "ignored", ""
        if name.partition(".")[0] in WELL_KNOWN:
            return "package", ""
        files = self._inventory.python_modules.get(name, [])
        loose = [file for file in files if not self._inventory.skill_of(file)]
        nearest = max(
            loose or files, key=lambda file: len(posixpath.commonprefix([file, self._owner.folder])), default=""
        )
        return ("repository" if loose else "other_skill" if files else "package"), nearest

    def removed(self, name: str, script: str) -> str:
        """The module's file, if the change under review took it from beside the script or from a folder above."""
        folders = (folder for folder in ancestors(script) if within(folder, self._owner.folder))
        files = (join(folder, name + end) for folder in folders for end in (".py", "/__init__.py"))
        return next((file for file in files if file in self._tree.removed), "")

    def reaches(self, provider: str) -> bool:
        """Whether a module outside the owner's own files can be imported once installed."""
        return (self._owner.installs(provider) or self._owner.hidden) and self._extends_the_path

    def extends_path(self, script: str) -> bool:
        return bool(_SEARCH_PATH.search(self._bundle.content(script).text))

    def seeks(self, script: str, provider: str) -> bool:
        """Whether a script adds to its search path a host's folder for the skill that has `provider`."""
        skill, text = self._inventory.skill_of(provider), self._bundle.content(script).text
        if skill is None or not self.extends_path(script):
            return False
        return bool(re.search(rb"\.\w+/skills/%s[/\"']" % re.escape(basename(skill.folder).encode()), text))

    @cached_property
    def _extends_the_path(self) -> bool:
        files = (path for path in self._bundle.unit_files if path.endswith((".py", ".sh", ".md")))
        return any(_SEARCH_PATH.search(self._bundle.text_or_nothing(path)) for path in files)

    def lacks(self, module: str) -> bool:
        """Whether `package.module` is missing from every regular package of that name that the owner has."""
        package, _, rest = module.partition(".")
        inits = [path for path in self._bundle.by_name.get("__init__.py", ()) if basename(parent(path)) == package]
        if not rest or not inits or package in WELL_KNOWN:
            return False
        stem = f"/{module.replace('.', '/')}"
        files = (f"/{path}" for path in self._bundle.unit_files)
        links = any(kind is Kind.LINK for kind in self._bundle.files.values())
        return not links and not any(f"{stem}." in path or f"{stem}/" in path for path in files)

    def relative(self, script: str, level: int, module: str) -> Origin:
        stem = resolve(parent(script), "../" * (level - 1) + module.replace(".", "/"))
        name = basename(stem)
        folder = self._tree.locate(parent(stem))
        if folder.kind not in (Kind.FOLDER, Kind.MISSING, Kind.OUTSIDE):
            return "own"
        entries = self._tree.entries_of(parent(stem))
        found = name in entries or name + ".py" in entries or any(_module_name(entry) == name for entry in entries)
        if not (found and self._owner.installs(stem)):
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
        names = {basename(self._owner.unit), basename(self._owner.folder)} - WELL_KNOWN
        for path in self._bundle.unit_files:
            inner = relative(path, self._owner.unit)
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
