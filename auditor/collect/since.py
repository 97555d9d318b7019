"""`--since`: the facts of the merge base beside today's, and which skills the change touched."""

import tempfile
from collections.abc import Callable

from msgspec.structs import replace

from auditor.collect.inventory.changes import Changes
from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.layout import design_doc_of
from auditor.collect.inventory.removals import Removals
from auditor.model.facts import Facts
from auditor.model.request import Request
from auditor.model.tables.gates import GateRun
from auditor.parse.names import within
from auditor.system.export import Export


def compare_with_base(
    inventory: Inventory, request: Request, read: Callable[[], Facts], collect: Callable[[Request], Facts]
) -> Facts:
    """`read` gives the facts of the work tree. For `diff`, which collects its sides itself, only removals are noted."""
    tree = inventory.tree
    changes = None if request.since is None else Changes(tree, request.since)
    tree.removed = Removals(tree, request.exported_from or tree.root, changes.base if changes else request.base or "")
    whole = read()
    if changes is None:
        return whole
    # Even if git names no change: it does not look into submodules, or at files that it was told to assume unchanged.
    base = _base(changes, request, collect, tree.root)
    facts = replace(whole, narrowed_by="--since", whole=whole, base=base)
    if not request.isolated and _changes_the_rules(inventory, whole, changes):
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
    """Both sides are judged by today's rules and baseline, so after a change to those, anything may be new."""
    deciding = [facts.config_file or "", inventory.config.baseline, *inventory.config.rule_dirs]
    if "auditor.toml" in changes.paths or b"tool.auditor" in changes.text_before("pyproject.toml"):
        return True
    return any(within(path, each) for path in changes.paths for each in deciding)


def _base(changes: Changes, request: Request, collect: Callable[[Request], Facts], root: str) -> Facts:
    with tempfile.TemporaryDirectory(prefix="auditor-") as scratch:
        export = Export(root, scratch)
        export.move_to(changes.base)
        facts = collect(
            replace(request, root=export.folder, since=None, exported_from=root, absent=sorted(export.absent))
        )
    return replace(facts, root="")


def _touched_skills(inventory: Inventory, paths: set[str]) -> set[str]:
    folders = {skill.folder for path in paths if (skill := inventory.skill_of(path))}
    submodules = [path for path in paths if inventory.tree.modes.get(path) == "160000"]
    return folders | {
        folder
        for folder, skill in inventory.skills.items()
        if design_doc_of(inventory.config, inventory.name(skill)) in paths or any(within(folder, s) for s in submodules)
    }
