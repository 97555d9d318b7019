"""One listing of the repository. Every question about a path is answered from it, in exact letter case."""

import os
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from auditor.model.errors import UnreadableError
from auditor.parse.names import (
    basename,
    from_bytes,
    join,
    lineage,
    parent,
    relative,
    to_disk,
    within,
)
from auditor.parse.patterns import Patterns, glob_pattern
from auditor.parse.text import Content, normalise
from auditor.system import git
from auditor.system.ignores import Ignores
from auditor.system.index import Index
from auditor.system.source import Folder, Source
from auditor.system.source import Kind as Kind

if TYPE_CHECKING:
    from auditor.system.revision import Revision

_NEVER_LISTED = (".git", "node_modules")
_APPLE_DOUBLE = "._"
_MOST_HOPS = 40
# For the loops over every path. Python 3.11 is slow to look up a member of an enum.
_FILE, _FOLDER, _MISSING = Kind.FILE, Kind.FOLDER, Kind.MISSING


class Place(NamedTuple):
    kind: Kind
    # With symbolic links resolved.
    path: str

    @property
    def exists(self) -> bool:
        return self.kind is _FILE or self.kind is _FOLDER


class Tree:
    def __init__(
        self,
        root: str,
        exclude: Patterns,
        *,
        revision: "Revision | None" = None,
        every_file: bool = False,
        unsaved: Mapping[str, str] | None = None,
    ) -> None:
        """Lists the folder `root`, or else a `revision` of it, in which every file is tracked.

        With `every_file`, ignore files are not applied.
        """
        self.root = root
        self.revision = revision
        self._source: Source = revision or Folder(root)
        self.exclude = exclude
        # The audited files and links of each audited folder.
        self.folders: dict[str, dict[str, Kind]] = {}
        self.ignored: set[str] = set()
        # All that is on disk but not audited: ignored, excluded or never listed.
        self.passed_over: set[str] = set()
        self.unlisted: dict[str, str] = {}
        self.unread_ignores: dict[str, str] = {}
        # The topmost paths that git has and the disk lacks: submodules, and what a sparse checkout leaves out.
        self.not_checked_out: set[str] = set()
        # How often `locate` has run into one of those. A reader that does so has not checked its file in full.
        self.lookups_not_checked_out = 0
        # What the revision that is compared with had and this lacks, each with its new path or else "".
        self.removed: Mapping[str, str] = {}
        self._entries: dict[str, dict[str, Kind] | None] = {}
        self._as_listed: dict[str, list[str]] = {}
        self._spellings: dict[str, dict[str, str]] = {}
        self._kept: dict[str, tuple[bytes, int]] = {}
        self._contents: dict[str, Content] = {}
        # The text of the files that an editor has not saved.
        self.unsaved = unsaved or {}
        # Where the disk has the content of a path that git spells otherwise, or checked out as text and not as a link.
        self.elsewhere: dict[str, str] = {}
        self._links_as_text: set[str] = set()
        self.index = Index(root, [] if revision else git.list_files(root, "--stage", "-t") or [])
        self.modes = self.index.modes
        self._walk(None if revision or every_file else Ignores(root, self._ignore_file))
        for path in self.index.skipped:
            self._mark_if_not_checked_out(path)

    def on_disk(self, path: str) -> str:
        """The full path of a file on disk. A revision has no such paths."""
        return f"{self.root}/{to_disk(self._in_source(path))}"

    def _in_source(self, path: str) -> str:
        return self.elsewhere.get(path, path)

    def entries(self, folder: str) -> dict[str, Kind] | None:
        """All that a real folder holds, audited or not; None if it cannot be listed."""
        if folder not in self._entries:
            try:
                kinds = self._source.entries(self._in_source(folder))
                self._as_listed[folder] = list(kinds)
                self._entries[folder] = self._as_committed(folder, kinds)
            except OSError as error:
                self._entries[folder] = None
                self.unlisted[folder] = error.strerror or "cannot be listed"
        return self._entries[folder]

    def entries_of(self, path: str) -> dict[str, Kind]:
        """Like `entries`, for any path and through links. Empty unless it leads to a folder."""
        place = self.locate(path)
        return (self.entries(place.path) if place.kind is Kind.FOLDER else None) or {}

    def _as_committed(self, folder: str, entries: dict[str, Kind]) -> dict[str, Kind]:
        if not self.modes and not self.unsaved:
            return entries
        prefix, listed = join(folder, ""), dict(entries)
        for name, kind in entries.items():
            path = prefix + name
            if self.modes.get(path) == "100644" and folder not in self.elsewhere:
                continue
            recorded = self.index.spelling(path)
            if recorded != path and basename(recorded) not in entries:
                path, listed[basename(recorded)] = recorded, listed.pop(name)
            if path != prefix + name or folder in self.elsewhere:
                self.elsewhere[path] = join(self.elsewhere.get(folder, folder), name)
            if kind is Kind.FILE and self.index.is_link_as_text(path):
                listed[basename(path)] = Kind.LINK
                self._links_as_text.add(path)
        return {basename(path): Kind.FILE for path in self.unsaved if parent(path) == folder} | listed

    def has_changed(self, folder: str) -> bool:
        """Whether a file has come or gone there since it was listed."""
        try:
            return list(self._source.entries(self._in_source(folder))) != self._as_listed.get(folder)
        except OSError:
            return folder in self._as_listed

    def forget_contents(self, unsaved: Mapping[str, str]) -> None:
        self.unsaved, self._kept, self._contents = unsaved, {}, {}

    def places_on_disk(self) -> dict[str, str]:
        """Each path whose content lies under another on disk, with that one. The judge proves anchors there."""
        ends = {link: self.locate(link) for link in sorted(self._links_as_text)}
        return self.elsewhere | {link: end.path for link, end in ends.items() if end.exists}

    def paths(self, top: str = ".") -> Iterator[str]:
        """The audited files and links under a real folder."""
        folders = self.folders if top == "." else self.folders_within(top)
        return (join(folder, name) for folder in folders for name in self.folders[folder])

    def matching(self, glob: str) -> list[str]:
        top = parent(re.split(r"[*?[]", glob)[0] + "*")
        return sorted(filter(re.compile(glob_pattern(glob), re.DOTALL).fullmatch, self.paths(top)))

    def folders_within(self, top: str) -> list[str]:
        names = self._sorted_folders
        below = names if top == "." else names[bisect_left(names, top + "/") : bisect_left(names, top + "0")]
        return [top, *below] if top != "." and top in self.folders else below

    @cached_property
    def _sorted_folders(self) -> list[str]:
        return sorted(self.folders)

    def namesake(self, path: str, folder: str, start: str = "") -> str:
        """The only file or folder under `folder` that has the last name of `path`, in any letter case; else empty.

        It is given as the way from `start`, which is `folder` by default.
        """
        found = [each for each in self._by_name.get(basename(path).lower(), ()) if within(each, folder)]
        return relative(found[0], start or folder) if len(found) == 1 else ""

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for folder, names in self.folders.items():
            paths[basename(folder).lower()].append(folder)
            for name in names:
                paths[name.lower()].append(join(folder, name))
        return paths

    def as_spelt(self, path: str) -> str:
        """`path` with its last name in the letter case that it has on disk."""
        return join(parent(path), self.spellings(parent(path)).get(basename(path).lower(), basename(path)))

    def spellings(self, folder: str) -> dict[str, str]:
        """The names in a real folder, by their lower case."""
        if folder not in self._spellings:
            self._spellings[folder] = {name.lower(): name for name in sorted(self.entries(folder) or ())}
        return self._spellings[folder]

    def _walk(self, around: Ignores | None) -> None:
        pending = [(".", around)]
        while pending:
            folder, ignores = pending.pop()
            entries = self.entries(folder)
            if not entries and folder != "." and (self.revision or self.modes.get(folder) == "160000"):
                self._mark_unknown(folder)  # a revision has no empty folders but submodules
            elif entries and entries.get(".git") is Kind.FILE and self._is_another_work_tree(folder):
                self.passed_over.add(folder)
            elif entries is not None:
                ignores = ignores and ignores.entering(folder, entries)
                pending += [(path, ignores) for path in self._keep(folder, entries, ignores)]

    def _is_another_work_tree(self, folder: str) -> bool:
        """A submodule has such a `.git` file too, and is in the index."""
        is_inside = folder != "." and bool(self.modes) and folder not in self.modes
        return is_inside and b"/worktrees/" in self._ignore_file(join(folder, ".git"))

    def _keep(self, folder: str, entries: dict[str, Kind], ignores: Ignores | None) -> list[str]:
        """Notes the audited files of a folder, and gives its audited folders."""
        kept = self.folders[folder] = {}
        prefix, below, excludes, ignoring = join(folder, ""), [], bool(self.exclude), ignores and ignores.has_any
        for name, kind in entries.items():
            path, is_folder = prefix + name, kind is _FOLDER
            if (
                name.startswith(_APPLE_DOUBLE)
                or name in _NEVER_LISTED
                or (excludes and self.exclude.verdict(path, folder=is_folder))
            ):
                self.passed_over.add(path)
            elif ignoring and ignores and ignores.covers(path, is_folder=is_folder):
                self.ignored.add(path)
                self.passed_over.add(path)
            elif is_folder:
                below.append(path)
            else:
                kept[name] = kind
        return below

    def _ignore_file(self, path: str) -> bytes:
        place = self.locate(path)
        try:
            return self.read(place.path, keep=True)[0] if place.kind is Kind.FILE else b""
        except UnreadableError as error:
            self.unread_ignores[path] = str(error)
            return b""

    def _mark_if_not_checked_out(self, path: str) -> None:
        while parent(path) not in self._entries:
            path = parent(path)
        if parent(path) in self.folders and basename(path) not in (self._entries[parent(path)] or ()):
            self._mark_unknown(path)

    def _mark_unknown(self, path: str) -> None:
        self._entries.pop(path, None)
        self._entries[parent(path)] = (self._entries[parent(path)] or {}) | {basename(path): Kind.UNKNOWN}
        self.not_checked_out.add(path)

    def locate(self, path: str) -> Place:
        """What is at `path`, following symbolic links but never out of the repository."""
        folder, _, name = path.rpartition("/")
        known = self._entries.get(folder or ".")
        kind = known.get(name) if known else None
        if kind is _FILE or kind is _FOLDER:
            return Place(kind, path)
        while known is None and folder:  # up to the nearest folder that is known to be real
            folder, _, name = folder.rpartition("/")
            known = self._entries.get(folder or ".")
        if known and name not in known and name not in ("", ".", ".."):
            return Place(_MISSING, path)
        return self._follow(path)

    def _follow(self, path: str) -> Place:
        # Each name still to be walked, and whether it came from a link's text.
        names = [(name, False) for name in reversed(path.split("/"))]
        here, kind, hops = ".", Kind.FOLDER, 0
        while names:
            name, linked = names.pop()
            if name in ("", "."):
                continue
            if name == "..":
                if here == ".":
                    return Place(Kind.OUTSIDE, path)
                here, kind = parent(here), Kind.FOLDER
                continue
            entries = self.entries(here) if kind is Kind.FOLDER else {}
            if entries is None or entries.get(name) is Kind.UNKNOWN:
                self.lookups_not_checked_out += entries is not None
                return Place(Kind.UNKNOWN, path)
            if name not in entries:
                return Place(Kind.DANGLING if linked else Kind.MISSING, path)
            if entries[name] is not Kind.LINK:
                here, kind = join(here, name), entries[name]
                continue
            text, hops = self.link_text(join(here, name)), hops + 1
            if text is None or hops > _MOST_HOPS:
                return Place(Kind.DANGLING if text else Kind.UNKNOWN, path)
            if text.startswith("/") or os.path.isabs(text):
                return Place(Kind.OUTSIDE, path)  # in any other checkout, even if not in this one
            names += [(part, True) for part in reversed(text.split("/"))]
        return Place(kind, here)

    def link_text(self, path: str) -> str | None:
        try:
            if path in self._links_as_text:
                return from_bytes(self._source.read(self._in_source(path))[0])
            return self._source.link_text(self._in_source(path))
        except (OSError, UnreadableError):
            return None

    def is_ignored(self, path: str) -> bool:
        return bool(self.ignored) and not self.ignored.isdisjoint(lineage(path))

    def is_unadded(self, path: str) -> bool:
        """Whether it is an audited file, or a folder of such files, that git's index lacks.

        A submodule's files are in another index.
        """
        if not self.modes or self.index.has(path):
            return False
        is_audited = (
            any(self.paths(path)) if path in self.folders else basename(path) in self.folders.get(parent(path), ())
        )
        return is_audited and not any(".git" in self.entries_of(folder) for folder in lineage(path) if folder != ".")

    def is_passed_over(self, path: str) -> bool:
        """Whether it is ignored or excluded."""
        return self.is_ignored(path) or self.exclude.covers(path)

    def size(self, path: str) -> int:
        try:
            return self._source.size(self._in_source(path))
        except (OSError, UnreadableError):
            return 0

    def content(self, path: str, *, keep: bool = False) -> Content:
        """The bytes and the text of the file that `path` leads to. Raises UnreadableError."""
        if path in self._contents:
            return self._contents[path]
        kind, real = self.locate(path)
        if kind is not _FILE:
            raise UnreadableError("not a file of the repository")
        raw, mode = self.read(real, keep=keep)
        content = Content(raw, mode, *normalise(raw))
        if real in self._kept:
            self._contents[path] = content
        return content

    def text_at(self, path: str, *, keep: bool = True) -> bytes:
        """The text of the file that `path` leads to, kept for the next reader. Empty if it leads to no file."""
        is_file = path in self._contents or self.locate(path).kind is _FILE
        return self.content(path, keep=keep).text if is_file else b""

    def text_or_nothing(self, path: str, *, keep: bool = True) -> bytes:
        """Like `text_at`, but empty if the file cannot be read. That is for the file's own reader to report."""
        with suppress(UnreadableError):
            return self.text_at(path, keep=keep)
        return b""

    def read(self, path: str, *, keep: bool = False) -> tuple[bytes, int]:
        """The bytes and mode of a located file. `keep` saves a second reading of a file that has two uses."""
        if path in self.unsaved:
            return self.unsaved[path].encode(), 0o755 if os.access(self.on_disk(path), os.X_OK) else 0o644
        if path in self._kept:
            return self._kept[path]
        content = self._source.read(self._in_source(path))
        if keep:
            self._kept[path] = content
        return content
