"""The `script_loads` rows: what JavaScript, TypeScript and shell scripts load from beside themselves."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress

from auditor.collect.documents.ignoring import would_be_ignored
from auditor.collect.documents.near_misses import NearMisses
from auditor.collect.inventory.bundle import Bundle
from auditor.collect.rows import Rows
from auditor.model.errors import UnreadableError
from auditor.model.tables.loading import PluginScriptLoad, ScriptLoad
from auditor.parse.javascript import EXTENSIONS, candidates, imports_among
from auditor.parse.knowledge import load_knowledge
from auditor.parse.names import basename, climbs, extension, join, parent, relative
from auditor.parse.shell_loads import loads_of
from auditor.parse.text import LineIndex
from auditor.system.tree import Kind

_ROW_TYPES = {"skill": ScriptLoad, "plugin": PluginScriptLoad}
_SHELL = (".sh", ".bash")
_TRIED = (*EXTENSIONS, ".json", ".node", ".d.ts", ".vue", ".svelte")
# TypeScript names a module by the file that it will be compiled to.
_SOURCES = {"js": (".ts", ".tsx", ".d.ts", ".jsx"), "jsx": (".tsx",), "mjs": (".mts",), "cjs": (".cts",)}
_RUN_FROM = frozenset(["scripts", "script", "hooks", "bin"])
_RUNNER = rb"\b(?:node|tsx|ts-node|bun|deno|bash|sh|source)\b[^\n`]{0,200}[ /]"


def read_script_loads(bundle: Bundle, rows: Rows) -> None:
    row_type = _ROW_TYPES[bundle.owner.kind]
    for path in [path for path in bundle.roles if path.endswith(EXTENSIONS + _SHELL)]:
        with rows.reading(path, row_type):
            script = _Script(bundle, path, row_type)
            rows.add(*(script.shell_rows() if path.endswith(_SHELL) else script.module_rows()))


class _Script:
    def __init__(self, bundle: Bundle, path: str, row_type: type[ScriptLoad]) -> None:
        self._bundle = bundle
        self._tree = bundle.tree
        self._path = path
        self._row_type = row_type
        self._source = bundle.content(path).text

    def module_rows(self) -> Iterator[ScriptLoad]:
        found = candidates(self._source)
        targets = {written: self._module(written) for written in {each.written for each in found}}
        if all(map(self._ships, targets.values())):
            return
        lines, seen = LineIndex(self._source), set()
        for start, written, form, guarded in imports_among(found, self._source, self._path):
            if (written, form, guarded) not in seen:
                seen.add((written, form, guarded))
                row = self._row_type(path=self._path, written=written, form=form, target=targets[written], exists=True)
                yield self._completed(row, lines.at(start), guarded)

    def shell_rows(self) -> Iterator[ScriptLoad]:
        loads = list(loads_of(self._source.decode())) if b"dirname" in self._source else []
        if all(self._ships(self._beside(load.path)) for load in loads):
            return
        for line, written, path, form, guarded in loads:
            row = self._row_type(path=self._path, written=written, form=form, target=self._beside(path), exists=True)
            yield self._completed(row, line, guarded)

    def _beside(self, path: str) -> str:
        return posixpath.normpath(join(parent(self._path), path))

    def _module(self, written: str) -> str:
        """The file that some loader would find, or else the path as it stands."""
        target = self._beside(re.split(r"[?#]", written)[0])
        tried = [target, *(target + ending for ending in _TRIED)]
        tried += [target.rpartition(".")[0] + ending for ending in _SOURCES.get(extension(target), ())]
        tried += [join(target, name) for name in (*(f"index{ending}" for ending in _TRIED), "package.json")]
        return next((path for path in tried if self._is_there(path)), target)

    def _is_there(self, path: str) -> bool:
        """What lies past a broken link, or in what is not checked out, is not this script's fault."""
        return not climbs(path) and self._tree.locate(path).kind not in (Kind.MISSING, Kind.FOLDER)

    def _is_installed(self, target: str) -> bool:
        owner = self._bundle.owner
        return not climbs(target) and (owner.hidden or owner.installs(target))

    def _ships(self, target: str) -> bool:
        return self._is_there(target) and self._is_installed(target) and not self._tree.is_ignored(target)

    def _completed(self, row: ScriptLoad, line: int, guarded: bool) -> ScriptLoad:
        bundle, target = self._bundle, row.target
        row.line, row.folder, row.guarded = line, bundle.owner.skill_folder, guarded
        row.role = "test" if re.search(r"[._-](?:test|spec)\.\w+$", self._path) else bundle.roles[self._path]
        row.exists, row.installed, row.used = self._is_there(target), self._is_installed(target), self._is_used()
        built = load_knowledge("knowledge/installed")["javascript"]["built"]
        row.built = any(name in built for name in re.split(r"/|(?<=\w)\.", row.written))
        row.ignored = not climbs(target) and would_be_ignored(self._tree, target)
        if not row.exists and not climbs(target):
            guesses = [target, *(target + ending for ending in EXTENSIONS if not extension(target))]
            files = (NearMisses(bundle).of_its_own([guess])[1] for guess in guesses)
            if file := next((file for file in files if file and file != self._path), ""):
                row.meant = relative(file, parent(self._path))
        return row

    def _is_used(self) -> bool:
        """Elsewhere it may be a piece to copy into the user's project, beside files of theirs."""
        bundle = self._bundle
        if not _RUN_FROM.isdisjoint(bundle.inner(self._path).split("/")[:-1]):
            return True
        name = basename(self._path).encode()
        for path in [*bundle.documents, *bundle.by_name.get("hooks.json", ()), *bundle.by_name.get(".mcp.json", ())]:
            with suppress(UnreadableError):
                text = bundle.content(path).text
                if name in text and (path.endswith(".json") or re.search(_RUNNER + re.escape(name) + rb"\b", text)):
                    return True
        return False
