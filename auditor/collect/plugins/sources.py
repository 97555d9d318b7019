"""What the readers of plugins share: JSON and frontmatter with their lines, and the faults in `listings`."""

import codecs
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from yaml.nodes import MappingNode, Node, SequenceNode

from auditor.collect.rows import Rows
from auditor.model.errors import UnreadableError
from auditor.model.tables.surfaces import Listing
from auditor.parse.data import Pointer, json_lines, parse_json
from auditor.parse.frontmatter import Frontmatter, read_frontmatter
from auditor.parse.names import basename, join, relative
from auditor.parse.text import normalise
from auditor.parse.yaml_nodes import parse_yaml
from auditor.system.tree import Kind, Tree


class JsonFile:
    def __init__(self, tree: Tree, path: str) -> None:
        """Raises MalformedError or UnreadableError."""
        place = tree.locate(path)
        if place.kind is not Kind.FILE:
            raise UnreadableError("not a file of the repository")
        self.path = path
        raw = tree.read(place.path, keep=True)[0]
        text, self.encoding = normalise(raw)
        self._text, self.has_mark = text.decode(), raw.startswith(codecs.BOM_UTF8)
        self.body: Any = parse_json(self._text)

    @cached_property
    def _lines(self) -> dict[Pointer, int]:
        return json_lines(self._text)

    def line(self, pointer: Pointer) -> int:
        """Of a value or, if it is absent, of what should hold it."""
        while pointer not in self._lines:
            pointer = pointer[:-1]
        return self._lines[pointer]


class FrontmatterFile:
    def __init__(self, path: str, frontmatter: Frontmatter) -> None:
        """Raises MalformedError or UnreadableError."""
        self.path, self._frontmatter = path, frontmatter
        self.body: Any = parse_yaml(frontmatter.source) or {}

    def line(self, pointer: Pointer) -> int:
        node: Node | None = self._frontmatter.node
        start = 0
        for step in pointer:
            pairs: dict[Any, Any] = (
                dict(enumerate((item, item) for item in node.value)) if isinstance(node, SequenceNode) else {}
            )
            pairs = (
                {str(key.value): (key, item) for key, item in node.value} if isinstance(node, MappingNode) else pairs
            )
            if step not in pairs:
                break
            start, node = pairs[step][0].start_mark.index, pairs[step][1]
        return self._frontmatter.source.count("\n", 0, start) + 2 if node else 1


def listed_faults(rows: Rows) -> set[tuple[str, str]]:
    """The file and the key or path of each."""
    listings = (row for row in rows.tables[Listing.table] if isinstance(row, Listing))
    return {(row.path, row.written) for row in listings if is_fault(row)}


def is_fault(row: Listing) -> bool:
    return row.found != "folder" or row.ignored or bool(row.meant)


def is_there(tree: Tree, path: str) -> bool:
    return tree.locate(path).exists and not tree.is_passed_over(path)


def frontmatter_at(tree: Tree, path: str) -> Frontmatter:
    """Empty for a file that cannot be read, which the table of that file reports."""
    try:
        return read_frontmatter(tree.text_at(path), "utf-8")
    except UnreadableError:
        return Frontmatter("absent", {})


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
    found = tree.only_one_called(basename(path), folder)
    return found and relative(found, folder)
