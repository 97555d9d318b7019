"""Finds the surfaces, configured or detected, and reads each of them once."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from auditor.collect.inventory.owners import Inventory, Owner
from auditor.collect.surfaces.indexes import read_index
from auditor.collect.surfaces.lists import read_list
from auditor.collect.surfaces.marketplace import MANIFEST_FOLDER, MARKETPLACE, Manifests
from auditor.collect.surfaces.register import Reader, Register
from auditor.model.config import Surface
from auditor.model.errors import InputError, MalformedError, UnreadableError
from auditor.model.facts import SurfaceUsed, Unread
from auditor.model.tables import Listing, Registration
from auditor.parse.names import basename, grep_escape, join, parent, within
from auditor.parse.patterns import glob_pattern
from auditor.parse.text import normalise
from auditor.system.tree import Kind, Tree

DETECTED = (
    Surface("README.md", "markdown"),
    Surface("docs/index.md", "markdown"),
    Surface("tools/skills-manager/collections/*.json", "json", "skills.*.names"),
    Surface("skills/_shared/tests/test_cross_skill_links.py", "python", "SKILL_NAMES"),
    Surface(MARKETPLACE, "marketplace"),
)
_HOST_FOLDER = re.compile(r"\.[a-z]+-plugin")


class InUse(NamedTuple):
    used: SurfaceUsed
    # For each skill that it asks for, whether it is registered.
    registered: dict[str, bool | None]
    text: bytes | None


def tree_reader(tree: Tree) -> Reader:
    def read(path: str) -> bytes | None:
        place = tree.locate(path)
        return normalise(tree.read(place.path, keep=True)[0])[0] if place.kind is Kind.FILE else None

    return read


class Surfaces:
    def __init__(
        self,
        inventory: Inventory,
        configured: list[Surface] | None,
        read: Reader,
        *,
        strict: bool,
        gone: Iterable[str] = (),
    ) -> None:
        """If `strict`, a configured surface must exist. `gone` are files that only `read` still has."""
        self._inventory = inventory
        self._read = read
        self._gone = set(gone)
        self._manifests = Manifests(inventory, read)
        self.in_use: list[InUse] = []
        self.listings: list[Listing] = []
        self.unread: list[Unread] = []
        for surface in DETECTED if configured is None else configured:
            paths = self._files(surface.path, detected=configured is None)
            unlisted = [folder for folder in inventory.tree.unlisted if within(surface.path, folder)]
            self.unread += [Unread(f, inventory.tree.unlisted[f], ["registrations", "listings"]) for f in unlisted]
            if paths:
                self._use(surface, paths, detected=configured is None)
            elif configured is not None and strict and not unlisted:
                raise InputError(f"the configured surface {surface.path} does not exist; correct or remove it")
        self._read_other_manifests()

    @property
    def manifests(self) -> list[str]:
        return sorted(self._manifests.parsed)

    def _files(self, glob: str, *, detected: bool) -> list[str]:
        tree = self._inventory.tree
        if "*" in glob:
            matches = re.compile(glob_pattern(glob)).fullmatch
            fixed = parent(glob.partition("*")[0] + "*")
            listed = [
                join(folder, name) for folder, names in tree.folders.items() if within(folder, fixed) for name in names
            ]
            return sorted(filter(matches, {*listed, *self._gone}))
        if detected:
            if tree.exclude.covers(glob) or tree.is_ignored(glob):
                return []
            if (
                glob.endswith(".md")
                and parent(glob) in tree.folders
                and basename(glob) not in tree.folders[parent(glob)]
            ):
                glob = join(parent(glob), tree.spellings(parent(glob)).get(basename(glob).lower(), basename(glob)))
        return [glob] if glob in self._gone or tree.locate(glob).kind is Kind.FILE else []

    def _use(self, surface: Surface, paths: list[str], *, detected: bool) -> None:
        inventory = self._inventory
        registers = [each for path in paths if (each := self._register(surface, path, detected=detected))]
        folders = {folder for register in registers for folder in register.folders}
        unknown = {folder for register in registers for folder in register.unknown}
        if surface.kind == "marketplace":
            folders |= {folder for folder, skill in inventory.skills.items() if skill.unit in folders}
        names = {inventory.name(inventory.skills[folder]) for folder in folders} if detected else set()
        registered: dict[str, bool | None] = {}
        for skill in inventory.skills.values():
            if not detected or self._is_asked(surface, skill):
                listed = skill.folder in folders or inventory.name(skill) in names
                registered[skill.folder] = listed or (None if any(within(skill.folder, f) for f in unknown) else False)
        count = sum(each is not False for each in registered.values())
        if not registers or (detected and surface.kind == "markdown" and (not count or 2 * count < len(registered))):
            return
        text = registers[0].text if "*" not in surface.path else None
        self.in_use.append(
            InUse(SurfaceUsed(paths[0], surface.kind, detected, surface.path, surface.at), registered, text)
        )
        if surface.kind != "marketplace":
            self._keep(registers)

    def _register(self, surface: Surface, path: str, *, detected: bool) -> Register | None:
        if surface.kind == "marketplace":
            register, local = self._manifests.marketplace(path)
            return register if local or not detected else None
        try:
            data = self._read(path)
            if data is None:
                return None
            if surface.kind == "markdown":
                return read_index(self._inventory, path, data, by_name=surface.match == "name")
            return read_list(self._inventory, surface, path, data)
        except LookupError:
            if detected:
                return None
            reason = f"it has nothing at {surface.at}; correct the surface's `at`"
        except (MalformedError, UnreadableError) as error:
            reason = str(error)
        return Register(unknown={"."}, unread=[Unread(path, reason, ["registrations", "listings"])])

    def _is_asked(self, surface: Surface, skill: Owner) -> bool:
        if skill.hidden or skill.nested or skill.scaffold or "fixtures" in skill.folder.split("/"):
            return False
        if surface.kind != "marketplace":
            return skill.folder != "."
        folder = skill.folder
        while folder != ".":
            names = self._inventory.tree.entries(folder) or {}
            if MANIFEST_FOLDER in names:
                break
            if len(names) < 100 and any(map(_HOST_FOLDER.fullmatch, names)):
                return False
            folder = parent(folder)
        return True

    def _read_other_manifests(self) -> None:
        for folder, names in self._inventory.tree.folders.items():
            if basename(folder) == MANIFEST_FOLDER and not self._is_bundled(folder):
                if "marketplace.json" in names:
                    self._manifests.marketplace(join(folder, "marketplace.json"))
                self._manifests.plugin(parent(folder))
        self._keep(self._manifests.parsed[path].register for path in self.manifests)

    def _is_bundled(self, folder: str) -> bool:
        """Whether a manifest is a template or a test's input, rather than one that a host will load."""
        owner = self._inventory.owner(folder)
        in_a_skill = owner is not None and owner.folder not in (".", parent(folder))
        return in_a_skill or not {"tests", "test", "fixtures", "evals", "templates"}.isdisjoint(folder.split("/"))

    def _keep(self, registers: Iterable[Register]) -> None:
        for register in registers:
            self.listings += register.listings
            self.unread += register.unread

    def rows(self, audited: list[Owner]) -> list[Registration]:
        rows = []
        for used, registered, text in self.in_use:
            words = None
            for skill in audited:
                if skill.folder in registered:
                    name = self._inventory.name(skill)
                    row = Registration(
                        path=used.path,
                        folder=skill.folder,
                        skill=name,
                        entry=skill.entry,
                        kind=used.kind,
                        registered=registered[skill.folder],
                    )
                    if row.registered is False and text is not None and re.fullmatch(r"[\w-]+", name, re.ASCII):
                        words = set(re.findall(rb"[\w-]+", text)) if words is None else words
                        if name.encode() not in words:
                            row.pattern = f"(^|[^[:alnum:]_-]){grep_escape(name)}($|[^[:alnum:]_-])"
                    rows.append(row)
        return rows
