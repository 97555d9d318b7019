"""The skills that a marketplace's plugins would load."""

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.plugins import MARKETPLACES
from auditor.collect.plugins.listings import HOST, PLUGIN, ListedManifest
from auditor.collect.surfaces.register import Register
from auditor.parse.names import join
from auditor.system.tree import Kind

MARKETPLACE = next(path for path, host in MARKETPLACES.items() if host == HOST)


class Manifests:
    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self.parsed: dict[str, ListedManifest] = {}

    def plugin(self, source: str) -> list[str] | None:
        """The folders that a plugin's own manifest adds; None if it cannot be told."""
        path = join(source, PLUGIN)
        if path not in self.parsed and self._inventory.tree.locate(path).exists:
            self.parsed[path] = ListedManifest(self._inventory, path, "plugin")
        return self.parsed[path].skills if path in self.parsed else []

    def marketplace(self, path: str) -> tuple[Register, bool]:
        """What a marketplace registers, and whether it may have a plugin with a local source."""
        if path not in self.parsed:
            self.parsed[path] = ListedManifest(self._inventory, path, "marketplace")
        manifest = self.parsed[path]
        register = Register(unknown={"."} if manifest.has_unknown_sources else set())
        for source in manifest.sources:
            self._load(register, source.folder, source.skills, source.folder == manifest.root)
        return register, manifest.may_have_local_source

    def _load(self, register: Register, source: str, listed: list[str] | None, at_root: bool) -> None:
        inventory, own = self._inventory, self.plugin(source)
        if listed is None or own is None:
            register.unknown.add(source)
        folders = [*(listed or ()), *(own or ())]
        particular = at_root and any(inventory.at(folder) for folder in listed or ())
        if particular:
            folders = listed or []
        else:
            folders.append(inventory.tree.locate(join(source, "skills")).path)
            if skill := inventory.at(source):
                register.folders.add(skill.folder)
        for folder in folders:
            skills = [inventory.at(folder)]
            if not any(skills) and inventory.tree.locate(folder).kind is Kind.FOLDER:
                skills = [inventory.at(join(folder, name)) for name in inventory.tree.entries(folder) or ()]
            register.folders.update(skill.folder for skill in skills if skill)
