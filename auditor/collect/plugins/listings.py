"""The `listings` rows of a walked manifest: the sources and skills that it lists, and the faults on the way to them."""

import re
from collections import defaultdict
from typing import Any, Literal, NamedTuple

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.plugins import HOSTS, KNOWN, MANIFESTS, listed_path
from auditor.collect.plugins.shapes import Part, settings_of, spelt
from auditor.collect.plugins.sources import is_fault
from auditor.collect.plugins.walked import walked_file
from auditor.model.errors import MalformedError, UnreadableError
from auditor.model.facts import Unread
from auditor.model.tables.surfaces import Listing
from auditor.parse.names import basename, join, parent, relative, within
from auditor.system.tree import Kind

HOST: str = KNOWN["surface_host"]
PLUGIN = MANIFESTS[HOST]
_MANIFEST_FOLDER = parent(PLUGIN)
# The values that lead to what is listed. A fault in any other is for `manifest_values` alone.
_ON_THE_WAY = re.compile(r"(plugins\[\d+\]\.)?(name|source|skills(\[\d+\])?)|plugins(\[\d+\])?|the manifest")
_OF_THE_MARKETPLACE = ("owner", "owner.name", "metadata", "metadata.pluginRoot")
# Null in one of these reads as if the key were absent.
_OPTIONAL = ("skills", "metadata", "pluginRoot")


class Source(NamedTuple):
    """The folder of a marketplace's local plugin."""

    folder: str
    # The folders under the entry's `skills`; None if that has the wrong shape.
    skills: list[str] | None


class ListedManifest:
    """A plugin's manifest or a marketplace, of the host whose marketplace is a surface."""

    def __init__(self, inventory: Inventory, path: str, kind: Literal["plugin", "marketplace"]) -> None:
        self.path, self._inventory = path, inventory
        self.root = parent(parent(path)) if parent(path).endswith(_MANIFEST_FOLDER) else "."
        self.listings: list[Listing] = []
        self.unread: list[Unread] = []
        # Of a plugin: the folders under `skills`, or None if they cannot be told.
        self.skills: list[str] | None = None
        # Of a marketplace: its local plugins, and whether those are sure to be all of them.
        self.sources: list[Source] = []
        self.has_unknown_sources = self.may_have_local_source = True
        self._parts: list[Part] = []
        if not self._open(HOSTS[HOST][kind]):
            return
        own: list[Part] = []
        by_entry: dict[str | int, list[Part]] = defaultdict(list)
        for part in self._parts:
            is_of_entry = part.pointer[:1] == ("plugins",) and len(part.pointer) > 1
            (by_entry[part.pointer[1]] if is_of_entry else own).append(part)
        has_entries = isinstance(self._file.at(("plugins",)), list)
        self._add_shapes(own, also=_OF_THE_MARKETPLACE if has_entries else ())
        if kind == "plugin" and isinstance(self._file.body, dict):
            self.skills = self._skills(own, 0, self.root)
        elif has_entries:
            self.has_unknown_sources = self.may_have_local_source = False
            for parts in by_entry.values():
                self._read_entry(parts)

    @property
    def has_faults(self) -> bool:
        """Such as may keep a skill from being installed."""
        return any(map(is_fault, self.listings)) or any(part.found and not part.tolerated for part in self._parts)

    def _open(self, shape: str) -> bool:
        if self._inventory.tree.locate(self.path).kind in (Kind.DANGLING, Kind.OUTSIDE):
            self._add("syntax", "", "a symbolic link that leads to nothing in the repository", "a file", None)
            return False
        try:
            self._file = walked_file(self._inventory, self.path, shape)
            self._parts = self._file.parts
        except MalformedError as error:
            self._add("syntax", "", error.reason, "JSON", error.line)
        except UnreadableError as error:
            self.unread.append(Unread(self.path, str(error), [Listing.table]))
        return bool(self._parts)

    def _add(self, about: Any, written: str, found: str, wanted: str, line: int | None) -> Listing:
        row = Listing(path=self.path, line=line, about=about, written=written, found=found, wanted=wanted)
        self.listings.append(row)
        return row

    def _add_shapes(self, parts: list[Part], entry: str = "", also: tuple[str, ...] = ()) -> None:
        for part in (part for part in parts if part.types):
            key = spelt(part.pointer)
            if (_ON_THE_WAY.fullmatch(key) or key in also) and not (part.value is None and key.endswith(_OPTIONAL)):
                self._add("shape", key, part.found, part.types, self._file.line(part.pointer)).entry = entry

    def _read_entry(self, parts: list[Part]) -> None:
        entry = parts[0].value
        source = next((part for part in parts if part.pointer[2:] == ("source",) and not part.types), None)
        is_remote = isinstance(entry, dict) and isinstance(entry.get("source"), dict)
        self.may_have_local_source |= not is_remote
        self.has_unknown_sources |= not (source or is_remote)
        folder = self._source_folder(source, entry) if source and not is_remote else None
        self._add_shapes([part for part in parts if folder or part.pointer[2:3] != ("skills",)], _identity(entry))
        if folder:
            self.sources.append(Source(folder, self._skills(parts, 2, folder)))

    def _source_folder(self, source: Part, entry: dict[str, Any]) -> str | None:
        plugin_root = self._file.at(("metadata", "pluginRoot"))
        is_from_root = source.value.startswith(".") or not (plugin_root and isinstance(plugin_root, str))
        folder = self._folder("source", self.root if is_from_root else join(self.root, plugin_root), source)
        if folder and folder != self.root and self._is_too_deep(folder, entry):
            folder = parent(folder)
            self.listings[-1].meant = "./" if folder == self.root else f"./{relative(folder, self.root)}"
        return folder

    def _skills(self, parts: list[Part], depth: int, start: str) -> list[str] | None:
        """The folders of the `skills` key that is `depth` steps into the file; None if it has the wrong shape."""
        under = [part for part in parts if part.pointer[depth : depth + 1] == ("skills",)]
        folders = [self._folder("skill", start, part) for part in under if not part.types]
        is_faulty = any(part.types and (part.value is not None or part.pointer[-1] != "skills") for part in under)
        return None if is_faulty else [folder for folder in folders if folder]

    def _folder(self, about: str, start: str, part: Part) -> str | None:
        """The real folder that a listed path means."""
        tree, written = self._inventory.tree, part.value
        place = tree.locate(listed_path(start, written))
        if place.kind is Kind.UNKNOWN:
            return None
        found = place.kind.value if place.exists and not written.startswith("/") else "nothing"
        if about == "skill" and found == "folder" and self._is_hollow(place.path):
            found = "nothing"
        row = self._add(about, written, found, "folder", self._file.line(part.pointer))
        # `"source": "github"` is a remote source that lacks its braces, and no path that lacks its `./`.
        is_remote_kind = about == "source" and written in settings_of("remote-source")["variants"]
        if found == "nothing" and part.found and (is_remote_kind or not part.meant):
            row.wanted = part.wanted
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
        if basename(source) == _MANIFEST_FOLDER:
            return True
        has_own = inventory.at(source) or locate(join(source, "skills")).exists
        return basename(source) == "skills" and source in inventory.parents and not has_own


def _identity(entry: Any) -> str:
    return str(entry.get("name") or entry.get("source") or entry if isinstance(entry, dict) else entry)[:200]
