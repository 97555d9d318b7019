"""Claude Code's manifests: their shape, and the skills that a marketplace's plugins would load."""

import posixpath
from typing import Any

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.plugins.sources import namesake
from auditor.collect.surfaces.register import Reader, Register, first_lines
from auditor.model.errors import MalformedError, UnreadableError
from auditor.model.facts import Unread
from auditor.model.tables.surfaces import Listing
from auditor.parse.data import JSON_TYPES, parse_json
from auditor.parse.names import basename, join, parent, relative, within
from auditor.system.tree import Kind

MANIFEST_FOLDER = ".claude-plugin"
MARKETPLACE = f"{MANIFEST_FOLDER}/marketplace.json"
PLUGIN = f"{MANIFEST_FOLDER}/plugin.json"


class Manifest:
    """One parsed manifest, which notes what it lists and where it departs from its format."""

    def __init__(self, inventory: Inventory, path: str, read: Reader) -> None:
        self.path = path
        self.register = Register()
        self.body: dict[str, Any] | None = None
        # The marketplace's entry that is being read.
        self.entry = ""
        self._inventory = inventory
        self._lines: dict[str, int] = {}
        try:
            data = read(path) or b""
            document = parse_json(data.decode())
        except MalformedError as error:
            self._note("syntax", "", error.reason, "JSON", error.line)
        except UnreadableError as error:
            self.register.unread.append(Unread(path, str(error), ["listings"]))
        else:
            self._lines = first_lines(data)
            self.body = self.take({"": document}, "", "the manifest", dict)
            if self.body is not None:
                self.take(self.body, "name", "name", str)

    def _note(self, about: Any, written: str, found: str, wanted: str, line: int | None) -> Listing:
        row = Listing(path=self.path, line=line, about=about, written=written, found=found, wanted=wanted)
        row.entry = self.entry if about == "shape" else ""
        self.register.listings.append(row)
        return row

    def take(self, table: dict[str, Any], key: str, where: str, *types: type, required: bool = True) -> Any:
        """`table[key]` if it is of one of `types`; otherwise None, and a note."""
        value = table.get(key)
        if isinstance(value, types):
            return value
        if required or value is not None:
            found = JSON_TYPES.get(type(value), "null" if key in table else "absent")
            line = self._lines.get(key) if where == key else None
            self._note("shape", where, found, " or ".join(JSON_TYPES[each] for each in types), line)
        return None

    def folder(self, about: str, start: str, written: str) -> str | None:
        """The real folder that a listed path means."""
        tree = self._inventory.tree
        place = tree.locate(posixpath.normpath(posixpath.join(start, written)))
        if place.kind is Kind.UNKNOWN:
            return None
        found = place.kind.value if place.exists and not written.startswith("/") else "nothing"
        if about == "skill" and found == "folder" and self._is_hollow(place.path):
            found = "nothing"
        row = self._note(about, written, found, "folder", self._lines.get(written))
        row.ignored = found == "folder" and tree.is_ignored(place.path)
        if not place.exists and (meant := namesake(tree, start, place.path)):
            row.meant = f"./{meant}"
        # A listed SKILL.md is one fault, and not also a skill left out.
        return place.path if found == "folder" else parent(place.path) if place.path.endswith("SKILL.md") else None

    def _is_hollow(self, folder: str) -> bool:
        """Whether a folder among skills is neither a skill nor holds one."""
        inventory = self._inventory
        if parent(folder) not in inventory.parents or inventory.at(folder) or folder not in inventory.tree.folders:
            return False
        return basename(folder) != "skills" and not any(within(skill, folder) for skill in inventory.skills)

    def listed_folders(self, table: dict[str, Any], where: str, source: str) -> list[str] | None:
        """The folders of a `skills` key; None if it has the wrong shape."""
        value = self.take(table, "skills", where + "skills", str, list, required=False)
        if value is None:
            return [] if table.get("skills") is None else None
        items = [value] if isinstance(value, str) else value
        paths = [self.take({"": item}, "", f"{where}skills[{index}]", str) for index, item in enumerate(items)]
        folders = [self.folder("skill", source, path) for path in paths if path is not None]
        return None if None in paths else [folder for folder in folders if folder]


def _identity(entry: Any) -> str:
    return str(entry.get("name") or entry.get("source") or entry if isinstance(entry, dict) else entry)[:200]


class Manifests:
    def __init__(self, inventory: Inventory, read: Reader) -> None:
        self._inventory = inventory
        self._read = read
        self._plugins: dict[str, list[str] | None] = {}
        self._local: dict[str, bool] = {}
        self.parsed: dict[str, Manifest] = {}

    def plugin(self, source: str) -> list[str] | None:
        """The folders that a plugin's own manifest adds; None if it cannot be told."""
        path = join(source, PLUGIN)
        if source not in self._plugins:
            self._plugins[source] = []
            if self._inventory.tree.locate(path).exists:
                manifest = self.parsed[path] = Manifest(self._inventory, path, self._read)
                self._plugins[source] = (
                    None if manifest.body is None else manifest.listed_folders(manifest.body, "", source)
                )
        return self._plugins[source]

    def marketplace(self, path: str) -> tuple[Register, bool]:
        """What a marketplace registers, and whether it may have a plugin with a local source."""
        if path not in self._local:
            manifest = self.parsed[path] = Manifest(self._inventory, path, self._read)
            self._local[path] = self._read_marketplace(manifest)
        return self.parsed[path].register, self._local[path]

    def _read_marketplace(self, manifest: Manifest) -> bool:
        body, register = manifest.body, manifest.register
        plugins = None if body is None else manifest.take(body, "plugins", "plugins", list)
        if body is None or plugins is None:
            register.unknown.add(".")
            return True
        if (owner := manifest.take(body, "owner", "owner", dict)) is not None:
            manifest.take(owner, "name", "owner.name", str)
        metadata = manifest.take(body, "metadata", "metadata", dict, required=False) or {}
        plugin_root = manifest.take(metadata, "pluginRoot", "metadata.pluginRoot", str, required=False) or "."
        root = parent(parent(manifest.path)) if parent(manifest.path).endswith(MANIFEST_FOLDER) else "."
        local = False
        for index, item in enumerate(plugins):
            where = f"plugins[{index}]"
            manifest.entry = _identity(item)
            entry = manifest.take({"": item}, "", where, dict)
            written = None if entry is None else manifest.take(entry, "source", f"{where}.source", str, dict)
            if entry is not None:
                manifest.take(entry, "name", f"{where}.name", str)
            if written is None:
                register.unknown.add(".")
            local = local or not isinstance(written, dict)
            if isinstance(written, str):
                start = root if written.startswith(".") else join(root, plugin_root)
                if source := manifest.folder("source", start, written):
                    if source != root and self._is_too_deep(source, entry):
                        source = parent(source)
                        register.listings[-1].meant = "./" if source == root else f"./{relative(source, root)}"
                    self._load(register, source, manifest.listed_folders(entry, f"{where}.", source), source == root)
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
