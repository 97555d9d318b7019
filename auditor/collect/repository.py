"""Collects a repository: the listing, its owners, their rows and, last, the gates."""

from collections.abc import Iterable
from contextlib import ExitStack
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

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
from auditor.collect.unadded import unadded_targets
from auditor.model.errors import InputError
from auditor.model.facts import FACTS_VERSION, Facts, Unread
from auditor.model.request import Request
from auditor.model.tables import TABLES
from auditor.model.tables.documents import Reference
from auditor.model.tables.files import Mention, UnaddedTarget
from auditor.model.tables.gates import GateRun
from auditor.model.tables.prompts import Prompt
from auditor.model.tables.review import Trait
from auditor.model.tables.routes import RouteFact, RoutePart
from auditor.model.tables.skills import Key, Skill
from auditor.parse.configuration import Settings, load_settings, repository_root
from auditor.parse.names import from_disk, within
from auditor.parse.patterns import Patterns
from auditor.parse.redaction import redacted
from auditor.system import clock
from auditor.system.tree import Kind, Tree

if TYPE_CHECKING:
    from auditor.system.revision import Revision

_RESIDENT = Resident()


class _Side(NamedTuple):
    """One tree, and what is asked about it."""

    inventory: Inventory
    scope: Scope


def collect(request: Request) -> Facts:
    root = repository_root(request.root)
    settings = load_settings(request.rules_from or root, request.config, isolated=request.isolated)
    if request.since is None and not (request.revision or request.base or request.base_folder):
        side = _side(root, settings, request)
        if request.read_all and side.scope.narrowed_by == "paths":
            return _read_with_focus(side, settings, request)
        if request.listing is None:
            _refuse_emptiness(*side, request)
        return _read(side, settings, request)
    with ExitStack() as cleanup:
        return _read_for_comparison(root, settings, request, cleanup)


def _read_with_focus(asked: _Side, settings: Settings, request: Request) -> Facts:
    """Reads as a full run does, but of the skills that were not asked about only the frontmatter."""
    from auditor.collect.focus import focus_of, owners_to_read

    inventory, paths = asked.inventory, request.paths or []
    rows = _no_rows_yet(inventory, request)
    whole, surfaces = _read_shared_files(inventory, scope_of(inventory, replace(request, paths=None)), rows)
    near = Scope(owners_to_read(whole, asked.scope, rows), "paths")
    others = sorted(set(whole.skills).difference(near.owners))
    read_in_batches(inventory, near.owners, rows, request)
    read_in_batches(inventory, others, rows.only(Skill, Key), request)
    order = {folder: place for place, folder in enumerate(inventory.skills)}
    rows.tables[Skill.table].sort(key=lambda skill: order[skill.folder or "."])
    facts = _facts(inventory, near, surfaces, rows, settings, request)
    read = {row.path for table in facts.tables.values() for row in table} | {each.path for each in facts.unread}
    if not asked.scope.owners and not any(within(file, path) for file in read for path in paths):
        _refuse_emptiness(*asked, request)
    return replace(facts, narrowed_by="", other_skills=[], focus=focus_of(inventory, asked.scope, paths))


def _read_for_comparison(root: str, settings: Settings, request: Request, cleanup: ExitStack) -> Facts:
    """Under `--since` the facts hold those of the merge base. `diff` collects its sides one by one."""
    from auditor.collect.inventory.changes import Changes
    from auditor.collect.inventory.removals import Removals
    from auditor.collect.since import read_both, with_base
    from auditor.system.revision import Revision

    def opened(commit: str | None) -> Revision | None:
        return cleanup.enter_context(Revision(root, commit)) if commit else None

    now = _side(root, settings, request, opened(request.revision))
    tree = now.inventory.tree
    changes = None if request.since is None else Changes(tree, request.since)
    base = opened(changes.base if changes else request.base)
    if base or request.base_folder:
        tree.removed = Removals(tree, Tree(request.base_folder or root, Patterns([]), revision=base, every_file=True))
    if changes is None:
        return _read(now, settings, request)
    # Even if git names no change: it does not look into submodules, or at files that it was told to assume unchanged.
    then = partial(_side, root, settings, request, base)
    sides = read_both(partial(_read, now, settings), lambda each: _read(then(), settings, each), *now, request)
    if not any(facts.skills or facts.rows(RoutePart) for facts in sides) and not then().scope.owners:
        _refuse_emptiness(*now, request)
    return with_base(now.inventory, changes, *sides)


def _side(root: str, settings: Settings, request: Request, revision: "Revision | None" = None) -> _Side:
    take_stock = partial(_inventory, root, settings, request, revision)
    inventory = take_stock() if request.listing is None else _RESIDENT.inventory(request, take_stock)
    return _Side(inventory, scope_of(inventory, request))


def _inventory(root: str, settings: Settings, request: Request, revision: "Revision | None") -> Inventory:
    exclude = Patterns(settings.config.exclude, source=settings.file)
    tree = Tree(root, exclude, revision=revision, every_file=request.every_file, unsaved=request.unsaved)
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


def _read(side: _Side, settings: Settings, request: Request) -> Facts:
    rows = _no_rows_yet(side.inventory, request)
    shared = cache(partial(_read_shared_files, *side, rows))
    read_in_batches(side.inventory, side.scope.owners, rows, request, meanwhile=shared)
    return _facts(side.inventory, *shared(), rows, settings, request)


def _no_rows_yet(inventory: Inventory, request: Request) -> Rows:
    return Rows(inventory.tree, gathered(request.wanted) - {GateRun.table})


def _read_shared_files(inventory: Inventory, scope: Scope, rows: Rows) -> tuple[Scope, Surfaces]:
    """Reads what belongs to the repository and to no owner, which may widen the scope."""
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
    return scope, surfaces


def _facts(
    inventory: Inventory, scope: Scope, surfaces: Surfaces, rows: Rows, settings: Settings, request: Request
) -> Facts:
    tree, today = inventory.tree, clock.now().date()
    if rows.wants(Mention):
        finish_reach(inventory, scope, rows)
    if rows.wants(Trait):
        from auditor.collect.review.traits import finish_traits

        finish_traits(inventory, rows)
    unadded = unadded_targets(inventory, scope, rows) if request.listing is None else []
    # A plain check only gives notice of them, since the author may be about to run `git add`.
    if request.house_rules or request.since is not None:
        rows.tables[UnaddedTarget.table] = [*unadded]
    uncommitted = {row.target: "never added" for row in unadded} | dict.fromkeys(
        _ignored_skills(tree, scope), "ignored"
    )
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
        uncommitted=dict(sorted(uncommitted.items())),
        commit=tree.revision.commit if tree.revision else "",
        on_disk=tree.places_on_disk(),
        notes=rows.notes,
        fields=sorted(part for part in rows.wanted if "." in part),
        tables={name: rows.tables[name] for name in TABLES if name in rows.wanted},
    )
    facts.tables[Skill.table] = with_namesakes(inventory, facts.skills, audited)
    if request.gates and not tree.revision:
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
        if issubclass(TABLES[name].row, RouteFact):
            continue
        also = around if name == "plugins" else ()
        table[:] = [r for r in table if (r.folder in audited if r.folder else r.path in also or scope.covers(r.path))]
    rows.unread = [each for each in rows.unread if scope.covers(each.path)]


def _unlisted(tree: Tree, scope: Scope, audited: Iterable[str]) -> list[Unread]:
    unread = [
        Unread(path, reason, tables_of("skill"))
        for path, reason in sorted(tree.unlisted.items())
        if scope.covers(path) or any(within(path, folder) for folder in audited)
    ]
    return unread + [Unread(path, reason, [Reference.table]) for path, reason in sorted(tree.unread_ignores.items())]
