"""What a hook or a server may run or read, starting from the files and folders that its command names."""

from collections.abc import Container, Iterable, Iterator
from functools import cache

from auditor.collect.inventory.bundle import Bundle
from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.owners import Owner
from auditor.collect.reach.naming import Naming
from auditor.parse.file_kinds import kind_by_name, role_of
from auditor.parse.names import extension, join, parent, reached_from, relative
from auditor.parse.words import code_without_remarks, module_names
from auditor.system.tree import Kind

MODULE_ENDINGS = {"py": ("py",), **dict.fromkeys(("js", "mjs", "cjs", "ts", "mts"), ("js", "mjs", "cjs", "ts", "mts"))}


def owner_or_itself(inventory: Inventory, path: str) -> Owner:
    """A file that is in no skill or plugin stands for itself, as a root prompt does."""
    return next(iter(inventory.owners_of(path)), Owner(".", path, ".", ".", kind="prompt"))


def modules_beside(script: str, code: bytes) -> list[str]:
    """The paths at which the modules that a script imports would lie, were they in its own folder."""
    endings = MODULE_ENDINGS.get(extension(script), ())
    return [join(parent(script), f"{name}.{ending}") for name in sorted(module_names(code)) for ending in endings]


class Programs:
    def __init__(self, inventory: Inventory, apart_from: Container[str] = ()) -> None:
        self._inventory, self._tree, self._apart_from = inventory, inventory.tree, apart_from
        self._naming_in = cache(lambda owner: Naming(Bundle(inventory, owner)))
        self._next = cache(lambda path: self._kept(self._used_by(path)))

    def files_from(self, starts: Iterable[str]) -> list[str]:
        reached = reached_from(self._kept(starts), self._next)
        return sorted(path for path in reached if self._tree.locate(path) == (Kind.FILE, path))

    def _kept(self, paths: Iterable[str]) -> list[str]:
        return [path for path in paths if path not in self._apart_from]

    def _used_by(self, path: str) -> Iterator[str]:
        """A program may print a page, but it does not follow the page's links."""
        tree = self._tree
        if path in tree.folders:
            yield from (each for each in tree.paths(path) if role_of(relative(each, path)) not in ("test", "fixture"))
        elif tree.locate(path).exists and kind_by_name(path) != "markdown":
            yield from self._naming_in(owner_or_itself(self._inventory, path)).named_by(path)
            if extension(path) in MODULE_ENDINGS and not self._inventory.owners_of(path):
                yield from modules_beside(path, code_without_remarks(tree.text_or_nothing(path, keep=False)))
