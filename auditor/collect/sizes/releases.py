"""The `releases` rows: each plugin's version, and a digest of what its users get."""

import re
from collections import defaultdict
from collections.abc import Iterator
from hashlib import sha256

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.plugins import Plugin
from auditor.collect.inventory.scope import Scope
from auditor.collect.rows import Rows
from auditor.collect.sizes.always import files_under
from auditor.model import limits
from auditor.model.tables.sizes import PluginRelease
from auditor.parse.file_kinds import role_of
from auditor.parse.knowledge import load_knowledge
from auditor.parse.names import ancestors, relative, within
from auditor.parse.patterns import Patterns
from auditor.parse.text import comparable_bytes
from auditor.system.tree import Tree

_RELEASE = load_knowledge("knowledge/context")["release"]
_FOR_MAINTAINERS = Patterns(_RELEASE["for_maintainers"])
_FROM_THE_ROOT = re.compile(rb"""PLUGIN_ROOT\}?["'\\]*/([\w.-]+)""")


def read_releases(inventory: Inventory, scope: Scope, rows: Rows) -> None:
    tree = inventory.tree
    for folder, plugin in inventory.plugins.items():
        if version := plugin.declared("version"):
            with rows.reading(plugin.owner.entry, PluginRelease):
                digest = sha256()
                for path, content in _contents(inventory, plugin):
                    digest.update(relative(path, folder).encode() + b"\0" + sha256(content).digest())
                path, line = _declared_at(tree, plugin, version)
                row = PluginRelease(path=path, line=line, root=folder, version=version, digest=digest.hexdigest()[:16])
                row.name = next(
                    str(each.get("name", "")) for each in plugin.declarations if each.get("version") == version
                )
                rows.add(row)


def _contents(inventory: Inventory, plugin: Plugin) -> Iterator[tuple[str, bytes]]:
    """At the root of a repository, only what the host loads counts, and what that names from the plugin's root."""
    tree, by_top = inventory.tree, defaultdict(list)
    for path in _shipped(inventory, plugin):
        by_top[path.partition("/")[0]].append(path)
    pending = list(by_top)
    if plugin.folder == "." and "." not in inventory.skills:
        loaded = {*_RELEASE["parts"], *(path.partition("/")[0] for path in _listed(plugin))}
        pending = [top for top in by_top if top in loaded or "." in plugin.listed("skills")]
    while pending:
        for path in by_top.pop(pending.pop(0), ()):
            yield path, (content := _content(tree, path))
            pending += (top.decode() for top in _FROM_THE_ROOT.findall(content))


def _listed(plugin: Plugin) -> set[str]:
    keys = ("skills", "agents", "commands", "hooks", "mcpServers")
    # Digests are stored, so the choice of files is fixed: a manifest at the top counts only as any other file does.
    manifests = [path for host, path in plugin.manifests.items() if not plugin.has_manifest_at_top(host)]
    return {*manifests, *(path for key in keys for path in plugin.listed(key))} - {plugin.folder}


def _shipped(inventory: Inventory, plugin: Plugin) -> Iterator[str]:
    """An install copies the whole folder, but nobody waits for an update that changes only a test or a note."""
    config, folder = inventory.config, plugin.folder
    used = _listed(plugin)
    unused = {config.baseline, *config.rule_dirs, *inventory.marketplaces, *inventory.left_out}
    for path in files_under(inventory.tree, folder):
        above = (path, *ancestors(path))
        if inventory.plugin_of(path) != folder or not unused.isdisjoint(above):
            continue
        skill = inventory.skill_of(path)
        if (
            skill
            and skill.folder != folder
            and within(skill.folder, folder)
            and not relative(path, folder).startswith(".")
        ):
            is_shipped = role_of(relative(path, skill.folder)) not in ("test", "fixture")
        else:
            is_shipped = not used.isdisjoint(above) or not _FOR_MAINTAINERS.covers(relative(path, folder))
        if is_shipped:
            yield path


def _content(tree: Tree, path: str) -> bytes:
    real = tree.locate(path).path
    if (size := tree.size(real)) > limits.FILE_BYTES:
        return b"%d" % size
    return comparable_bytes(tree.read(real)[0])


def _declared_at(tree: Tree, plugin: Plugin, version: str) -> tuple[str, int | None]:
    """A marketplace may give one version to many plugins, so there the line is not told."""
    for path in plugin.manifests.values():
        text = tree.text_at(path).decode()
        if found := re.search(rf'"version"\s*:\s*"{re.escape(version)}"', text):
            return path, text.count("\n", 0, found.start()) + 1
    return next(iter(plugin.marketplaces.values()), plugin.owner.entry), None
