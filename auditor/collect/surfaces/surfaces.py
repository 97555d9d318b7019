"""Finds the surfaces, configured or detected, and reads each of them once."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.owners import Owner
from auditor.collect.plugins.listings import HOST, ListedManifest
from auditor.collect.rows import Rows
from auditor.collect.surfaces.indexes import read_index
from auditor.collect.surfaces.lists import read_list
from auditor.collect.surfaces.marketplace import MARKETPLACE, Manifests
from auditor.collect.surfaces.register import Register
from auditor.model.config import Surface
from auditor.model.errors import InputError, MalformedError, UnreadableError
from auditor.model.facts import Note, SurfaceUsed, Unread
from auditor.model.tables import Row
from auditor.model.tables.surfaces import Listing, Registration, UninstalledSkill
from auditor.parse.names import basename, grep_escape, join, parent, within
from auditor.system.tree import Kind, Tree

DETECTED = (
    Surface("README.md", "markdown"),
    Surface("docs/index.md", "markdown"),
    Surface("tools/skills-manager/collections/*.json", "json", "skills.*.names"),
    Surface("skills/_shared/tests/test_cross_skill_links.py", "python", "SKILL_NAMES"),
    Surface(MARKETPLACE, "marketplace"),
)


class InUse(NamedTuple):
    used: SurfaceUsed
    # For each skill that it asks for, whether it is registered.
    registered: dict[str, bool | None]
    text: bytes | None


def _is_not_checked_out(tree: Tree, surface: Surface) -> bool:
    return any(within(surface.path, path) for path in tree.not_checked_out)


class Surfaces:
    def __init__(self, inventory: Inventory, rows: Rows) -> None:
        tree, configured = inventory.tree, inventory.config.surfaces
        self._inventory = inventory
        self._rows = rows
        self._manifests = Manifests(inventory)
        self.in_use: list[InUse] = []
        for surface in DETECTED if configured is None else configured:
            paths = self._files(surface.path, detected=configured is None)
            unlisted = [folder for folder in tree.unlisted if within(surface.path, folder)]
            for folder in unlisted:
                rows.lacks(folder, tree.unlisted[folder], Registration, Listing)
            if paths:
                with rows.reading(paths[0], Registration, Listing):
                    self._use(surface, paths, detected=configured is None)
            elif configured is not None and not (tree.revision or unlisted or _is_not_checked_out(tree, surface)):
                raise InputError(f"the configured surface {surface.path} does not exist; correct or remove it")
        self._read_other_manifests()

    @property
    def manifests(self) -> list[str]:
        return sorted(self._manifests.parsed)

    def _files(self, glob: str, *, detected: bool) -> list[str]:
        tree = self._inventory.tree
        if "*" in glob:
            return tree.matching(glob)
        if detected and tree.is_passed_over(glob):
            return []
        if detected and glob.endswith(".md") and parent(glob) in tree.folders and not tree.locate(glob).exists:
            glob = tree.as_spelt(glob)
        return [glob] if tree.locate(glob).kind is Kind.FILE else []

    def _use(self, surface: Surface, paths: list[str], *, detected: bool) -> None:
        registers = {path: each for path in paths if (each := self._register(surface, path, detected=detected))}
        if detected and surface.kind == "json":  # people also collect other people's skills
            registers = {path: each for path, each in registers.items() if each.lists_mostly_ours}
        if not registers:
            return
        registered = self._registered(surface, list(registers.values()), detected=detected)
        count = sum(each is not False for each in registered.values())
        if detected and surface.kind == "markdown" and (not count or 2 * count < len(registered)):
            if count:
                listed = f"{paths[0]} lists only {count} of {len(registered)} skills"
                self._rows.notes.append(Note(Registration.table, f"{listed}, so it is not taken for their index"))
            return
        path = max(registers, key=lambda path: len(registers[path].folders))
        text = registers[path].text if "*" not in surface.path else None
        self.in_use.append(InUse(SurfaceUsed(path, surface.kind, detected, surface.path, surface.at), registered, text))
        if surface.kind != "marketplace":
            self._keep(registers.values())

    def _registered(self, surface: Surface, registers: list[Register], *, detected: bool) -> dict[str, bool | None]:
        inventory = self._inventory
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
        return registered

    def _register(self, surface: Surface, path: str, *, detected: bool) -> Register | None:
        if surface.kind == "marketplace":
            register, local = self._manifests.marketplace(path)
            return register if local or not detected else None
        if self._inventory.tree.locate(path).kind is not Kind.FILE:
            return None
        try:
            data = self._inventory.tree.text_at(path)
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
        if skill.hidden or skill.nested or skill.scaffold:
            return False
        if surface.kind != "marketplace":
            return skill.folder != "."
        return skill.plugin in ("", ".") or HOST in self._inventory.plugins[skill.plugin].hosts

    def _read_other_manifests(self) -> None:
        for path in self._inventory.marketplaces:
            if path.endswith(MARKETPLACE):
                with self._rows.reading(path, Listing):
                    self._manifests.marketplace(path)
        for folder, plugin in self._inventory.plugins.items():
            if HOST in plugin.manifests:
                with self._rows.reading(plugin.manifests[HOST], Listing):
                    self._manifests.plugin(folder)
        self._keep(self._manifests.parsed[path] for path in self.manifests)

    def _keep(self, registers: Iterable[Register | ListedManifest]) -> None:
        for register in registers:
            self._rows.add(*register.listings)
            self._rows.unread += register.unread

    def rows(self, audited: list[Owner]) -> list[Row]:
        rows: list[Row] = []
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
            if used.kind == "marketplace":
                rows += self._uninstalled(used.path, registered, audited)
        return rows

    def _uninstalled(self, path: str, registered: dict[str, bool | None], audited: list[Owner]) -> Iterator[Row]:
        inventory, faulty = self._inventory, {each.path for each in self._manifests.parsed.values() if each.has_faults}
        loading = {inventory.skills[folder].plugin for folder in registered if registered[folder]}
        copied = self._copied_groups(path, registered) if False in registered.values() else set()
        beside = Counter((parent(folder), is_loaded) for folder, is_loaded in registered.items())
        for skill in (skill for skill in audited if registered.get(skill.folder) is False):
            plugin = inventory.plugins.get(skill.plugin)
            if plugin and within(skill.folder, join(plugin.folder, "agents")):
                continue  # it is loaded as an agent
            row = UninstalledSkill(path=skill.entry, folder=skill.folder, surface=path)
            row.among_copied = parent(skill.folder) in copied
            row.loaded_beside, row.left_out_beside = (beside[parent(skill.folder), each] for each in (True, False))
            row.beside_fault = not faulty.isdisjoint([path, *(plugin.manifests.values() if plugin else ())])
            row.plugin, row.plugin_loads = skill.plugin, skill.plugin in loading
            row.plugin_listed = bool(plugin and HOST in plugin.marketplaces)
            yield row

    def _copied_groups(self, path: str, registered: dict[str, bool | None]) -> set[str]:
        """The folders most of whose skills are loaded as copies, under their own names or with a prefix."""
        loaded = self._manifests.marketplace(path)[0].folders
        names = {basename(folder).split("-", words)[-1] for folder in loaded for words in range(3)}
        groups = defaultdict(list)
        for folder in registered.keys() - loaded:
            groups[parent(folder)].append(basename(folder) in names)
        return {group for group, copies in groups.items() if 2 * sum(copies) > max(2, len(copies))}
