"""Collects a repository: listing, discovery, scope, skills, surfaces, prompts and, last, gates."""

from auditor.collect.documents.prompts import read_prompts
from auditor.collect.gates import run_gates
from auditor.collect.inventory.namesakes import join_namesakes
from auditor.collect.inventory.owners import Inventory, Owner
from auditor.collect.skill import SkillReader, symlink_row
from auditor.collect.surfaces.surfaces import Surfaces, tree_reader
from auditor.collect.workers import read_skills
from auditor.model.errors import InputError
from auditor.model.facts import FACTS_VERSION, Facts, SkillFacts, Unread
from auditor.model.request import Request
from auditor.model.tables import TABLES
from auditor.parse.configuration import Settings, load_settings, repository_root
from auditor.parse.names import from_disk, within
from auditor.parse.patterns import Patterns
from auditor.system import clock
from auditor.system.tree import Kind, Tree

_SKILL_TABLES = [table for table in SkillFacts.__struct_fields__ if table in TABLES]


def collect(request: Request) -> Facts:
    root = repository_root(request.root)
    today = clock.now().date()
    exported = request.exported_from is not None
    settings = load_settings(request.exported_from or root, request.config, isolated=request.isolated)
    config = settings.config
    tree = Tree(root, Patterns(config.exclude, source=settings.file), exported=exported, absent=request.absent)
    if "." in tree.unlisted:
        raise InputError(f"{request.root}: {tree.unlisted['.']}")
    unread = [Unread(path, reason, _SKILL_TABLES) for path, reason in sorted(tree.unlisted.items())]
    unread += [Unread(path, reason, ["references"]) for path, reason in sorted(tree.unread_ignores.items())]
    inventory = Inventory(tree)
    if not inventory.skills and not exported:
        raise InputError(f"no skills found in {request.root}: a skill is a folder with a SKILL.md")
    surfaces = Surfaces(inventory, config.surfaces, tree_reader(tree), strict=not exported)
    prompts = read_prompts(tree, config.root_prompts, unread)
    audited, facts, untouched = _read_scope(request, settings, inventory, surfaces)
    folders = {skill.folder for skill in audited}
    if request.skills is None:
        ownerless = [path for path in inventory.broken_entries if not inventory.owner(path)]
        facts.symlinks += [symlink_row(tree, path, None) for path in sorted(ownerless)]
    else:
        unread = [
            each for each in unread if each.path not in tree.unlisted or any(within(each.path, f) for f in folders)
        ]
    facts.unread += unread + surfaces.unread
    # A configuration from outside the repository cannot be an anchor.
    inside = settings.file and tree.locate(settings.file).kind is Kind.FILE
    anchor = settings.file if inside else next((skill.entry for skill in inventory.skills.values()), None)
    gated = request.gates and not exported and not untouched
    return Facts(
        **{table: getattr(facts, table) for table in SkillFacts.__struct_fields__},
        schema_version=FACTS_VERSION,
        root=from_disk(root),
        config_file=settings.file,
        config_given=request.config is not None,
        isolated=request.isolated,
        today=today,
        narrowed_by="--skills" if request.skills is not None else "--since" if request.since is not None else "",
        untouched=untouched,
        other_skills=[folder for folder in inventory.skills if folder not in folders],
        surfaces=[each.used for each in surfaces.in_use],
        registrations=surfaces.rows(audited),
        manifests=surfaces.manifests,
        listings=surfaces.listings,
        prompts=prompts,
        gates=run_gates(root, config.gates, anchor or ".") if gated else None,
    )


def _read_scope(
    request: Request, settings: Settings, inventory: Inventory, surfaces: Surfaces
) -> tuple[list[Owner], SkillFacts, bool]:
    """The audited skills, their rows, and whether `--since` found no change that any rule reads."""
    config = settings.config

    def read(skills: list[Owner]) -> SkillFacts:
        facts = read_skills(SkillReader(inventory, config), skills, request.jobs, progress=request.progress)
        join_namesakes(inventory, facts.skills)
        return facts

    everything = list(inventory.skills.values())
    if request.since is None:
        audited = everything if request.skills is None else inventory.choose(request.skills)
        return audited, read(audited), False
    from auditor.collect.inventory.changes import Changes

    changes = Changes(inventory.tree, request.since)
    if not changes.paths:
        return [], SkillFacts.empty(), True
    facts = read(everything)  # only its own text tells what a skill relies on
    if settings.file in changes.paths or any(within(path, f) for path in changes.paths for f in config.rule_dirs):
        return everything, facts, False
    touched = {skill.folder for skill in changes.touched(inventory, config, facts)}
    touched |= changes.registrations(inventory, config, surfaces)
    for table in _SKILL_TABLES:
        setattr(facts, table, [row for row in getattr(facts, table) if row.folder in touched])
    facts.unread = [each for each in facts.unread if (owner := inventory.owner(each.path)) and owner.folder in touched]
    shared = {*surfaces.manifests, *(each.used.path for each in surfaces.in_use), *inventory.broken_entries}
    shared |= {inventory.tree.locate(path).path for path in config.root_prompts}
    skill_removed = any(path.lower().endswith("skill.md") for path in changes.paths)
    untouched = not touched and not skill_removed and shared.isdisjoint(changes.paths)
    return [skill for skill in everything if skill.folder in touched], facts, untouched
