"""The manifests that `listings` covers: the faults in what they list, and the skills that their plugins would load."""

from typing import Any

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.plugins import HOSTS, KNOWN, MANIFESTS, MARKETPLACES, listed_path
from auditor.collect.plugins.shapes import Part, parts_of, spelt
from auditor.collect.plugins.sources import JsonFile, is_fault
from auditor.collect.surfaces.register import Register
from auditor.model.errors import MalformedError, UnreadableError
from auditor.model.facts import Unread
from auditor.model.tables.surfaces import Listing
from auditor.parse.data import Pointer
from auditor.parse.names import basename, join, parent, relative, within
from auditor.system.tree import Kind

HOST: str = KNOWN["surface_host"]
MARKETPLACE = next(path for path, host in MARKETPLACES.items() if host == HOST)
PLUGIN = MANIFESTS[HOST]
MANIFEST_FOLDER = parent(PLUGIN)


class Manifest:
    """One parsed manifest, which notes what it lists. Its shape says what is a fault on the way there."""

    def __init__(self, inventory: Inventory, path: str, shape: str) -> None:
        self.path = path
        self.register = Register()
        self.body: dict[str, Any] | None = None
        # The marketplace's entry that is being read.
        self.entry = ""
        self._inventory = inventory
        self._faults: dict[Pointer, Part] = {}
        if inventory.tree.locate(path).kind in (Kind.DANGLING, Kind.OUTSIDE):
            self._note("syntax", "", "a symbolic link that leads to nothing in the repository", "a file", None)
            return
        try:
            self._file = JsonFile(inventory.tree, path)
            self._faults = {part.pointer: part for part in parts_of(self._file.body, HOSTS[HOST][shape]) if part.found}
        except MalformedError as error:
            self._note("syntax", "", error.reason, "JSON", error.line)
        except UnreadableError as error:
            self.register.unread.append(Unread(path, str(error), ["listings"]))
        else:
            self.body = self.take()
            if self.body is not None:
                self.take("name")

    def _note(self, about: Any, written: str, found: str, wanted: str, line: int | None) -> Listing:
        row = Listing(path=self.path, line=line, about=about, written=written, found=found, wanted=wanted)
        row.entry = self.entry if about == "shape" else ""
        self.register.listings.append(row)
        return row

    @property
    def has_faults(self) -> bool:
        """Such as may keep a skill from being installed."""
        return any(map(is_fault, self.register.listings)) or any(not part.tolerated for part in self._faults.values())

    def take(self, *pointer: str | int, required: bool = True) -> Any:
        """The value if it has a type that its shape allows; otherwise None, and a note."""
        value, fault = self._file.at(pointer), self._faults.get(pointer)
        if not (fault and fault.types):
            return value
        if required or value is not None:
            self._note("shape", spelt(pointer), fault.found, fault.types, self._file.line(pointer))
        return None

    def folder(self, about: str, start: str, pointer: Pointer) -> str | None:
        """The real folder that a listed path means."""
        tree, written = self._inventory.tree, self._file.at(pointer)
        place = tree.locate(listed_path(start, written))
        if place.kind is Kind.UNKNOWN:
            return None
        found = place.kind.value if place.exists and not written.startswith("/") else "nothing"
        if about == "skill" and found == "folder" and self._is_hollow(place.path):
            found = "nothing"
        row = self._note(about, written, found, "folder", self._file.line(pointer))
        if found == "nothing" and (fault := self._faults.get(pointer)) and not fault.meant:
            row.wanted = fault.wanted
        row.ignored = found == "folder" and tree.is_ignored(place.path)
        if not place.exists and (meant := tree.namesake(place.path, start)):
            row.meant = f"./{meant}"
        # A listed SKILL.md is one fault, and not also a skill left out.
        return place.path if found == "folder" else parent(place.path) if place.path.endswith("SKILL.md") else None

    def _is_hollow(self, folder: str) -> bool:
        """Whether a folder among skills is neither a skill nor holds one."""
        inventory = self._inventory
        if parent(folder) not in inventory.parents or inventory.at(folder) or folder not in inventory.tree.folders:
            return False
        return basename(folder) != "skills" and not any(within(skill, folder) for skill in inventory.skills)

    def listed_folders(self, table: Pointer, source: str) -> list[str] | None:
        """The folders of a `skills` key; None if it has the wrong shape."""
        key = (*table, "skills")
        value = self.take(*key, required=False)
        if value is None:
            return [] if self._file.at(key) is None else None
        items = [key] if isinstance(value, str) else [(*key, index) for index in range(len(value))]
        paths = [item for item in items if self.take(*item) is not None]
        folders = [self.folder("skill", source, path) for path in paths]
        return [folder for folder in folders if folder] if paths == items else None


def _identity(entry: Any) -> str:
    return str(entry.get("name") or entry.get("source") or entry if isinstance(entry, dict) else entry)[:200]


class Manifests:
    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self._plugins: dict[str, list[str] | None] = {}
        self._local: dict[str, bool] = {}
        self.parsed: dict[str, Manifest] = {}

    def plugin(self, source: str) -> list[str] | None:
        """The folders that a plugin's own manifest adds; None if it cannot be told."""
        path = join(source, PLUGIN)
        if source not in self._plugins:
            self._plugins[source] = []
            if self._inventory.tree.locate(path).exists:
                manifest = self.parsed[path] = Manifest(self._inventory, path, "plugin")
                self._plugins[source] = None if manifest.body is None else manifest.listed_folders((), source)
        return self._plugins[source]

    def marketplace(self, path: str) -> tuple[Register, bool]:
        """What a marketplace registers, and whether it may have a plugin with a local source."""
        if path not in self._local:
            manifest = self.parsed[path] = Manifest(self._inventory, path, "marketplace")
            self._local[path] = self._read_marketplace(manifest)
        return self.parsed[path].register, self._local[path]

    def _read_marketplace(self, manifest: Manifest) -> bool:
        register = manifest.register
        plugins = None if manifest.body is None else manifest.take("plugins")
        if plugins is None:
            register.unknown.add(".")
            return True
        if manifest.take("owner") is not None:
            manifest.take("owner", "name")
        has_metadata = manifest.take("metadata", required=False)
        plugin_root = (has_metadata and manifest.take("metadata", "pluginRoot", required=False)) or "."
        root = parent(parent(manifest.path)) if parent(manifest.path).endswith(MANIFEST_FOLDER) else "."
        local = False
        for index, item in enumerate(plugins):
            manifest.entry, where = _identity(item), ("plugins", index)
            entry = manifest.take(*where)
            written = None if entry is None else manifest.take(*where, "source")
            if entry is not None:
                manifest.take(*where, "name")
            if written is None:
                register.unknown.add(".")
            local = local or not isinstance(written, dict)
            if isinstance(written, str):
                start = root if written.startswith(".") else join(root, plugin_root)
                if source := manifest.folder("source", start, (*where, "source")):
                    if source != root and self._is_too_deep(source, entry):
                        source = parent(source)
                        register.listings[-1].meant = "./" if source == root else f"./{relative(source, root)}"
                    self._load(register, source, manifest.listed_folders(where, source), source == root)
        return local

    def _is_too_deep(self, source: str, entry: dict[str, Any]) -> bool:
        """Whether the skills that a source fails to give would all come from the folder above it."""
        inventory, listed = self._inventory, entry.get("skills")
        locate = inventory.tree.locate
        paths = [path for path in (listed if isinstance(listed, list) else [listed]) if isinstance(path, str)]
        if source == "." or locate(join(source, PLUGIN)).exists:
            return False
        if paths:
            here, above = ([locate(join(start, path)).exists for path in paths] for start in (source, parent(source)))
            return not any(here) and 2 * sum(above) > len(above)
        if basename(source) == MANIFEST_FOLDER:
            return True
        has_own = inventory.at(source) or locate(join(source, "skills")).exists
        return basename(source) == "skills" and source in inventory.parents and not has_own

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
