"""The `plugin_places` rows: manifests, parts and skills that lie where their host does not look."""

import posixpath
from collections.abc import Iterator

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.plugins import HOSTS, KNOWN, MANIFESTS, MARKETPLACES, Plugin, read_object
from auditor.collect.inventory.scope import Scope
from auditor.collect.inventory.shipping import why_unshipped
from auditor.collect.plugins.parts import SORTS, is_named, is_note, pages_of
from auditor.collect.plugins.sources import frontmatter_at, is_there
from auditor.collect.plugins.unloaded_hooks import unloaded_hooks_of_plugin, unloaded_hooks_of_project
from auditor.collect.rows import Rows
from auditor.model.tables.plugins import Lies, PluginPlace
from auditor.parse.knowledge import load_each
from auditor.parse.names import basename, join, parent, relative, within
from auditor.system.tree import Tree

# The folders of a project in which hosts look for skills.
_OWN_FOLDERS = {path for host in load_each("hosts").values() for path in host["search"]["folders"] if path[0] == "."}


def read_places(inventory: Inventory, scope: Scope, rows: Rows) -> None:
    tree = inventory.tree
    for plugin in inventory.plugins.values():
        for host in (host for host in plugin.hosts if "misplaced" in HOSTS[host] and scope.covers(plugin.folder)):
            with rows.reading(plugin.owner.entry, PluginPlace):
                rows.add(*_misplaced(tree, plugin, host), *_unlisted(tree, plugin, host))
                rows.add(*_in_skills(inventory, plugin), *unloaded_hooks_of_plugin(inventory, plugin, host))
    for path, wanted in KNOWN["misplaced_marketplaces"].items():
        if is_there(tree, path) and {"owner", "plugins"} <= read_object(tree, path).keys():
            replaced = bool(inventory.marketplaces)
            rows.add(PluginPlace(path=path, part="marketplace", wanted=wanted, used=False, replaced=replaced))
    rows.add(*_in_other_case(inventory), *unloaded_hooks_of_project(tree))
    for folder in folders_of_skills(inventory):
        with rows.reading(folder, PluginPlace):
            rows.add(*flat_skills(inventory, folder))


def _misplaced(tree: Tree, plugin: Plugin, host: str) -> Iterator[PluginPlace]:
    others, declarations = [HOSTS[other] for other in plugin.hosts if other != host], plugin.declared_to[host]
    for place, (key, wanted) in HOSTS[host]["misplaced"].items():
        path = join(plugin.folder, place)
        if not is_there(tree, path):
            continue
        row = PluginPlace(path=path, part=key or "manifest", wanted=join(plugin.folder, wanted), used=False)
        row.replaced = tree.locate(row.wanted).exists or any(each.get(key) for each in declarations)
        if key:
            named = any(within(each, path) for each in plugin.listed(key))
            row.used = named or any(place in other["parts"].get(key, ()) for other in others)
        else:
            body = read_object(tree, path)
            row.used = "$schema" in body or any(place in other.get("also_reads", ()) for other in others)
            row.replaced = row.replaced or any(body.keys() <= entry.keys() for entry in declarations)
        yield row


def _unlisted(tree: Tree, plugin: Plugin, host: str) -> Iterator[PluginPlace]:
    """A manifest's key replaces the usual folder. That of a marketplace's entry adds to it."""
    manifest = plugin.declared_to[host][0] if host in plugin.manifests else {}
    for key in (key for key in SORTS if manifest.get(key)):
        table = manifest[key].values() if isinstance(manifest[key], dict) else ()
        sources = [join(plugin.folder, str(each.get("source"))) for each in table if isinstance(each, dict)]
        listed = [*plugin.listed(key), *map(posixpath.normpath, sources)]
        # A listed path that leads nowhere was probably meant for one of these, and is a fault of its own.
        if all(tree.locate(path).exists for path in listed):
            for path in _pages_in(tree, join(plugin.folder, key)):
                used = any(within(tree.locate(path).path, tree.locate(each).path) for each in listed)
                row = _page(tree, path, key, plugin.manifests[host], "unlisted", used)
                row.replaced = basename(path) in map(basename, pages_of(tree, plugin, key, host))
                yield row


def _in_skills(inventory: Inventory, plugin: Plugin) -> Iterator[PluginPlace]:
    tree = inventory.tree
    skills = [each for each in inventory.skills.values() if each.plugin == plugin.folder and not each.hidden]
    for skill, key in ((each.folder, key) for each in skills for key in SORTS if each.folder != plugin.folder):
        for path in _pages_in(tree, join(skill, key)):
            loaded = pages_of(tree, plugin, key)
            used = path in loaded or is_named(inventory, skill, path)
            row = _page(tree, path, key, join(plugin.folder, relative(path, skill)), "in_skill", used)
            row.folder, row.replaced = skill, basename(path) in map(basename, loaded)
            yield row


def folders_of_skills(inventory: Inventory) -> list[str]:
    """Those that a host reads as they are: its own in the project, and each plugin's."""
    return sorted({*_OWN_FOLDERS, *(join(folder, "skills") for folder in inventory.plugins)})


def flat_skills(inventory: Inventory, folder: str) -> Iterator[PluginPlace]:
    tree, plugin = inventory.tree, inventory.plugins.get(parent(folder))
    if folder not in inventory.skills:
        listed = {path for key in SORTS for path in pages_of(tree, plugin, key)} if plugin else set()
        for path in _pages_in(tree, folder):
            row = _page(tree, path, "skills", join(path[:-3], "SKILL.md"), "flat", path in listed)
            row.replaced = tree.locate(row.wanted).exists
            yield row


def _in_other_case(inventory: Inventory) -> Iterator[PluginPlace]:
    tree = inventory.tree
    places = tuple(f"/{place}" for place in (*MANIFESTS.values(), *MARKETPLACES) if "/" in place)
    homes = tuple(parent(place[1:]) for place in places)
    for folder in sorted(folder for folder in tree.folders if folder.endswith(homes)):
        for name in sorted(tree.folders[folder]):
            wanted = join(folder, name.lower())
            is_respelt = f"/{wanted}".endswith(places) and name.lower() not in tree.folders[folder]
            if is_respelt and not why_unshipped(parent(folder)):
                yield PluginPlace(path=join(folder, name), part="manifest", wanted=wanted, used=False, lies="case")


def _pages_in(tree: Tree, folder: str) -> list[str]:
    names = sorted(tree.folders.get(folder, ()))
    return [join(folder, name) for name in names if name.lower().endswith(".md") and not is_note(name)]


def _page(tree: Tree, path: str, part: str, wanted: str, lies: Lies, used: bool) -> PluginPlace:
    described = not used and "description" in frontmatter_at(tree, path).values
    return PluginPlace(path=path, part=part, wanted=wanted, used=used, lies=lies, described=described)
