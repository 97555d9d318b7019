"""The `script_loads` rows: what JavaScript, TypeScript and shell scripts load from beside themselves."""

import re
from collections.abc import Iterator
from functools import cached_property

from auditor.collect.documents.ignoring import would_be_ignored
from auditor.collect.documents.near_misses import NearMisses
from auditor.collect.inventory.bundle import Bundle
from auditor.collect.page import Page
from auditor.collect.rows import Rows
from auditor.collect.scripts.usage import used_among
from auditor.model.tables.loading import ScriptLoad
from auditor.parse.file_kinds import BUILT_FOLDERS
from auditor.parse.javascript import EXTENSIONS, candidates, imports_among
from auditor.parse.names import basename, climbs, extension, join, parent, redirected, relative, resolve
from auditor.parse.shell_loads import Load, loads_of
from auditor.system.tree import Kind

_SHELL = (".sh", ".bash")
_TRIED = (*EXTENSIONS, ".json", ".node", ".d.ts", ".vue", ".svelte")
# TypeScript names a module by the file that it will be compiled to.
_SOURCES = {"js": (".ts", ".tsx", ".d.ts", ".jsx"), "jsx": (".tsx",), "mjs": (".mts",), "cjs": (".cts",)}
_OTHER_LOADERS = rb"\b(?:bun|tsx|esbuild|vite|webpack|createRequire)\b"


def read_script_loads(bundle: Bundle, rows: Rows) -> None:
    if scripts := bundle.ending(*EXTENSIONS, *_SHELL):
        loads = _Loads(bundle, scripts)
        for path in scripts:
            with rows.reading(path, ScriptLoad):
                rows.add(*loads.rows(path))


class _Loads:
    def __init__(self, bundle: Bundle, scripts: list[str]) -> None:
        self._bundle = bundle
        self._tree = bundle.tree
        self._scripts = scripts
        self._near_misses = NearMisses(bundle)

    @cached_property
    def _used(self) -> set[str]:
        return used_among(self._bundle, self._scripts, lambda path: self._targets(path).values())

    def rows(self, path: str) -> Iterator[ScriptLoad]:
        targets = self._targets(path)
        if not all(map(self._ships, targets.values())):
            page = Page(self._bundle, path)
            found = (
                loads_of(page.text) if path.endswith(_SHELL) else imports_among(candidates(page.text), page.text, path)
            )
            for each in found:
                spot = page.on(each.line) if isinstance(each, Load) else page.at(each.start)
                row = ScriptLoad(
                    **spot, written=each.written, form=each.form, target=targets[each.written], exists=True
                )
                yield self._completed(row, each.guarded)

    def _targets(self, path: str) -> dict[str, str]:
        """Without parsing: each path that the script may load, and where it leads."""
        if path.endswith(_SHELL):
            return {
                load.written: resolve(parent(path), load.path) for load in loads_of(self._bundle.content(path).text)
            }
        found = {each.written for each in candidates(self._bundle.content(path).text)}
        return {written: self._module(path, written) for written in found}

    def _module(self, script: str, written: str) -> str:
        """The file that the script's loader would find, or else the path as it stands."""
        target = resolve(parent(script), written.partition("?")[0])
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
        tree = self._tree
        return (
            self._is_there(target)
            and self._is_installed(target)
            and not (tree.is_ignored(target) or tree.is_unadded(target))
        )

    def _completed(self, row: ScriptLoad, guarded: bool) -> ScriptLoad:
        bundle, path, target = self._bundle, row.path, row.target
        row.guarded, row.used = guarded, path in self._used
        row.role = "test" if re.search(r"(?:[._-](?:test|spec)|\.d)\.\w+$", path) else row.role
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
                row.meant = redirected(row.written, target, file)
        return row
