"""Goes through the skills, the plugins and the project, to each file that can hold a power."""

from typing import Any

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.owners import ENTRY, Owner
from auditor.collect.inventory.plugins import HOSTS, Plugin, manifest_for, source_of
from auditor.collect.inventory.scope import Scope
from auditor.collect.plugins.parts import pages_of
from auditor.collect.plugins.sources import JsonFile, files_under
from auditor.collect.powers.declarations import read_document, read_keys
from auditor.collect.powers.documents import Declared
from auditor.collect.powers.holdings import Holdings, Where
from auditor.collect.powers.host_files import name_loose_scripts, name_unread, read_file
from auditor.collect.powers.known_files import known_files
from auditor.collect.powers.pages import read_blocks, read_page
from auditor.collect.powers.scans import POWERS
from auditor.collect.reach.programs import Programs
from auditor.collect.rows import Rows
from auditor.model.tables.powers import Power
from auditor.parse.file_kinds import kind_by_name, role_of
from auditor.parse.names import basename, extension, join, lineage, relative, within
from auditor.parse.text import counted
from auditor.system.tree import Kind, Tree


def read_powers(inventory: Inventory, scope: Scope, rows: Rows) -> None:
    holdings: dict[Owner, Holdings] = {}
    for owner in scope.owners:
        if owner.kind != "prompt":
            holdings[owner] = Holdings(rows, owner.kind, owner.folder, owner.plugin)
    plugins = {owner.folder: each for owner, each in holdings.items() if owner.kind == "plugin"}
    project = Holdings(rows, "project", ".")
    for path, (host, root) in inventory.marketplaces.items():
        with project.reading(path):
            _read_marketplace(JsonFile(inventory.tree, path), host, root, scope, plugins, project)
    for owner, each in holdings.items():
        if owner.kind == "skill":
            _read_skill(inventory, owner, each)
        else:
            _read_plugin(inventory.plugins[owner.folder], each)
        for path, file in known_files(inventory.tree, owner.folder, owner.kind):
            read_file(each, path, file["sort"], file["hosts"])
        _read_files(inventory, owner, each, scope)
    for path, file in project_files(inventory.tree, scope):
        read_file(project, path, file["sort"], file["hosts"])
    _read_what_the_project_runs(inventory, project)
    _name_what_is_left(inventory, scope, holdings, project)


def _read_what_the_project_runs(inventory: Inventory, project: Holdings) -> None:
    """The programs that those in the project's commands lead to. A skill or plugin lists its own."""
    programs = Programs(inventory)
    for start, hosts in project.programs():
        for path in programs.files_from([start]):
            if not inventory.owners_of(path):
                project.add_file(path, hosts)


def _name_what_is_left(inventory: Inventory, scope: Scope, holdings: dict[Owner, Holdings], project: Holdings) -> None:
    read = project.read.union(*(each.read for each in holdings.values()))
    read.update([place.path for place in map(inventory.tree.locate, read)])
    owned = {path for owner in holdings for path in inventory.files(owner)}
    for owner, each in holdings.items():
        name_unread(each, (path for path in inventory.files(owner) if path not in read))
    rest = (path for path in sorted(inventory.tree.paths()) if path not in read and path not in owned)
    loose = [path for path in rest if scope.covers(path) and not _is_accounted_for(inventory, path)]
    name_unread(project, loose)
    for path, reason in sorted(inventory.tree.unlisted.items()):
        project.rows.lacks(path, reason, Power)
    for path in filter(scope.covers, inventory.broken_entries):
        project.not_read(path, "a link to no skill of the repository")
    for path in sorted(inventory.tree.passed_over - {".git"}):
        if not holdings.keys().isdisjoint(inventory.owners_of(path)) and not inventory.tree.is_passed_over(path):
            project.not_read(path, "left by another tool")
    name_loose_scripts(project, loose)


def _is_accounted_for(inventory: Inventory, path: str) -> bool:
    """Whether it is a link to a skill, or in a skill or plugin that is not being listed."""
    if not inventory.left_out.keys().isdisjoint(lineage(path)) or path in inventory.broken_entries:
        return True
    is_shelf = any(map(inventory.at, (join(path, name) for name in inventory.tree.entries_of(path))))
    return bool(is_shelf or inventory.at(path) or inventory.skill_of(path))


def _read_skill(inventory: Inventory, skill: Owner, holdings: Holdings) -> None:
    read_page(holdings, skill.entry, "skills")
    plugin = inventory.plugins.get(skill.folder)
    for host, path in plugin.manifests.items() if plugin else ():
        holdings.add("permission", "the skill's folder is a whole plugin", Where(path, [host]))


def _read_plugin(plugin: Plugin, holdings: Holdings) -> None:
    tree = holdings.tree
    if any(isinstance(each.get("commands"), dict) for each in plugin.declarations):
        holdings.not_read(plugin.owner.entry, "commands that are declared in a table")
    for host in plugin.hosts:
        if manifest := manifest_for(tree, host, plugin.folder):
            read_document(holdings, manifest, "manifest", [host])
        for sort, places in HOSTS[host]["parts"].items():
            if sort in ("agents", "commands"):
                for path in pages_of(tree, plugin, sort, host):
                    read_page(holdings, path, sort, [host] if sort == "agents" else None)
            elif sort in POWERS["keys"]:
                for path in (path for place in places for path in files_under(tree, join(plugin.folder, place))):
                    if sort != "skills" and extension(path) == "json":
                        read_document(holdings, path, sort, [host])
            elif sort not in POWERS["unread"]["harmless_parts"]:
                for path in (join(plugin.folder, place) for place in places):
                    if tree.locate(path).exists:
                        holdings.not_read(path, f"a plugin's {sort}")


def _read_marketplace(
    file: JsonFile, host: str, root: str, scope: Scope, plugins: dict[str, Holdings], project: Holdings
) -> None:
    """An entry may declare all that a manifest does."""
    document, elsewhere = Declared(file, [host]), 0
    for entry in document.at("plugins").members():
        folder = source_of(project.tree, host, root, file.body, entry.value)
        elsewhere += folder is None
        if not scope.covers(file.path):  # a row outside the scope would be dropped
            entry = entry._replace(listed_at=folder or ".")
        if holdings := project if folder is None and scope.covers(file.path) else plugins.get(folder or ""):
            read_keys(holdings, entry, POWERS["keys"]["manifest"])
    if elsewhere and scope.covers(file.path):
        project.not_read(file.path, f"the content of {counted(elsewhere, 'plugin')} fetched from elsewhere")


def _read_files(inventory: Inventory, owner: Owner, holdings: Holdings, scope: Scope) -> None:
    hosts = POWERS["pages"]["scripts"] if owner.kind == "skill" else inventory.plugins[owner.folder].hosts
    for path in inventory.files(owner):
        place = inventory.tree.locate(path)
        if extension(path) in POWERS["programs"]["archives"]:
            holdings.not_read(path, "an archive")
        elif basename(path) == ENTRY and path != owner.entry and not inventory.at(path):
            holdings.not_read(path, "taken for a sample")
        elif place.kind is Kind.FILE:
            _read_bundled(holdings, path, hosts)
        elif place.kind is Kind.OUTSIDE:
            holdings.not_read(path, "a link out of the repository")
        elif place.kind is Kind.UNKNOWN:
            holdings.not_read(path, "a link to what cannot be listed")
        elif place.kind is Kind.FOLDER and not (inventory.at(path) in scope.owners or within(place.path, owner.folder)):
            holdings.not_read(path, f"a link to the folder {place.path}")


def _read_bundled(holdings: Holdings, path: str, hosts: list[str]) -> None:
    holdings.add_file(path, hosts)
    inner = relative(path, holdings.folder)
    if basename(path) == "package.json" and role_of(inner) == "working":
        read_document(holdings, path, "package", hosts)
    elif kind_by_name(inner) == "markdown" and path not in holdings.read:
        with holdings.guarded(path):
            read_blocks(holdings, path, holdings.tree.text_at(path), hosts)


def project_files(tree: Tree, scope: Scope) -> list[tuple[str, dict[str, Any]]]:
    """The files by which a project configures hosts."""
    return [(path, file) for path, file in known_files(tree, ".", "project") if scope.covers(path)]
