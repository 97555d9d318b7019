"""The `script_loads` rows of removed files that a reached script or hook still names."""

import re
from collections.abc import Iterator

from auditor.collect.documents.ignoring import would_be_ignored
from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.owners import Owner
from auditor.collect.inventory.scope import Scope
from auditor.collect.rows import Rows
from auditor.model.tables.hooks import CommandPath
from auditor.model.tables.loading import ScriptLoad
from auditor.parse.file_kinds import PROJECT_FILES, kind_by_name, role_of
from auditor.parse.names import basename, extension, parent, redirected, relative, resolve, within
from auditor.parse.words import OWN_PLACE, code_without_remarks, folders_before
from auditor.system.tree import Tree

_WRITES = rb"""write|dump|save|unlink|remove|\brm |\btouch |["'][wax]b?["']|>>? *\S*%s"""
_TESTS = rb"(?:-[efrsx] |exists|is_?file).*%s|%s.*(?:exists|is_file|\|\| *(?:true|:))"


def read_removed_loads(inventory: Inventory, scope: Scope, reached: set[str], rows: Rows) -> None:
    tree, audited = inventory.tree, set(scope.owners)
    removed = {basename(path): list[str]() for path in tree.removed}
    for path in sorted(set(tree.removed).difference(map(parent, tree.removed))):
        removed[basename(path)].append(path)
    known = {
        (row.path, row.target): row
        for table in rows.tables.values()
        for row in table
        if isinstance(row, ScriptLoad) or (isinstance(row, CommandPath) and row.runs)
    }
    for row in known.values():
        if isinstance(row, ScriptLoad) and row.target in tree.removed:
            row.removed, row.meant = True, _new_name(tree, row.written, row.target)
    for path in sorted(reached):
        owner = next(iter(inventory.owners_of(path)), None)
        if owner in audited and owner and _is_run(owner, path):
            loads = _removed_loads(tree, owner, path, removed)
            rows.of(owner.kind).add(*(row for row in loads if (row.path, row.target) not in known))


def _new_name(tree: Tree, written: str, target: str) -> str:
    return tree.removed[target] and redirected(written, target, tree.removed[target])


def _is_run(owner: Owner, path: str) -> bool:
    if path.endswith(".json"):
        return owner.kind == "plugin" and bool(re.search("hook|mcp", path))
    return owner.kind != "prompt" and kind_by_name(path) in ("source", None)


def _removed_loads(tree: Tree, owner: Owner, script: str, removed: dict[str, list[str]]) -> Iterator[ScriptLoad]:
    """A script that never asks where it lies can only mean the user's files."""
    text = tree.text_or_nothing(script, keep=False)
    if not re.search(OWN_PLACE, text):
        return
    code = code_without_remarks(text)
    for name in sorted(removed.keys() & set(re.findall(r"[\w.-]*\w", code.decode()))):
        word = re.escape(name.encode())
        places = list(re.finditer(rb"(?<![\w.-])%s(?![\w/-]|\.\w)" % word, code))
        lines = [_line_at(code, place.start()) for place in places]
        if any(re.search(_WRITES % word, line) for line in lines):
            continue  # the script makes it
        for place, line in zip(places, lines, strict=True):
            if target := _meant(tree, owner, script, line, name, removed[name]):
                yield ScriptLoad(
                    path=script,
                    line=code.count(b"\n", 0, place.start()) + 1,
                    folder=owner.skill_folder,
                    role=role_of(relative(script, owner.folder)),
                    written=name,
                    form="name",
                    target=target,
                    exists=False,
                    used=True,
                    removed=True,
                    guarded=any(re.search(_TESTS % (word, word), each) for each in lines),
                    meant=_new_name(tree, name, target),
                )
                break


def _line_at(code: bytes, offset: int) -> bytes:
    return code[code.rfind(b"\n", 0, offset) + 1 : offset + 400].partition(b"\n")[0][-800:]


def _meant(tree: Tree, owner: Owner, script: str, line: bytes, name: str, candidates: list[str]) -> str:
    """The removed file that the line means, unless one that is still there fits it as well."""
    folders = folders_before(line.decode(errors="ignore"), name)
    if folders is None or (PROJECT_FILES.fullmatch(name.lower()) and not re.search(OWN_PLACE, line)):
        return ""
    starts = dict.fromkeys([parent(script), parent(parent(script)), owner.folder, owner.install])
    is_rooted = bool(re.search(OWN_PLACE, line))
    for skipped in range(len(folders) + 1):
        # Where only a file's own name agrees, the folders before it must start from the script's place.
        if skipped == len(folders) and folders and not is_rooted:
            return ""
        for path in (resolve(start, "/".join([*folders[skipped:], name])) for start in starts):
            if path in candidates and owner.installs(path):
                is_evident = extension(name) or folders or parent(path) == parent(script)
                return path if is_evident and not would_be_ignored(tree, path) else ""
            if tree.locate(path).exists:
                return ""
    own = [path for path in candidates if within(path, owner.unit) and extension(path)]
    is_only_one = len(own) == 1 and not folders and not tree.namesake(name, owner.unit)
    # As in `ASSETS / "page.html"`, where another line gives the folder.
    folder = re.escape(basename(parent(own[0]))).encode() if is_only_one else b""
    is_given = folder and re.search(rb"""["'/]%s["'/]""" % folder, tree.text_or_nothing(script, keep=False))
    return own[0] if is_given and not would_be_ignored(tree, own[0]) else ""
