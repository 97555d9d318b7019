"""The `plugin_places` rows of files that declare Claude Code's hooks where no host reads any."""

from collections.abc import Iterator

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.plugins import HOSTS, KNOWN, Plugin, read_object
from auditor.collect.plugins.sources import files_under, is_there
from auditor.model.tables.plugins import PluginPlace
from auditor.parse.file_kinds import role_of
from auditor.parse.names import basename, join, parent, relative
from auditor.system.tree import Tree


def unloaded_hooks_of_plugin(inventory: Inventory, plugin: Plugin, host: str) -> Iterator[PluginPlace]:
    """A hooks.json anywhere in it, or another JSON file in its hooks folder. Hidden folders are other programs'."""
    tree, usual = inventory.tree, HOSTS[host]["parts"]["hooks"][0]
    wanted = join(plugin.folder, usual)
    known = {place for each in HOSTS.values() for place in (*each["parts"]["hooks"], *each.get("misplaced", ()))}
    for path in files_under(tree, plugin.folder):
        if not path.endswith(".json") or not (basename(path) == basename(usual) or parent(path) == parent(wanted)):
            continue
        inner = relative(path, plugin.folder)
        is_working = role_of(inner) == "working" and "/." not in f"/{inner}"
        if is_working and inner not in known and inventory.plugin_of(path) == plugin.folder and _has_hooks(tree, path):
            skill = inventory.skill_of(path)
            pages = [
                join(plugin.folder, "README.md"),
                join(parent(path), "README.md"),
                *([skill.entry] if skill else []),
            ]
            used = path in plugin.listed("hooks") or _is_named(tree, path, pages) or _is_for_copying(tree, path)
            row = PluginPlace(path=path, part="hooks", wanted=wanted, used=used, lies="unloaded")
            row.replaced = tree.locate(wanted).exists or any(each.get("hooks") for each in plugin.declared_to[host])
            yield row


def unloaded_hooks_of_project(tree: Tree) -> Iterator[PluginPlace]:
    for path, wanted in KNOWN["project"]["misplaced_hooks"].items():
        if is_there(tree, path) and _has_hooks(tree, path):
            used = _is_named(tree, path, ["README.md", join(parent(path), "README.md")])
            replaced = bool(read_object(tree, wanted).get("hooks"))
            yield PluginPlace(path=path, part="hooks", wanted=wanted, used=used, replaced=replaced, lies="unloaded")


def _has_hooks(tree: Tree, path: str) -> bool:
    events = read_object(tree, path).get("hooks")
    return isinstance(events, dict) and any(map(events.get, HOSTS[KNOWN["project"]["host"]]["events"]))


def _is_for_copying(tree: Tree, path: str) -> bool:
    """A file that names the project's settings tells users to put its hooks there."""
    return any(settings.encode() in tree.text_or_nothing(path) for settings in KNOWN["project"]["files"])


def _is_named(tree: Tree, path: str, pages: list[str]) -> bool:
    """A page that names the file may tell users to copy it into their settings."""
    return any(basename(path).encode() in tree.text_or_nothing(page) for page in pages)
