"""The paths that have changed since a merge base."""

import hashlib
import os
import re

from auditor.model.errors import InputError, UnreadableError
from auditor.parse.names import from_bytes, to_bytes, to_disk, within
from auditor.system import git
from auditor.system.tree import Kind, Tree

_RAW_RECORD = re.compile(r":(\d+) (\d+) (\w+) (\w+) (\w)\d*\0([^\0]*)\0")


class Changes:
    def __init__(self, tree: Tree, revision: str) -> None:
        self._tree = tree
        base = git.ask(tree.root, "merge-base", git.commit_of(tree.root, revision), git.commit_of(tree.root, "HEAD"))
        if not base:
            raise InputError(f"--since: {revision!r} shares no history with HEAD{git.shallow_hint(tree.root)}")
        self.base = base.decode().strip()
        self.paths = self._tracked_changes() | self._untracked()

    def _tracked_changes(self) -> set[str]:
        # `git diff` would run clean filters and rewrite the index. Even diff-index may run them, so they are blanked.
        configured = git.ask(self._tree.root, "config", "-z", "--name-only", "--get-regexp", r"^filter\.") or b""
        blanks = {os.fsdecode(key): "" for key in configured.split(b"\0") if key}
        options = ("--raw", "-z", "--no-renames", "--relative", "--ignore-submodules=dirty")
        raw = git.demand(self._tree.root, "diff-index", *options, self.base, "--", settings=blanks)
        return {
            path
            for old_mode, new_mode, old, new, status, path in _RAW_RECORD.findall(from_bytes(raw))
            if status != "M" or old_mode != new_mode or new.strip("0") or not self._still_is(path, old_mode, old)
        }

    def _still_is(self, path: str, mode: str, blob: str) -> bool:
        """diff-index also names files of which only the time has changed."""
        try:
            if mode == "120000":
                data = to_bytes(self._tree.link_text(path) or "")
            elif self._tree.locate(path) == (Kind.FILE, path):
                data = self._tree.read(path)[0]
            else:
                return False
        except UnreadableError:
            return False
        digest = hashlib.sha1 if len(blob) == 40 else hashlib.sha256
        return any(
            digest(b"blob %d\0" % len(text) + text).hexdigest() == blob for text in (data, data.replace(b"\r\n", b"\n"))
        )

    def _untracked(self) -> set[str]:
        modes = self._tree.modes
        submodules = [path for path, mode in modes.items() if mode == "160000"]
        unadded = (path for path in self._tree.paths() if path not in modes)
        return {path for path in unadded if not any(within(path, sub) for sub in submodules)}

    def text_before(self, path: str) -> bytes:
        """What a changed file held at the merge base; empty for any other."""
        data = (
            git.ask(self._tree.root, "cat-file", "blob", f"{self.base}:./{to_disk(path)}")
            if path in self.paths
            else None
        )
        return data or b""
