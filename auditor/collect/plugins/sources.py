"""What the readers of plugins share: JSON and frontmatter with their lines, and the faults in `listings`."""

import codecs
from collections.abc import Iterator

from auditor.collect.rows import Rows
from auditor.model.tables.surfaces import Listing
from auditor.parse.data import Located, Pointer, json_lines, parse_json
from auditor.parse.frontmatter import Frontmatter, read_frontmatter
from auditor.parse.names import join
from auditor.parse.yaml_nodes import parse_yaml
from auditor.system.tree import Kind, Tree


class JsonFile(Located):
    def __init__(self, tree: Tree, path: str) -> None:
        """Raises MalformedError or UnreadableError."""
        raw, _, text, self.encoding = tree.content(path, keep=True)
        self.has_mark = raw.startswith(codecs.BOM_UTF8)
        super().__init__(path, parse_json(text.decode()), lambda: json_lines(text.decode()))


def frontmatter_file(path: str, source: str, *, lenient: bool = False) -> Located:
    """Raises MalformedError or UnreadableError."""
    lines: dict[Pointer, int] = {}
    body = parse_yaml(source, typed=not lenient, strict=not lenient, lines=lines)
    return Located(
        path, body or {}, lambda: {pointer: line + 1 for pointer, line in lines.items()} | {(): 1 + bool(body)}
    )


def listed_faults(rows: Rows) -> set[tuple[str, str]]:
    """The file and the key or path of each."""
    return {(row.path, row.written) for row in rows.so_far(Listing) if is_fault(row)}


def is_fault(row: Listing) -> bool:
    return row.found != "folder" or row.ignored or bool(row.meant)


def is_there(tree: Tree, path: str) -> bool:
    return tree.locate(path).exists and not tree.is_passed_over(path)


def frontmatter_at(tree: Tree, path: str) -> Frontmatter:
    return read_frontmatter(tree.text_or_nothing(path))


def files_under(tree: Tree, folder: str) -> Iterator[str]:
    """The audited files and links at or below a path."""
    if folder in tree.folders:
        for name, kind in sorted((tree.entries(folder) or {}).items()):
            if name in tree.folders[folder] and kind is Kind.FILE:
                yield join(folder, name)
            elif name in tree.folders[folder] or kind is Kind.FOLDER:
                yield from files_under(tree, join(folder, name))
    elif folder not in tree.passed_over and tree.locate(folder).kind not in (Kind.MISSING, Kind.UNKNOWN):
        yield folder
