"""`--since`: what has changed since a merge base, and the skills that it can break."""

import hashlib
import os
import re

from auditor.collect.inventory.layout import design_doc_of
from auditor.collect.inventory.owners import Inventory, Owner
from auditor.collect.surfaces.surfaces import Surfaces, tree_reader
from auditor.model.config import Config
from auditor.model.errors import InputError, UnreadableError
from auditor.model.facts import SkillFacts
from auditor.parse.names import from_bytes, join, parent, to_bytes, to_disk, within
from auditor.parse.text import normalise
from auditor.system import git
from auditor.system.tree import Kind, Tree

_RAW_RECORD = re.compile(r":(\d+) (\d+) (\w+) (\w+) (\w)\d*\0([^\0]*)\0")


class Changes:
    def __init__(self, tree: Tree, revision: str) -> None:
        self._tree = tree
        base = git.ask(tree.root, "merge-base", git.commit_of(tree.root, revision), git.commit_of(tree.root, "HEAD"))
        if not base:
            raise InputError(f"--since: {revision!r} shares no history with HEAD{git.shallow_hint(tree.root)}")
        self._base = base.decode().strip()
        self.paths = self._tracked_changes() | self._untracked()

    def _tracked_changes(self) -> set[str]:
        # `git diff` would run clean filters and rewrite the index. Even diff-index may run them, so they are blanked.
        configured = git.ask(self._tree.root, "config", "-z", "--name-only", "--get-regexp", r"^filter\.") or b""
        blanks = {os.fsdecode(key): "" for key in configured.split(b"\0") if key}
        options = ("--raw", "-z", "--no-renames", "--relative", "--ignore-submodules=dirty")
        raw = git.ask(self._tree.root, "diff-index", *options, self._base, "--", settings=blanks)
        if raw is None:
            raise InputError(f"--since: git cannot compare the work tree with {self._base[:12]}")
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
        listed = (join(folder, name) for folder, names in self._tree.folders.items() for name in names)
        return {path for path in listed if path not in modes and not any(within(path, sub) for sub in submodules)}

    def _read_before(self, path: str) -> bytes | None:
        if path not in self.paths:
            return tree_reader(self._tree)(path)
        data = git.ask(self._tree.root, "cat-file", "blob", f"{self._base}:./{to_disk(path)}")
        return None if data is None else normalise(data)[0]

    def registrations(self, inventory: Inventory, config: Config, now: Surfaces) -> set[str]:
        """The skills that some surface registers now but did not before, or the reverse."""
        before = Surfaces(inventory, config.surfaces, self._read_before, strict=False, gone=self.paths)
        then, current = (
            {(each.used.path, folder) for each in side.in_use for folder, listed in each.registered.items() if listed}
            for side in (before, now)
        )
        return {folder for _, folder in then ^ current}

    def touched(self, inventory: Inventory, config: Config, facts: SkillFacts) -> set[Owner]:
        """The skills that hold a changed file, or rely on one."""
        changed = set(self.paths)
        for path in self.paths:
            while (path := parent(path)) not in changed:
                changed.add(path)
        tree, skills = self._tree, inventory.skills
        folders = {owner.folder for path in self.paths if (owner := inventory.owner(path))}
        folders |= {f for f, skill in skills.items() if design_doc_of(config, inventory.name(skill)) in self.paths}
        for submodule in (path for path in self.paths if tree.modes.get(path) == "160000"):
            folders |= {folder for folder in skills if within(folder, submodule)}
        relied_on = [(row.folder, target) for row in facts.references for target in (row.target, row.alternative)]
        relied_on += [(row.folder, os.path.normpath(join(parent(row.path), row.points_to))) for row in facts.symlinks]
        relied_on += [(row.folder, row.provider) for row in facts.imports if row.origin == "other_skill"]
        relied_on += [(row.folder, row.namesake) for row in facts.skills if row.namesake]
        for folder, target in relied_on:
            place = tree.locate(target.replace(os.sep, "/"))
            # A change inside a linked folder cannot break the link, unless it took the folder away.
            if place.path in (self.paths if place.kind is Kind.FOLDER else changed) or target in self.paths:
                folders.add(folder or "")
        if any(path.endswith(".gitignore") for path in self.paths):
            folders |= {row.folder or "" for row in facts.references if row.ships == "ignored"}
        return {skills[folder] for folder in folders if folder in skills}
