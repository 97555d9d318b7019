"""The folder in which a checklist's rows are re-run. Nothing outside it is read."""

import os
import posixpath
import re
from contextlib import suppress
from functools import cached_property

from auditor.evaluate.checklist.expectations import FileState
from auditor.evaluate.checklist.verifications import NotUnderstoodError
from auditor.parse.names import climbs, from_disk, join, within
from auditor.parse.patterns import Patterns, glob_pattern
from auditor.system.tree import Kind, Place, Tree

_PROSE = re.compile(
    r"(?:^| )(?:after|before|between|within|under|above|below|following|in|on|at|of|for|the|is)(?: |$)| `"
)
# Such as run.log, run.log.1, CLI_PROGRESS_LOG.md and logs/today.txt, but neither CHANGELOG.md nor log.py.
_LOG_FILE = re.compile(
    r"\.log(?:\.\d+)?$|(?:(?:^|/)logs?/(?:.*/)?|(?<![a-z])logs?(?![a-z]))[^/.]*(?:\.(?:md|txt|out|jsonl))?$",
    re.IGNORECASE,
)
# Another checklist or verdict repeats the very text that is looked for.
_CHECKLIST = re.compile("_EVAL_(?:CRITERIA|VERDICT)")


def without_remark(written: str) -> str:
    return re.sub(r" \([^()]*\)$", "", written)


def _is_program(path: str) -> bool:
    """Windows has no executable bit, and would say yes of every file."""
    if os.name != "nt":
        return os.access(path, os.X_OK)
    with open(path, "rb") as file:
        return path.lower().endswith((".exe", ".com", ".bat", ".cmd")) or file.read(2) == b"#!"


class Artifacts:
    def __init__(self, root: str, own_files: set[str]) -> None:
        """`own_files`, the manifest and its verdict, repeat every pattern and so are left out of wide searches."""
        self.root = os.path.realpath(root)
        self._tree = Tree(self.root, Patterns([]), every_file=True)
        self._own_files = own_files
        # What the verdict rests on: each path that was looked up, and each glob that was listed.
        self.paths_read: set[str] = set()
        self.globs_read: set[str] = set()

    def has(self, written: str) -> bool:
        with suppress(NotUnderstoodError):
            return bool(written) and "absent" not in self.states(written)[0]
        return False

    def is_executable(self, written: str) -> bool:
        return "executable" in self.states(written)[0]

    def states(self, written: str) -> tuple[set[FileState], str]:
        """All that is true of a path, and a few words for the verdict."""
        place, name = self._locate(written), without_remark(written).strip("`'\" ")
        if place.kind is Kind.FOLDER:
            return {"exists", "folder", "filled" if self._tree.entries(place.path) else "empty"}, f"{name} is a folder"
        paths = [self._tree.on_disk(place.path)] if place.exists else self._glob(place.path)
        if not paths:
            return {"absent"}, f"{name} not found"
        states: set[FileState] = {"exists", "file", "filled" if any(map(os.path.getsize, paths)) else "empty"}
        if all(map(_is_program, paths)):
            states.add("executable")
        return states, f"{name} found" + (", and is empty" if "empty" in states else "")

    def files(self, places: list[str]) -> list[str]:
        """The files to search, on disk. A place that has none raises FileNotFoundError, so it never shows 0 matches."""
        whole = " ".join(places)
        if self.has(whole):
            return self._files_at(whole)
        if _PROSE.search(whole):
            if re.search(r"\.\w", first := whole.split()[0]):
                self._files_at(first.rstrip(","))
            raise NotUnderstoodError("it says where to look in prose; name only files, folders or globs")
        words = without_remark(whole).split() if len(places) == 1 else places
        several = len(places) > 1 or all(map(self.has, words))
        return [path for place in (words if several and words else places) for path in self._files_at(place)]

    def count_named(self, folder: str, name: str) -> int:
        """The files at any depth of a folder whose name matches a glob."""
        if not (place := self._locate(folder)).exists:
            raise FileNotFoundError(f"{folder} not found")
        return len(self._glob(join(place.path, f"**/{name}")))

    def logs(self) -> list[str]:
        logs = [path for path in self._listed if _LOG_FILE.search(path) and not _CHECKLIST.search(path)]
        self.paths_read.update(logs)
        self.globs_read.add("**/*.log")
        return [self._tree.on_disk(path) for path in logs]

    def _files_at(self, written: str) -> list[str]:
        place = self._locate(written)
        if place.kind is Kind.FILE:
            return [self._tree.on_disk(place.path)]
        if paths := self._glob(join(place.path, "**") if place.exists else place.path):
            return paths
        raise FileNotFoundError(f"{written} not found")

    def _locate(self, written: str) -> Place:
        place = self._locate_exactly(written)
        return place if place.exists else self._locate_exactly(without_remark(written))

    def _locate_exactly(self, written: str) -> Place:
        path = written.strip("`'\" ").replace("\\", "/")
        home = from_disk(self.root).replace(os.sep, "/")
        if within(path, home):
            path = "." + path[len(home) :]
        elif re.match(r"[A-Za-z]:/", path):
            # A path from another machine is mapped through the artifacts folder's own name.
            _, found, rest = f"{path}/".rpartition(f"/{posixpath.basename(home)}/")
            path = f"./{rest}" if found else "/"
        path = posixpath.normpath(path)
        place = Place(Kind.OUTSIDE, path) if climbs(path) or path.startswith("~") else self._tree.locate(path)
        if place.kind is Kind.OUTSIDE:
            raise NotUnderstoodError(f"{written} is outside the artifacts folder; pass an --artifacts-root above it")
        if place.kind is Kind.UNKNOWN:
            raise NotUnderstoodError(f"{written} is in a folder that cannot be listed, or is not checked out")
        self.paths_read |= {path, place.path}
        return place

    def _glob(self, glob: str) -> list[str]:
        if "*" not in glob:
            return []
        paths = list(filter(re.compile(glob_pattern(glob)).fullmatch, self._listed))
        self.paths_read.update(paths)
        self.globs_read.add(glob)
        return [self._tree.on_disk(path) for path in paths]

    @cached_property
    def _listed(self) -> list[str]:
        tree = self._tree
        paths = [path for path in tree.paths() if tree.locate(path) == (Kind.FILE, path)]
        return sorted(path for path in paths if os.path.normpath(tree.on_disk(path)) not in self._own_files)
