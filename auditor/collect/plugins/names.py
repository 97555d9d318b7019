"""The `called_names` rows: where a document names a skill, agent or command of one of this repository's plugins."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property, lru_cache, partial

from auditor.collect.inventory.bundle import Bundle
from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.plugins import KNOWN, Plugin, read_object
from auditor.collect.plugins.parts import SORTS, pages_of
from auditor.collect.plugins.shapes import closest
from auditor.collect.plugins.sources import files_under
from auditor.collect.rows import Rows
from auditor.model.errors import UnreadableError
from auditor.model.tables.plugins import CalledName
from auditor.parse.markdown import Document
from auditor.parse.names import basename, join, within
from auditor.parse.text import LineIndex, normalise
from auditor.system.tree import Kind

# Up to this many, a search for each name is quicker than one for every colon.
_FEW_PLUGINS = 4
_END = rb"(?![\w/*<{$@=\[:-]|\.\w)"
# Both start with a fixed byte, which makes the search of a large repository quick.
_AFTER_COLON = rb":(?<=[a-z0-9]:)([a-z][a-z0-9_-]*+(?::[a-z][a-z0-9_-]*+)*+)(?<![_-])" + _END
_AFTER_SLASH = rb"/(?<=[`\s(]/)(%s[a-z0-9-]++)(?<!-)" + _END
_BEFORE_COLON = rb"(?<![\w./:@$-])(/?)([a-z0-9][a-z0-9_-]*)\Z"
# In frontmatter, even if that is not valid YAML, or in a workflow's script.
_DECLARED = rb"""(?m)^\s*name: *["']?([\w:-]+)"""
_CALL_BEFORE = rb"(?i)(?:skills?|agents?|commands?|subagent_type)\W{1,8}\Z"
_CALL_AFTER = rb"(?i)\W{1,5}(?:skill|(?:sub-?)?agent|command)\b"


class _Offer:
    """What can be called in the plugins that go by one name."""

    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self.plugins: list[Plugin] = []

    @cached_property
    def _files(self) -> dict[str, str]:
        """The name that its path gives, for each file."""
        tree, files = self._inventory.tree, dict[str, str]()
        for plugin in self.plugins:
            files |= {path: name for key in SORTS for path, name in pages_of(tree, plugin, key).items()}
            for key, usual in (("workflows", "workflows"), ("outputStyles", "output-styles")):
                places = [join(plugin.folder, usual), *plugin.listed(key)]
                files |= {path: basename(path).partition(".")[0] for each in places for path in files_under(tree, each)}
            for place in (join(plugin.folder, "skills"), *plugin.listed("skills")):
                below = tree.entries(tree.locate(place).path) if tree.locate(place).kind is Kind.FOLDER else None
                files |= {join(each, "SKILL.md"): basename(each) for each in (join(place, n) for n in below or ())}
            skills = self._inventory.skills.values()
            files |= {each.entry: basename(each.folder) for each in skills if within(each.folder, plugin.folder)}
        return files

    @cached_property
    def names(self) -> set[str]:
        tables = [each.get("commands") for plugin in self.plugins for each in plugin.declarations]
        names = {*self._files.values(), *(name for table in tables if isinstance(table, dict) for name in table)}
        return names | {name.rpartition(":")[2] for name in names}

    @cached_property
    def declared_names(self) -> set[str]:
        tree, names = self._inventory.tree, set()
        for place in map(tree.locate, self._files):
            if place.kind is Kind.FILE:
                with suppress(UnreadableError):
                    if declared := re.search(_DECLARED, normalise(tree.read(place.path)[0])[0]):
                        names.add(declared[1].decode().rpartition(":")[2])
        for plugin in self.plugins:
            servers = read_object(tree, join(plugin.folder, ".mcp.json"))
            tables = [servers, *(each.get("mcpServers") for each in (servers, *plugin.declarations))]
            names.update(name for table in tables if isinstance(table, dict) for name in table)
        return names

    def has(self, name: str) -> bool:
        return name in self.names or name.rpartition(":")[2] in self.declared_names

    @cached_property
    def prefix(self) -> str:
        """The first word that most of its names share, with its hyphen."""
        words = Counter(name.partition("-")[0] + "-" for name in self.names if "-" in name)
        return next((word for word, count in words.most_common(1) if count > 1 and 2 * count > len(self.names)), "")


@lru_cache(maxsize=1)
def _offers(inventory: Inventory) -> dict[str, _Offer]:
    offers: dict[str, _Offer] = {}
    for plugin in inventory.plugins.values():
        for name in {each["name"] for each in plugin.declarations if isinstance(each.get("name"), str)}:
            offers.setdefault(name, _Offer(inventory)).plugins.append(plugin)
    return offers


def read_called_names(bundle: Bundle, rows: Rows) -> None:
    owner, offers = bundle.owner, _offers(bundle.inventory)
    row_type = CalledName.of(owner.kind)
    own = bundle.inventory.plugins[owner.plugin].declared("name") if owner.plugin else ""
    for path in bundle.documents if offers else ():
        with rows.reading(path, row_type):
            text, found = bundle.content(path).text, dict[str, CalledName]()
            lines, parsed = LineIndex(text), cache(partial(Document, text))
            for start, end, plugin, name in sorted([*_qualified(text, offers), *_bare(text, own, offers)]):
                written = text[start:end].decode()
                before, after = text[max(0, start - 40) : start].rpartition(b"\n")[2], text[end : end + 20]
                called = bool(written[0] == "/" or re.search(_CALL_BEFORE, before) or re.match(_CALL_AFTER, after))
                first = found.get(key := f"{plugin}:{name}")
                if first is None or first.set_aside or (called and not first.called):
                    row = row_type(path=path, line=lines.at(start), folder=owner.skill_folder, written=written)
                    row.plugin, row.name, row.called, row.role = plugin, name, called, bundle.roles[path]
                    _look_up(row, offers)
                    row.set_aside = "" if row.exists else _why_no_call(parsed(), start, name)
                    found[key] = row
            rows.add(*found.values())


def _qualified(text: bytes, offers: dict[str, _Offer]) -> Iterator[tuple[int, int, str, str]]:
    if len(offers) <= _FEW_PLUGINS and not any(f"{name}:".encode() in text for name in offers):
        return
    for name in re.finditer(_AFTER_COLON, text):
        near = text[max(0, name.start() - 80) : name.start()]
        last = near[len(near.rstrip(b"abcdefghijklmnopqrstuvwxyz0123456789_-")) :].decode()
        if last in offers and (plugin := re.search(_BEFORE_COLON, near)):
            yield name.start() - len(plugin[0]), name.end(), last, name[1].decode()


def _bare(text: bytes, own: str, offers: dict[str, _Offer]) -> Iterator[tuple[int, int, str, str]]:
    """Any other `/name` may be the host's, another plugin's or a route."""
    if own and (prefix := offers[own].prefix):
        for name in re.finditer(_AFTER_SLASH % re.escape(prefix.encode()), text):
            yield name.start(), name.end(), own, name[1].decode()


def _why_no_call(page: Document, start: int, name: str) -> str:
    if re.fullmatch(KNOWN["made_up_names"], name):
        return "made_up_name"
    region = page.region_at(start)
    return "sample" if region and (region.kind == "comment" or region.language in KNOWN["sample_languages"]) else ""


def _look_up(row: CalledName, offers: dict[str, _Offer]) -> None:
    if offers[row.plugin].has(row.name):
        return
    known = sorted(offers[row.plugin].names)
    homes = [name for name, offer in offers.items() if row.name in offer.names]
    row.exists = bool(homes) and ":" not in row.written
    if len(homes) == 1 and "-" in row.name:  # many plugins have a `setup`
        row.meant = f"{homes[0]}:{row.name}"
    elif near := closest(row.name, known) or next((each for each in known if each.endswith("-" + row.name)), ""):
        row.meant = f"{row.plugin}:{near}"
