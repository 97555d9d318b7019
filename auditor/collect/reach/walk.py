"""The `mentions` rows, and the `reached` field of other rows. Each file that a part leads to is read once."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

from auditor.collect.inventory.bundle import Bundle
from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.plugins import HOSTS, KNOWN, Plugin
from auditor.collect.inventory.scope import Scope
from auditor.collect.reach.naming import Naming
from auditor.collect.reach.powers import declaring_files, settle_reach
from auditor.collect.reach.programs import owner_or_itself
from auditor.collect.rows import Rows
from auditor.model.tables.files import Mention, Reachable
from auditor.model.tables.powers import Power
from auditor.parse.names import join, within
from auditor.system.tree import Tree


def read_mentions(bundle: Bundle, rows: Rows) -> None:
    """Within one skill, whose pages are at hand. What leads out of it is left to `finish_reach`."""
    folder, naming = bundle.owner.folder, Naming(bundle)

    def is_own(path: str) -> bool:
        return _folder_of(bundle.inventory, path) == folder

    for path, names in _walk([bundle.owner.entry], naming.named_by, set(), is_own):
        rows.add(Mention(path=path, folder=folder, names=names))


def finish_reach(inventory: Inventory, scope: Scope, rows: Rows) -> None:
    """Runs once every owner has been read."""
    reachable = [row for table in rows.tables.values() for row in table if isinstance(row, Reachable)]
    reached = _follow_mentions(inventory, scope, rows, {row.path for row in reachable})
    reached.update(inventory.broken_entries, (prompt.entry for prompt in inventory.prompts))
    for row in reachable:
        row.reached = row.path in reached
    if inventory.tree.removed:
        from auditor.collect.reach.removed import read_removed_loads

        read_removed_loads(inventory, scope, reached, rows)
    if rows.wants(Power):
        _reach_powers(inventory, set(reached), rows)


def _reach_powers(inventory: Inventory, reached: set[str], rows: Rows) -> None:
    """Powers are read for more hosts than parts are, so their files lead further."""
    powers = rows.so_far(Power)
    list(_walk(declaring_files(powers), _naming(inventory), reached))
    rows.tables[Power.table] = [*settle_reach(powers, reached)]


def _follow_mentions(inventory: Inventory, scope: Scope, rows: Rows, asked_about: set[str]) -> set[str]:
    """Goes on from where the skills left off, and from every other part. Gives all that is reached."""
    named = [(row.folder, name) for row in rows.so_far(Mention) for name in row.names]
    reached = {skill.entry for skill in scope.skills}
    reached.update(name for folder, name in named if _folder_of(inventory, name) == folder)
    audited, named_by = {skill.folder for skill in scope.skills}, _naming(inventory)

    def follow(starts: Iterable[str]) -> None:
        for path, names in _walk(starts, named_by, reached):
            folder = _folder_of(inventory, path)
            rows.add(Mention(path=path, folder=folder if folder in audited else None, names=names))

    plugins = dict.fromkeys(owner.plugin for owner in scope.owners if owner.plugin)
    follow(name for _, name in named)
    follow(path for folder in plugins for path in _parts_of_plugin(inventory.tree, inventory.plugins[folder]))
    follow(_parts_of_project(inventory.tree))
    if scope.narrowed_by and not asked_about <= reached:  # a skill that is not being audited may name the rest
        follow(skill.entry for skill in inventory.skills.values() if skill.plugin in plugins)
    return reached


def _naming(inventory: Inventory) -> Callable[[str], list[str]]:
    naming_in = cache(lambda owner: Naming(Bundle(inventory, owner)))
    return lambda path: naming_in(owner_or_itself(inventory, path)).named_by(path)


def _walk(
    starts: Iterable[str],
    named_by: Callable[[str], list[str]],
    reached: set[str],
    may_enter: Callable[[str], bool] = bool,
) -> Iterator[tuple[str, list[str]]]:
    pending = list(starts)
    while pending:
        if (path := pending.pop()) not in reached and may_enter(path):
            reached.add(path)
            if names := named_by(path):
                pending += names
                yield path, names


def _folder_of(inventory: Inventory, path: str) -> str | None:
    skill = inventory.skill_of(path)
    return skill.folder if skill else None


def _parts_of_plugin(tree: Tree, plugin: Plugin) -> Iterator[str]:
    """Its manifests, and the files that any of its hosts loads, skills apart."""
    yield from plugin.manifests.values()
    yield from plugin.marketplaces.values()
    for host in plugin.hosts:
        for key, usual in HOSTS[host]["parts"].items():
            places = [*(join(plugin.folder, each) for each in usual), *plugin.listed(key, host)]
            if key != "skills":
                yield from _files_at(tree, (place for place in places if not within(plugin.folder, place)))


def _parts_of_project(tree: Tree) -> Iterator[str]:
    project = KNOWN["project"]
    return _files_at(tree, [*project["files"], *project["folders"].values()])


def _files_at(tree: Tree, places: Iterable[str]) -> Iterator[str]:
    for path in places:
        place = tree.locate(path)
        if place.exists:
            yield from sorted(tree.paths(place.path)) if place.path in tree.folders else [path]
