"""Collects a repository: the listing, its owners, their rows and, last, the gates."""

from collections.abc import Iterable
from functools import partial

from msgspec.structs import replace

from auditor.collect.batches import read_in_batches
from auditor.collect.contents import symlink_row
from auditor.collect.gates import run_gate
from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.namesakes import with_namesakes
from auditor.collect.inventory.owners import ENTRY
from auditor.collect.inventory.scope import Scope, as_path, scope_of
from auditor.collect.reach.walk import finish_reach
from auditor.collect.readers import read_repository, tables_of
from auditor.collect.resident import Resident
from auditor.collect.rows import Rows, gathered
from auditor.collect.surfaces.surfaces import Surfaces
from auditor.model.errors import InputError
from auditor.model.facts import FACTS_VERSION, Facts, Unread
from auditor.model.request import Request
from auditor.model.tables import TABLES
from auditor.model.tables.documents import Reference
from auditor.model.tables.files import Mention
from auditor.model.tables.gates import GateRun
from auditor.model.tables.hosts import InstallHint
from auditor.model.tables.prompts import Prompt
from auditor.model.tables.skills import Skill
from auditor.parse.configuration import Settings, load_settings, repository_root
from auditor.parse.names import from_disk, within
from auditor.parse.patterns import Patterns
from auditor.parse.redaction import redacted
from auditor.system import clock
from auditor.system.tree import Kind, Tree

_RESIDENT = Resident()


def collect(request: Request) -> Facts:
    root = repository_root(request.root)
    settings = load_settings(request.exported_from or root, request.config, isolated=request.isolated)
    take_stock = partial(_inventory, root, settings, request)
    inventory = take_stock() if request.listing is None else _RESIDENT.inventory(request, take_stock)
    tree, scope = inventory.tree, scope_of(inventory, request)
    if not tree.exported and request.listing is None:
        _refuse_emptiness(inventory, scope, request)
    if request.since is None and not request.base:
        return _read(inventory, scope, settings, request)
    from auditor.collect.since import compare_with_base

    return compare_with_base(inventory, request, partial(_read, inventory, scope, settings, request), collect)


def _inventory(root: str, settings: Settings, request: Request) -> Inventory:
    tree = Tree(
        root,
        Patterns(settings.config.exclude, source=settings.file),
        exported=request.exported_from is not None,
        absent=request.absent,
        every_file=request.every_file,
        unsaved=request.unsaved,
    )
    if "." in tree.unlisted:
        raise InputError(f"{request.root}: {tree.unlisted['.']}")
    # To have a file open is not to ask for one that does not ship.
    named = request.paths or request.skills if request.listing is None else None
    return Inventory(tree, settings.config, [as_path(root, word) for word in named or ()])


def _refuse_emptiness(inventory: Inventory, scope: Scope, request: Request) -> None:
    if inventory.skills and scope.narrowed_by != "paths":
        return
    what = "a skill is a folder with a SKILL.md"
    if inventory.left_out:
        what += f", and {len(inventory.left_out)} here do not ship, such as {next(iter(inventory.left_out))}"
    has_plugins = any(map(scope.covers, inventory.marketplaces)) or any(o.kind == "plugin" for o in scope.owners)
    if request.house_rules and not inventory.skills and not has_plugins:
        raise InputError(f"no skills found in {request.root}: {what}")
    if not scope.owners and not has_plugins:
        from auditor.collect.powers.owners import project_files

        if request.every_file and project_files(inventory.tree, scope):
            return
        where = ", ".join(path for path in request.paths or () if path != ".") or request.root
        raise InputError(f"nothing to check in {where}: no skill, plugin or root prompt; {what}")


def _read(inventory: Inventory, scope: Scope, settings: Settings, request: Request) -> Facts:
    tree, today = inventory.tree, clock.now().date()
    rows = Rows(tree, gathered(request.wanted) - {GateRun.table})
    surfaces = Surfaces(inventory, rows)
    rows.add(*surfaces.rows(scope.skills))
    read_repository(inventory, scope, rows)
    rows.add(*(symlink_row(inventory, path, None) for path in inventory.broken_entries if not inventory.skill_of(path)))
    if scope.narrowed_by == "--skills":  # a review of some skills also sees the files that list them, and the prompts
        shared = {*surfaces.manifests, *(each.used.path for each in surfaces.in_use)}
        shared.update(path for paths in inventory.root_prompts.values() for path in paths)
        scope = scope._replace(
            within=sorted(shared.union(scope.within or (), (row.path for row in rows.tables[Prompt.table])))
        )
    _keep_what_is_covered(inventory, scope, rows)
    read_in_batches(inventory, scope.owners, rows, request)
    if rows.wants(Mention):
        finish_reach(inventory, scope, rows)
    audited = {skill.folder for skill in scope.skills}
    facts = Facts(
        schema_version=FACTS_VERSION,
        root=from_disk(tree.root),
        config_file=settings.file,
        config_given=request.config is not None,
        isolated=request.isolated,
        today=today,
        narrowed_by=scope.narrowed_by,
        untouched=False,
        other_skills=[folder for folder in inventory.skills if folder not in audited],
        surfaces=[each.used for each in surfaces.in_use],
        manifests=surfaces.manifests,
        unread=[*rows.unread, *_unlisted(tree, scope, audited)],
        within=scope.within,
        left_out={folder: why for folder, why in inventory.left_out.items() if scope.covers(folder)},
        unchecked=dict(sorted((rows.unchecked | dict.fromkeys(tree.not_checked_out, "not checked out")).items())),
        uncommitted=dict(sorted((rows.uncommitted | dict.fromkeys(_ignored_skills(tree, scope), "ignored")).items())),
        on_disk=tree.places_on_disk(),
        notes=rows.notes,
        fields=sorted(part for part in rows.wanted if "." in part),
        tables={name: rows.tables[name] for name in TABLES if name in rows.wanted},
    )
    facts.tables[Skill.table] = with_namesakes(inventory, facts.skills)
    if request.gates and not tree.exported:
        # A configuration from outside the repository cannot be an anchor.
        inside = settings.file and tree.locate(settings.file).kind is Kind.FILE
        anchor = settings.file if inside else next((owner.entry for owner in scope.owners), None)
        facts.tables[GateRun.table] = [
            run_gate(tree.root, gate, anchor or ".", consent=request.consent) for gate in settings.config.gates
        ]
    return replace(facts, tables=redacted(facts.tables), unread=redacted(facts.unread), notes=redacted(facts.notes))


def _ignored_skills(tree: Tree, scope: Scope) -> list[str]:
    """In a hidden folder, such a skill is one that somebody has installed for themselves."""
    folders = (path.removesuffix(f"/{ENTRY}") for path in tree.ignored if path[0] != ".")
    in_place = (folder for folder in folders if "skills" in folder.split("/")[:-1] and scope.covers(folder))
    return [folder for folder in in_place if ENTRY in tree.entries_of(folder)]


def _keep_what_is_covered(inventory: Inventory, scope: Scope, rows: Rows) -> None:
    if scope.within is None:
        return
    audited = {skill.folder for skill in scope.skills}
    # The plugin around an audited skill says which hosts the skill is meant for.
    around = {inventory.plugins[skill.plugin].owner.entry for skill in scope.skills if skill.plugin}
    for name, table in rows.tables.items():
        also = around if name == "plugins" else {row.path for row in table} if name == InstallHint.table else ()
        table[:] = [r for r in table if (r.folder in audited if r.folder else r.path in also or scope.covers(r.path))]
    rows.unread = [each for each in rows.unread if scope.covers(each.path)]


def _unlisted(tree: Tree, scope: Scope, audited: Iterable[str]) -> list[Unread]:
    unread = [
        Unread(path, reason, tables_of("skill"))
        for path, reason in sorted(tree.unlisted.items())
        if scope.covers(path) or any(within(path, folder) for folder in audited)
    ]
    return unread + [Unread(path, reason, [Reference.table]) for path, reason in sorted(tree.unread_ignores.items())]
