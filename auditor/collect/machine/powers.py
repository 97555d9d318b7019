"""The powers of the hosts' own settings, commands and agents: the user's, and those of the folder they start in."""

import os
from collections.abc import Iterator
from fnmatch import fnmatchcase
from glob import escape, glob
from posixpath import normpath
from typing import Any

from msgspec.structs import replace

from auditor.collect.machine.disk import lies_in
from auditor.collect.machine.start import Start
from auditor.collect.powers.declarations import read_keys
from auditor.collect.powers.documents import Declared, load_document
from auditor.collect.powers.holdings import Holdings
from auditor.collect.powers.host_files import may_be_a_hosts, read_file
from auditor.collect.powers.scans import POWERS
from auditor.collect.reach.powers import settle_reach
from auditor.collect.rows import Rows
from auditor.model.powers import NOT_READ, Holder
from auditor.model.tables.powers import Power
from auditor.parse.names import extension, way_to, with_slashes
from auditor.parse.patterns import Patterns
from auditor.system.tree import Tree

File = dict[str, Any]
_UNREAD = POWERS["unread"]


class HostPowers:
    """Reads all of them as it is made. Its paths are absolute, since they lie in no one repository."""

    def __init__(self, start: Start) -> None:
        self._start = start
        self._seen: set[str] = set()
        self.powers: list[Power] = []
        self.not_read: list[str] = []
        home = start.absolute("~")
        self._read("user", home, self._users_files())
        for folder in start.paths("{up}"):
            if lies_in(folder, start.paths("{root}")[0]):
                files = POWERS["files"]["project"]
                self._read(
                    "project", folder, (each for file in files for each in _matching(folder, file["glob"], file))
                )
                if folder != home:
                    self._name_unread_in_project(folder)
        for top in POWERS["user_folders"]:
            for folder in self._users_folders(top):
                self._name_unread(folder, {name: f"{top}/{name}" for name in start.disk.entries(folder)})

    def _name_unread_in_project(self, folder: str) -> None:
        paths = (each for pattern in (".*", ".*/*") for each in glob(pattern, root_dir=folder))
        self._name_unread(folder, {each: inner for each in paths if may_be_a_hosts(inner := way_to(each, "."))})

    def _name_unread(self, folder: str, entries: dict[str, str]) -> None:
        """`entries` are the files and folders to look at, each with the path that it would have in a project."""
        read = ["/".join(file["glob"].split("/")[:2]) for file in POWERS["files"]["project"]]
        known = [*read, *_UNREAD["installed"], *(f"*/{name}" for name in _UNREAD["records"])]
        for entry, inner in sorted(entries.items()):
            path = os.path.join(folder, entry)
            is_known = extension(inner) in _UNREAD["prose"] or any(fnmatchcase(inner, each) for each in known)
            if not is_known and os.path.realpath(path) not in self._seen:
                self.not_read.append(f"{with_slashes(path)}: a host may read it")

    def _users_folders(self, top: str) -> list[str]:
        return [folder for each in POWERS["user_folders"].get(top, ()) for folder in self._start.paths(each)]

    def _users_files(self) -> Iterator[tuple[str, File]]:
        for file in POWERS["files"]["user"]:
            yield from ((path, file) for path in self._start.paths(file["glob"]) if os.path.lexists(path))
        for file in POWERS["files"]["project"]:
            top, _, rest = file["glob"].partition("/")
            for folder in self._users_folders(top):
                yield from _matching(folder, rest, file)

    def _read(self, holder: Holder, folder: str, files: Iterator[tuple[str, File]]) -> None:
        """A host follows a link wherever it leads, so a file outside the folder is read from its own."""
        by_root: dict[str, Holdings] = {}
        for path, file in files:
            if (real := os.path.realpath(path)) in self._seen:
                continue
            self._seen.add(real)
            root = folder if lies_in(real, folder) else os.path.dirname(real)
            if root not in by_root:
                tree = Tree(root, Patterns(["*"]), every_file=True)  # lists only what it is asked about
                by_root[root] = Holdings(Rows(tree, frozenset([Power.table])), holder, ".")
            self._read_file(by_root[root], way_to(real, root), file)
        for root, holdings in by_root.items():
            self._take(holdings.rows, with_slashes(root), with_slashes(folder))

    def _read_file(self, holdings: Holdings, path: str, file: File) -> None:
        read_file(holdings, path, file["sort"], file["hosts"])
        if "projects" in file:
            with holdings.reading(path):
                projects = Declared(load_document(holdings, path), file["hosts"]).at(file["projects"])
                own = (self._start.here, *self._start.paths("{root}"))
                for project in projects.members():
                    if project.pointer[-1] in (*own, *map(with_slashes, own)):
                        read_keys(holdings, project, POWERS["keys"][file["sort"]])

    def _take(self, rows: Rows, root: str, owner: str) -> None:
        powers = rows.so_far(Power)
        for power in settle_reach(powers, {power.path for power in powers}):
            self.powers.append(replace(power, owner=owner, path=normpath(f"{root}/{power.path}")))
        self.not_read += [f"{root}/{each.path}: {each.reason}" for each in rows.unread]
        self.not_read += [f"{root}/{note.text.removeprefix(NOT_READ)}" for note in rows.notes]


def _matching(folder: str, pattern: str, file: File) -> Iterator[tuple[str, File]]:
    """As in a repository, a `*` that starts a file's name also leads through folders."""
    paths = glob(os.path.join(escape(folder), pattern.replace("/*", "/**/*")), recursive=True, include_hidden=True)
    return ((path, file) for path in sorted(paths) if not os.path.isdir(path))
