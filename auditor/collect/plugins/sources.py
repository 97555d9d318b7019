"""What the readers of plugins share: JSON files with their lines, and the faults that `listings` already holds."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Any

from auditor.collect.rows import Rows
from auditor.model.errors import UnreadableError
from auditor.model.tables.surfaces import Listing
from auditor.parse.data import Pointer, json_lines, parse_json
from auditor.parse.names import basename, join, relative, within
from auditor.parse.text import normalise
from auditor.system.tree import Kind, Tree


class JsonFile:
    def __init__(self, tree: Tree, path: str) -> None:
        """Raises MalformedError or UnreadableError."""
        place = tree.locate(path)
        if place.kind is not Kind.FILE:
            raise UnreadableError("not a file of the repository")
        self.path = path
        self._text = normalise(tree.read(place.path, keep=True)[0])[0].decode()
        self.body: Any = parse_json(self._text)

    @cached_property
    def _lines(self) -> dict[Pointer, int]:
        return json_lines(self._text)

    def line(self, pointer: Pointer) -> int:
        """Of a value or, if it is absent, of what should hold it."""
        while pointer not in self._lines:
            pointer = pointer[:-1]
        return self._lines[pointer]


def listed_faults(rows: Rows) -> set[tuple[str, str]]:
    """The file and the key or path of each."""
    listings = (row for row in rows.tables[Listing.table] if isinstance(row, Listing))
    return {(row.path, row.written) for row in listings if row.found != "folder" or row.ignored or row.meant}


def files_under(tree: Tree, folder: str) -> Iterator[str]:
    """The audited files and links at or below a path."""
    if folder in tree.folders:
        for name, kind in sorted((tree.entries(folder) or {}).items()):
            if kind is Kind.FOLDER or name in tree.folders[folder]:
                yield from files_under(tree, join(folder, name))
    elif folder not in tree.passed_over and tree.locate(folder).kind not in (Kind.MISSING, Kind.UNKNOWN):
        yield folder


def namesake(tree: Tree, folder: str, path: str) -> str:
    """The one file or folder under `folder` that has the last name of `path`, in any letter case; from `folder`."""
    found = [each for each in _by_name(tree).get(basename(path).lower(), ()) if within(each, folder)]
    return relative(found[0], folder) if len(found) == 1 else ""


@lru_cache(maxsize=1)
def _by_name(tree: Tree) -> dict[str, list[str]]:
    paths = defaultdict(list)
    for folder, names in tree.folders.items():
        for path in (folder, *(join(folder, name) for name in names)):
            paths[basename(path).lower()].append(path)
    return paths
