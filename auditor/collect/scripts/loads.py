"""The `script_loads` rows: what JavaScript, TypeScript and shell scripts load from beside themselves."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from auditor.collect.documents.ignoring import would_be_ignored
from auditor.collect.documents.near_misses import NearMisses
from auditor.collect.inventory.bundle import Bundle
from auditor.collect.rows import Rows
from auditor.model.errors import UnreadableError
from auditor.model.tables.loading import ScriptLoad
from auditor.parse.commands import INTERPRETER
from auditor.parse.file_kinds import BUILT_FOLDERS
from auditor.parse.javascript import EXTENSIONS, candidates, imports_among
from auditor.parse.names import basename, climbs, extension, join, parent, relative
from auditor.parse.shell_loads import Load, loads_of
from auditor.parse.text import LineIndex
from auditor.system.tree import Kind

_SHELL = (".sh", ".bash")
_COMPONENTS = (".jsx", ".tsx")
_TRIED = (*EXTENSIONS, ".json", ".node", ".d.ts", ".vue", ".svelte")
# TypeScript names a module by the file that it will be compiled to.
_SOURCES = {"js": (".ts", ".tsx", ".d.ts", ".jsx"), "jsx": (".tsx",), "mjs": (".mts",), "cjs": (".cts",)}
_RUN_FROM = frozenset(["scripts", "script", "hooks", "bin"])
_COMMAND = rf"\b{INTERPRETER}[^\n`]{{0,300}}".encode()
_OTHER_LOADERS = rb"\b(?:bun|tsx|esbuild|vite|webpack|createRequire)\b"


def read_script_loads(bundle: Bundle, rows: Rows) -> None:
    if scripts := [path for path in bundle.roles if path.endswith(EXTENSIONS + _SHELL)]:
        loads = _Loads(bundle, scripts)
        for path in scripts:
            with rows.reading(path, loads.row_type):
                rows.add(*loads.rows(path))


def _beside(script: str, path: str) -> str:
    return posixpath.normpath(join(parent(script), path))


class _Loads:
    def __init__(self, bundle: Bundle, scripts: list[str]) -> None:
        self.row_type = ScriptLoad.of(bundle.owner.kind)
        self._bundle = bundle
        self._tree = bundle.tree
        self._scripts = scripts
        self._near_misses = NearMisses(bundle)

    def rows(self, path: str) -> Iterator[ScriptLoad]:
        targets = self._targets(path)
        if all(map(self._ships, targets.values())):
            return
        source = self._bundle.content(path).text
        if path.endswith(_SHELL):
            for line, written, _, verb, guarded in self._shell_loads(path):
                row = self.row_type(path=path, written=written, form=verb, target=targets[written], exists=True)
                yield self._completed(row, line, guarded)
        else:
            lines = LineIndex(source)
            for start, written, form, guarded in imports_among(candidates(source), source, path):
                row = self.row_type(path=path, written=written, form=form, target=targets[written], exists=True)
                yield self._completed(row, lines.at(start), guarded)

    def _shell_loads(self, path: str) -> list[Load]:
        source = self._bundle.content(path).text
        return list(loads_of(source.decode())) if b"dirname" in source else []

    def _targets(self, path: str) -> dict[str, str]:
        """Without parsing: each path that the script may load, and where it leads."""
        if path.endswith(_SHELL):
            return {load.written: _beside(path, load.path) for load in self._shell_loads(path)}
        found = {each.written for each in candidates(self._bundle.content(path).text)}
        return {written: self._module(path, written) for written in found}

    def _module(self, script: str, written: str) -> str:
        """The file that the script's loader would find, or else the path as it stands."""
        target = _beside(script, written.partition("?")[0])
        if self._is_there(target) or (script.endswith(".mjs") and self._is_for_node(script)):
            return target
        tried = [target + ending for ending in _TRIED]
        tried += [target.rpartition(".")[0] + ending for ending in _SOURCES.get(extension(target), ())]
        tried += [join(target, name) for name in (*(f"index{ending}" for ending in _TRIED), "package.json")]
        return next(filter(self._is_there, tried), target)

    def _is_for_node(self, script: str) -> bool:
        """Node guesses no extension for an ES module's imports. Other loaders do."""
        paths = (script, self._bundle.owner.entry)
        return not any(re.search(_OTHER_LOADERS, self._bundle.content(path).text) for path in paths)

    def _is_there(self, path: str) -> bool:
        """What lies past a broken link, or in what is not checked out, is not this script's fault."""
        return not climbs(path) and self._tree.locate(path).kind not in (Kind.MISSING, Kind.FOLDER)

    def _is_installed(self, target: str) -> bool:
        owner = self._bundle.owner
        return not climbs(target) and (owner.hidden or owner.installs(target))

    def _ships(self, target: str) -> bool:
        return self._is_there(target) and self._is_installed(target) and not self._tree.is_ignored(target)

    def _completed(self, row: ScriptLoad, line: int, guarded: bool) -> ScriptLoad:
        bundle, path, target = self._bundle, row.path, row.target
        row.line, row.folder, row.guarded, row.used = line, bundle.owner.skill_folder, guarded, path in self._used
        row.role = "test" if re.search(r"(?:[._-](?:test|spec)|\.d)\.\w+$", path) else bundle.roles[path]
        row.exists, row.installed = self._is_there(target), self._is_installed(target)
        skill = None if climbs(target) else bundle.inventory.skill_of(target)
        row.other_skill = basename(skill.folder) if skill and skill.folder not in (".", bundle.owner.folder) else ""
        way = target if climbs(target) else relative(target, parent(path))
        row.built = any(name in BUILT_FOLDERS for name in re.split(r"/|(?<=\w)\.", way)[:-1])
        row.ignored = not row.built and not climbs(target) and would_be_ignored(self._tree, target)
        if not row.exists and not row.built and not climbs(target):
            guesses = [target, *(target + ending for ending in EXTENSIONS if not extension(target))]
            files = (self._near_misses.of_its_own([guess])[1] for guess in guesses)
            if file := next((file for file in files if file.endswith(_TRIED + _SHELL) and file != path), ""):
                row.meant = relative(file, parent(path))
        return row

    @cached_property
    def _used(self) -> set[str]:
        """Any other script may be a piece to copy into the user's project, beside files of theirs."""
        bundle, run = self._bundle, self._names_in_commands()
        pending, used = [], set()
        for path in self._scripts:
            *folders, name = bundle.inner(path).split("/")
            is_in_sight = not _RUN_FROM.isdisjoint(folders) or (not folders and bundle.owner.kind == "skill")
            is_in_sight = is_in_sight and not name.endswith(_COMPONENTS)
            if bundle.roles[path] == "working" and (is_in_sight or name.encode() in run):
                pending.append(path)
        scripts = set(self._scripts)
        while pending:
            if (path := pending.pop()) in scripts and path not in used:
                used.add(path)
                with suppress(UnreadableError):
                    pending += self._targets(path).values()
        return used

    def _names_in_commands(self) -> set[bytes]:
        bundle, commands = self._bundle, list[bytes]()
        settings = [path for path in bundle.roles if basename(path) in ("hooks.json", ".mcp.json", "plugin.json")]
        for path in [*bundle.documents, *settings]:
            with suppress(UnreadableError):
                text = bundle.content(path).text
                commands += [text] if path in settings else re.findall(_COMMAND, text)
        return set(re.findall(rb"[\w.-]*\w", b" ".join(commands)))
