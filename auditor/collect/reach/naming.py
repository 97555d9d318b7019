"""The files and folders that one file names. In doubt a word names a file, since unnamed files count for less."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache

from auditor.collect.inventory.bundle import Bundle
from auditor.collect.inventory.inventory import Inventory
from auditor.parse.file_kinds import FOLDERS, PROJECT_FILES, kind_by_name, role_of
from auditor.parse.names import basename, extension, join, parent, resolve, within
from auditor.parse.words import OWN_PLACE, is_one_word, module_names, path_words, without_marks, words_of
from auditor.system.tree import Kind, Tree

_MOST_BYTES = 1 << 20
_MOST_FOLDERS = 12
_MOST_NAMESAKES = 8
_MODULES = ("py", "js", "mjs", "cjs", "jsx", "ts", "mts", "tsx")
# Loaded with the folder that they are in.
_PACKAGE_FILES = ("__init__", "__main__", "index")
_SETTINGS = re.compile(r"(?:hooks?|mcp|lsp|monitors|settings|plugin|extension)\.json$|hooks[/-][^/]+\.json$")
_UPKEEP = re.compile(r"^package\.json$|\.(?:test|spec)\.|\.github/workflows/")
_SHARED_TOOLS = re.compile(r"(?:^|/)(?:scripts|hooks|bin|tools)/")
_ANY_NAME = re.compile(r"^$|[*$<{]")


@lru_cache(maxsize=2)  # both sides of a comparison
def _folders_by_file_name(inventory: Inventory) -> dict[str, list[str]]:
    folders = defaultdict(list)
    for folder, names in inventory.tree.folders.items():
        for name in names:
            folders[name].append(folder)
    return dict(folders)


class Naming:
    """Finds what each file of one skill or plugin names."""

    def __init__(self, bundle: Bundle) -> None:
        self._bundle, self._tree, self._owner = bundle, bundle.tree, bundle.owner
        self._everywhere = _folders_by_file_name(bundle.inventory)
        self._folder_names = _folder_names(bundle.inventory)
        # A name without a folder can only be that of a file which is installed with the owner.
        self._extensions = _extensions_under(bundle.tree, bundle.owner.install)
        self._own: dict[str, list[str]] = {}
        for path in bundle.unit_files:
            self._own.setdefault(basename(path), []).append(path)
        # The names without an extension, but for those that are only a usual file's, such as LICENSE.
        self._commands = {name for name in self._own if "." not in name and not name.isupper()}
        # These are searched for as they are: a name with a space, and a link, which may stand for a folder.
        self._searched = [path for path, kind in bundle.files.items() if kind is Kind.LINK]
        self._searched += [path for name, paths in self._own.items() if not is_one_word(name) for path in paths]

    def named_by(self, path: str) -> list[str]:
        """A folder names what it holds, and a symbolic link what it points to."""
        kind, real = self._tree.locate(path)
        if kind is Kind.FOLDER and real == path:
            held = self._tree.entries_of(path).items()
            named = {join(path, name) for name, kind in held if kind is not Kind.FOLDER or self._is_bundled(path)}
        elif real != path and path != self._owner.entry:
            named = {real}
        elif kind is Kind.FILE and self._leads_on(path):
            named = set(self._in_text(path, self._bundle.text_or_nothing(path)))
        else:
            return []
        return sorted(each for each in named if each != path and self._is_worth_recording(each))

    def _is_bundled(self, path: str) -> bool:
        """Whether it is surely there for the skill. A plugin, or a skill at the root, may lie in a whole project."""
        owner = self._owner
        return owner.kind == "skill" and (owner.folder != "." or path.partition("/")[0] in FOLDERS["bundle"])

    def _leads_on(self, path: str) -> bool:
        """Whether an agent or a program follows the names in it. A project's README, tests and data lead nowhere."""
        if (path == self._owner.entry and self._owner.kind != "prompt") or _SETTINGS.search(path):
            return True
        if kind_by_name(path) in ("data", "binary") or self._tree.size(path) > _MOST_BYTES:
            return False
        if self._is_bundled(path) or path in self._parts:
            return True
        inner = self._bundle.inner(path)
        is_for_people = inner.partition("/")[0] in FOLDERS["documentation"] or PROJECT_FILES.fullmatch(inner.lower())
        return not (is_for_people or role_of(inner) != "working" or _UPKEEP.search(inner))

    @cached_property
    def _parts(self) -> set[str]:
        return set(self._bundle.documents if self._owner.kind == "plugin" else ())

    def _is_worth_recording(self, path: str) -> bool:
        """A skill or plugin is there for users whoever names it, and to name it is not to name all its files."""
        inventory, folders = self._bundle.inventory, self._tree.folders
        is_a_contributors = self._owner.hidden and self._owner.kind == "skill"
        if is_a_contributors and not within(path, self._owner.folder.partition("/")[0]):
            return False  # the project's own sources
        if path in folders:
            return not (within(self._owner.folder, path) or path in inventory.skills or path in inventory.plugins)
        is_entry = basename(path) == "SKILL.md" and parent(path) in inventory.skills
        return not is_entry and basename(path) in folders.get(parent(path), ())

    def _in_text(self, page: str, text: bytes) -> Iterator[str]:
        for word in set(map(without_marks, path_words(text, self._extensions))):
            folder, _, name = word.rpartition("/")
            if word.startswith("//"):
                continue  # the rest of an address
            if name in self._everywhere and (folder or "." in name):
                yield from self._files(word, name, page)
            elif "." in name and name.lower() in self._bundle.by_name and self._is_bundled(page):
                yield from _nearest(self._bundle.by_name[name.lower()], page)  # an agent gets past the letter case
            elif folder:
                yield from self._folders(folder if _ANY_NAME.search(name) else word, page)
        if self._commands:
            yield from (path for name in words_of(text) & self._commands for path in self._own[name])
        yield from (path for path in self._searched if basename(path).encode() in text)
        if self._modules and extension(page) in (*_MODULES, "md", "sh", ""):
            for name in module_names(text) & self._modules.keys():
                around = self._owner.unit if self._is_bundled(page) else parent(parent(page))
                yield from _nearest([path for path in self._modules[name] if within(path, around)], page)
        if kind_by_name(page) == "source":
            yield from self._quoted_folders(page, text)

    def _files(self, written: str, name: str, page: str) -> list[str]:
        """By the longest end of the path that leads to a file: its start may be a variable or an install folder."""
        owner = self._owner
        if written == name and PROJECT_FILES.fullmatch(name.lower()) and (owner.kind != "skill" or owner.folder == "."):
            return []
        for path in self._readings(written, page):
            if (place := self._tree.locate(path)).kind is Kind.FILE:
                return [path, place.path]
        if name.lower() in self._bundle.by_name and (self._is_bundled(page) or kind_by_name(name) == "source"):
            return _nearest(self._bundle.by_name[name.lower()], page)
        if kind_by_name(name) != "source" or len(self._everywhere[name]) > _MOST_NAMESAKES:
            return []
        namesakes = (join(folder, name) for folder in self._everywhere[name])
        return [path for path in namesakes if owner.installs(path) and _SHARED_TOOLS.search(path)]

    def _readings(self, written: str, page: str) -> Iterator[str]:
        owner, names = self._owner, written.split("/")[-_MOST_FOLDERS:]
        near = dict.fromkeys([parent(page), owner.folder])
        far = near | dict.fromkeys([owner.plugin or ".", parent(owner.unit)])
        for skipped in range(len(names)):
            is_whole = skipped < len(names) - 1 or (skipped and "ROOT" in names[skipped - 1])
            yield from (resolve(start, "/".join(names[skipped:])) for start in (far if is_whole else near))

    def _folders(self, written: str, page: str) -> list[str]:
        """Outside a skill, `src/` or `docs/` is mostly the user's, unless it starts from a variable or `../`."""
        is_rooted = written.startswith(("$", "{", "<", "/", "../"))
        if basename(written) not in self._folder_names or not (is_rooted or self._owner.kind == "skill"):
            return []
        for path in self._readings(written, page):
            if path in self._tree.folders and (is_rooted or within(path, self._owner.unit)):
                return [path] if self._owner.installs(path) else []
        return []

    def _quoted_folders(self, script: str, text: bytes) -> Iterator[str]:
        """As in `Path(__file__).parent / "templates"`."""
        for folder in {parent(script), parent(parent(script))}:
            for name, kind in self._tree.entries_of(folder).items() if within(folder, self._owner.unit) else ():
                if kind is Kind.FOLDER and _is_quoted(name.encode(), text) and re.search(OWN_PLACE, text):
                    yield join(folder, name)

    @cached_property
    def _modules(self) -> dict[str, list[str]]:
        modules = defaultdict(list)
        for path in (path for path in self._bundle.unit_files if extension(path) in _MODULES):
            stem = basename(path).rpartition(".")[0]
            modules[basename(parent(path)) if stem in _PACKAGE_FILES else stem].append(path)
        return dict(modules)


@lru_cache(maxsize=2)  # both sides of a comparison
def _folder_names(inventory: Inventory) -> set[str]:
    return set(map(basename, inventory.tree.folders))


@lru_cache(maxsize=4)  # the skills of a plugin come in a row
def _extensions_under(tree: Tree, top: str) -> frozenset[str]:
    names = (name for folder in tree.folders_within(top) for name in tree.folders[folder])
    return frozenset(name.rpartition(".")[2] for name in names if "." in name)


def _is_quoted(name: bytes, text: bytes) -> bool:
    return name in text and bool(re.search(rb"""["']%s["']""" % re.escape(name), text))


def _nearest(namesakes: list[str], page: str) -> list[str]:
    """Those under the innermost folder around `page` that has any, unless they are too many to mean one of them."""
    folder = parent(page)
    while not (found := [path for path in namesakes if within(path, folder)]) and namesakes:
        folder = parent(folder)
    return found if len(found) <= _MOST_NAMESAKES else []
