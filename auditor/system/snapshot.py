"""A digest of each file that a run judged, so that a later command can tell whether the result still holds."""

import os
import re
import stat
import sys
from collections.abc import Iterable
from hashlib import sha256

from msgspec import Struct
from msgspec.structs import replace

from auditor.parse.names import from_disk, to_bytes, to_disk, way_to
from auditor.parse.patterns import Patterns, glob_pattern
from auditor.system.audited import is_our_output
from auditor.system.outputs import is_same_file
from auditor.system.tree import Tree

# What tools leave behind, and evaluations and results: none of it is the work.
BYPRODUCTS = (
    *("__pycache__/", ".*_cache/", ".hypothesis/", ".coverage", ".venv/", "venv/", ".tox/", "/target/", "/.ouroboros/"),
    *(f"{kind}-????????-????-????-????-????????????.*" for kind in ("eval", "brief", "form")),
    "*-after_*-*.json",
)

_ABSENT = "absent"
# In place of the digest of a report, or of the file that a command's output is redirected to. Either may change.
_OUTPUT = "output"
_CHUNK = 32 << 20


class Snapshot(Struct, kw_only=True):
    # The folder that was judged. In a result, the way to it from the results folder.
    root: str
    # A new file that matches one of these is a change.
    globs: list[str]
    # Whether the globs also match logs and what git ignores.
    ignored_too: bool = False
    files: dict[str, str]

    def seen_from(self, folder: str) -> "Snapshot":
        return replace(self, root=way_to(self.root, os.path.realpath(folder)))

    @property
    def digest(self) -> str:
        lines = (f"{path}\0{digest}\0" for path, digest in self.files.items() if digest != _OUTPUT)
        return sha256(to_bytes("".join(lines))).hexdigest()[:16]


def take_snapshot(
    root: str,
    globs: Iterable[str] = ("**",),
    paths: Iterable[str] = (),
    *,
    inputs: Iterable[str] = (),
    ignored_too: bool = False,
) -> Snapshot:
    """`paths`, from `root`, are recorded even if absent or ignored. So are `inputs`, from the current folder."""
    root, globs = os.path.realpath(root), sorted(globs)
    files = {path: _digest(root, path, spare_outputs=True) for path in _matching(root, globs, ignored_too)}
    named = [*paths, *(way_to(os.path.realpath(path), root) for path in inputs)]
    files |= {path: _digest(root, path) for path in named}
    return Snapshot(root=root, globs=globs, ignored_too=ignored_too, files=dict(sorted(files.items())))


def changes_since(snapshot: Snapshot, folder: str) -> list[str]:
    """Such as `notes.md has changed`. `folder` is the one that the snapshot is seen from."""
    root = os.path.normpath(os.path.join(folder, to_disk(snapshot.root)))
    if not os.path.isdir(root):
        return [f"the folder {from_disk(root)} is gone"]
    changes = []
    for path, then in snapshot.files.items():
        if then != _OUTPUT and (now := _digest(root, path)) not in (then, _OUTPUT):
            changes.append(f"{path} {'is gone' if now == _ABSENT else 'is new' if then == _ABSENT else 'has changed'}")
    if changes:
        return changes  # and the folder, which may not be the one that was judged, is not listed
    unseen = sorted(set(_matching(root, snapshot.globs, snapshot.ignored_too)) - snapshot.files.keys())
    return [f"{path} is new" for path in unseen if _digest(root, path, spare_outputs=True) != _OUTPUT]


def _matching(root: str, globs: list[str], ignored_too: bool) -> Iterable[str]:
    if not globs:
        return []
    tree = Tree(root, Patterns(BYPRODUCTS if ignored_too else (*BYPRODUCTS, "*.log")), every_file=ignored_too)
    return filter(re.compile("|".join(map(glob_pattern, globs)), re.DOTALL).fullmatch, tree.paths())


def _digest(root: str, path: str, *, spare_outputs: bool = False) -> str:
    located = os.path.join(root, to_disk(path))
    try:
        mode = os.lstat(located).st_mode
        if stat.S_ISLNK(mode):
            return f"link to {from_disk(os.readlink(located))}"
        if not stat.S_ISREG(mode):
            return "folder" if stat.S_ISDIR(mode) else "special"
        if is_same_file(located, sys.stdout) or is_same_file(located, sys.stderr):
            return _OUTPUT
        with open(located, "rb") as file:
            start = file.read(_CHUNK)
            if spare_outputs and is_our_output(start):
                return _OUTPUT
            digest = sha256(start)
            while chunk := file.read(_CHUNK):
                digest.update(chunk)
        return digest.hexdigest()[:12] + " executable" * bool(mode & stat.S_IXUSR)
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return _ABSENT
    except OSError:
        return "unreadable"
