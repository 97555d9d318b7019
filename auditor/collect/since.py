"""`--since`: the facts of the merge base beside today's, and which skills the change touched."""

from collections.abc import Callable

import msgspec
from msgspec.structs import replace

from auditor.collect.batches import workers_for
from auditor.collect.inventory.changes import Changes
from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.layout import design_doc_of
from auditor.collect.inventory.scope import Scope
from auditor.model.facts import Facts, decode_facts
from auditor.model.request import Request
from auditor.model.tables.gates import GateRun
from auditor.parse.names import within
from auditor.system.workers import can_fork_workers, cores, in_a_worker

# Below this, a second process costs more than it saves.
_FEWEST_OWNERS = 8

Read = Callable[[Request], Facts]


def read_both(work_tree: Read, base: Read, inventory: Inventory, scope: Scope, request: Request) -> tuple[Facts, Facts]:
    """Where there is a core to spare, a worker reads the base while this process reads the work tree."""
    jobs = request.jobs or (cores() if len(scope.owners) >= _FEWEST_OWNERS else 1)
    if jobs < 2 or not can_fork_workers():
        return work_tree(request), base(request)
    half = replace(request, jobs=max(1, (request.jobs or workers_for(inventory, scope.owners)) // 2))
    with in_a_worker(lambda: msgspec.json.encode(base(replace(half, progress=False)).as_json())) as answer:
        return work_tree(half), decode_facts(answer())


def with_base(inventory: Inventory, changes: Changes, whole: Facts, base: Facts) -> Facts:
    """The facts of what was touched, which hold those of the `whole` work tree and those of the `base`."""
    facts = replace(whole, narrowed_by="--since", whole=whole, base=replace(base, root=""))
    if not whole.isolated and _changes_the_rules(inventory, whole, changes):
        return facts
    folders = _touched_skills(inventory, changes.paths)
    judged = {row.path for rows in whole.tables.values() for row in rows if row.folder is None}
    judged.update(whole.manifests, (surface.path for surface in whole.surfaces))
    return replace(
        facts.keeping(lambda row: row.folder is None or row.folder in folders),
        untouched=not changes.paths and not whole.rows(GateRun),
        other_skills=[folder for folder in inventory.skills if folder not in folders],
        within=sorted(judged & changes.paths),
    )


def _changes_the_rules(inventory: Inventory, facts: Facts, changes: Changes) -> bool:
    """After a change to the configuration, a rule or the baseline, anything may be new."""
    deciding = [facts.config_file or "", inventory.config.baseline, *inventory.config.rule_dirs]
    deciding += [inventory.tree.locate(path).path for path in deciding if path]  # through symbolic links
    if "auditor.toml" in changes.paths or b"tool.auditor" in changes.text_before("pyproject.toml"):
        return True
    return any(within(path, each) for path in changes.paths for each in deciding)


def _touched_skills(inventory: Inventory, paths: set[str]) -> set[str]:
    folders = {skill.folder for path in paths if (skill := inventory.skill_of(path))}
    submodules = [path for path in paths if inventory.tree.modes.get(path) == "160000"]
    return folders | {
        folder
        for folder, skill in inventory.skills.items()
        if design_doc_of(inventory.config, inventory.name(skill)) in paths or any(within(folder, s) for s in submodules)
    }
