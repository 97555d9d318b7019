"""The `script_loads` rows of removed files that a reached script or hook still names."""

import re
from collections.abc import Iterator

from auditor.collect.documents.ignoring import would_be_ignored
from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.owners import Owner
from auditor.collect.inventory.plugins import KNOWN
from auditor.collect.inventory.scope import Scope
from auditor.collect.reach.programs import MODULE_ENDINGS, Programs, modules_beside
from auditor.collect.rows import Rows
from auditor.model.tables.files import Mention
from auditor.model.tables.hooks import CommandPath
from auditor.model.tables.loading import ScriptLoad
from auditor.parse.file_kinds import PROJECT_FILES, kind_by_name, role_of
from auditor.parse.names import ancestors, basename, extension, join, parent, redirected, relative, resolve, within
from auditor.parse.words import OWN_PLACE, code_without_remarks, folders_before
from auditor.system.tree import Tree

# A null byte stands for the file's name, which may itself hold one of these words.
_WRITES = rb"""write|dump|save|unlink|remove|\brm |\btouch |["'][wax]b?["']|>>? *\S*\0"""
_TESTS = rb"(?:-[efrsx] |exists|is_?file).*%s|%s.*(?:exists|is_file|\|\| *(?:true|:))"
_IMPORT = rb"""(?m)^(?:(?:from|import) %(name)s\b(?! from)|\S.*["']\./%(name)s["'])"""
# A folder that is missing from one of these is passed over.
_SEARCH_PATH = rb"sys\.path|PATH="
# The owner of what the project's own hooks and servers run, which is recorded as a plugin's is.
_PROJECT = Owner(".", ".", ".", ".", kind="plugin")


def read_removed_loads(inventory: Inventory, scope: Scope, reached: set[str], rows: Rows) -> None:
    tree, audited = inventory.tree, set(scope.owners)
    removed = {basename(path): list[str]() for path in tree.removed}
    for path in sorted(tree.removed):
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
    scripts = [(owner, path) for path in sorted(reached) for owner in inventory.owners_of(path)[:1] if owner in audited]
    scripts += [(_PROJECT, path) for path in _run_by_the_project(inventory, rows) if scope.covers(path)]
    for owner, path in scripts:
        if _is_run(owner, path):
            loads = _innermost(list(_removed_loads(tree, owner, path, removed)))
            rows.of(owner.kind).add(*(row for row in loads if (row.path, row.target) not in known))


def _run_by_the_project(inventory: Inventory, rows: Rows) -> list[str]:
    """The files outside skills and plugins that the project's own hooks and servers lead to."""
    mentions = (row for row in rows.tables[Mention.table] if isinstance(row, Mention))
    starts = [name for row in mentions if row.path in KNOWN["project"]["files"] for name in row.names]
    return [path for path in Programs(inventory).files_from(starts) if not inventory.owners_of(path)]


def _innermost(loads: list[ScriptLoad]) -> list[ScriptLoad]:
    """A folder is not reported beside a file in it."""
    folders = {folder for row in loads for folder in ancestors(row.target)}
    return [row for row in loads if row.target not in folders]


def _new_name(tree: Tree, written: str, target: str) -> str:
    return tree.removed[target] and redirected(written, target, tree.removed[target])


def _is_run(owner: Owner, path: str) -> bool:
    if path.endswith(".json"):
        return owner.kind == "plugin" and bool(re.search("hook|mcp", path))
    return owner.kind != "prompt" and kind_by_name(path) in ("source", None)


def _removed_loads(tree: Tree, owner: Owner, script: str, removed: dict[str, list[str]]) -> Iterator[ScriptLoad]:
    text = tree.text_or_nothing(script, keep=False)
    asks_its_place = bool(re.search(_places(owner), text))
    # A skill's script may be started in the skill's folder, and a project's in the project. A plugin's never is.
    if not (asks_its_place or owner is _PROJECT or (owner.kind == "skill" and owner.folder != ".")):
        return
    code = code_without_remarks(text)
    if owner is _PROJECT:
        yield from _removed_modules(tree, script, code)
    for name in sorted(removed.keys() & set(re.findall(r"[\w.-]*\w", code.decode()))):
        word = re.escape(name.encode())
        places = list(re.finditer(rb"(?<![\w.-])%s(?![\w/-]|\.\w)" % word, code))
        lines = [_line_at(code, place.start()) for place in places]
        if any(re.search(_WRITES, line.replace(name.encode(), b"\0")) for line in lines):
            continue  # the script makes it
        for place, line in zip(places, lines, strict=True):
            if asks_its_place:
                target = _meant(tree, owner, script, line, name, removed[name])
            else:
                target = _written_in_full(tree, owner, line, name)
            if target and (not _was_a_folder(tree, target) or _needs_folder(owner, code, line, word)):
                guarded = any(re.search(_TESTS % (word, word), each) for each in lines)
                yield _load(tree, owner, script, code.count(b"\n", 0, place.start()) + 1, name, target, guarded=guarded)
                break


def _places(owner: Owner) -> bytes:
    """How a script asks where it lies. To what is installed, the project's folder is the user's."""
    return OWN_PLACE + rb"|PROJECT_DIR" if owner is _PROJECT else OWN_PLACE


def _load(tree: Tree, owner: Owner, script: str, line: int, name: str, target: str, *, guarded: bool) -> ScriptLoad:
    return ScriptLoad(
        path=script,
        line=line,
        folder=owner.skill_folder,
        role=role_of(relative(script, owner.folder)),
        written=name,
        form="name",
        target=target,
        exists=False,
        used=True,
        removed=True,
        guarded=guarded,
        meant=_new_name(tree, name, target),
    )


def _removed_modules(tree: Tree, script: str, code: bytes) -> Iterator[ScriptLoad]:
    """For a project's script, whose imports no other reader follows. An indented import may be one to do without."""
    for target in (path for path in modules_beside(script, code) if path in tree.removed):
        name = basename(target).rpartition(".")[0]
        stem = join(parent(target), name)
        is_replaced = stem in tree.folders or any(tree.locate(f"{stem}.{end}").exists for end in MODULE_ENDINGS)
        found = re.search(_IMPORT % {b"name": re.escape(name.encode())}, code)
        if found and not is_replaced:
            yield _load(tree, _PROJECT, script, code.count(b"\n", 0, found.start()) + 1, name, target, guarded=False)


def _written_in_full(tree: Tree, owner: Owner, line: bytes, name: str) -> str:
    """The removed file that a line names by its whole path from the owner's folder, as in `sh scripts/save.sh`."""
    inner = "/".join([*(folders_before(line.decode(errors="ignore"), name) or ()), name])
    path = join(owner.folder, inner)
    is_written = "/" in inner and re.search(rb"(?<![\w./}-])(?:\./)?%s" % re.escape(inner.encode()), line)
    return path if is_written and path in tree.removed and not would_be_ignored(tree, path) else ""


def _was_a_folder(tree: Tree, removed: str) -> bool:
    return any(parent(path) == removed for path in tree.removed)


def _needs_folder(owner: Owner, code: bytes, line: bytes, word: bytes) -> bool:
    """Whether a line joins the folder to the script's own place, and the script makes no folders."""
    is_joined = re.search(_places(owner), line) and re.search(rb"""["'/]%s""" % word, line)
    return bool(is_joined) and not re.search(rb"(?i)mkdir|makedirs", code) and not re.search(_SEARCH_PATH, line)


def _line_at(code: bytes, offset: int) -> bytes:
    return code[code.rfind(b"\n", 0, offset) + 1 : offset + 400].partition(b"\n")[0][-800:]


def _meant(tree: Tree, owner: Owner, script: str, line: bytes, name: str, candidates: list[str]) -> str:
    """The removed file that the line means, unless one that is still there fits it as well."""
    folders = folders_before(line.decode(errors="ignore"), name)
    if folders is None or (PROJECT_FILES.fullmatch(name.lower()) and not re.search(_places(owner), line)):
        return ""
    starts = dict.fromkeys([parent(script), parent(parent(script)), owner.folder, owner.install])
    is_rooted = bool(re.search(_places(owner), line))
    for skipped in range(len(folders) + 1):
        # Where only a file's own name agrees, the folders before it must start from the script's place.
        if skipped == len(folders) and folders and not is_rooted:
            return ""
        for path in (resolve(start, "/".join([*folders[skipped:], name])) for start in starts):
            if path in candidates and owner.installs(path):
                is_evident = extension(name) or folders or parent(path) == parent(script) or _was_a_folder(tree, path)
                return path if is_evident and not would_be_ignored(tree, path) else ""
            if tree.locate(path).exists:
                return ""
    own = [path for path in candidates if within(path, owner.unit) and extension(path)]
    is_only_one = len(own) == 1 and not folders and not tree.namesake(name, owner.unit)
    # As in `ASSETS / "page.html"`, where another line gives the folder.
    folder = re.escape(basename(parent(own[0]))).encode() if is_only_one else b""
    is_given = folder and re.search(rb"""["'/]%s["'/]""" % folder, tree.text_or_nothing(script, keep=False))
    return own[0] if is_given and not would_be_ignored(tree, own[0]) else ""
