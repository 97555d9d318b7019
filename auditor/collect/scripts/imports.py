"""The rows about Python scripts and their imports."""

import re
from collections.abc import Iterator
from functools import cache

from auditor.collect.inventory.bundle import Bundle
from auditor.collect.page import Page, each_file
from auditor.collect.rows import Rows
from auditor.collect.scripts.declarations import Declarations
from auditor.collect.scripts.modules import ModuleResolver
from auditor.collect.scripts.usage import used_python
from auditor.model.errors import UnreadableError
from auditor.model.tables.files import Role
from auditor.model.tables.scripts import Import, Module, Origin, Script
from auditor.parse.names import basename, join, parent, resolve
from auditor.parse.packages import DISTRIBUTIONS, STANDARD
from auditor.parse.python import RefusedError, read_imports
from auditor.parse.python_imports import Imported
from auditor.parse.python_names import first_unimported
from auditor.parse.text import shorten

_BLANK = rb"\{\{ ?\w[\w. |-]*\}\}|\{%|<[A-Za-z][\w -]*>|\$\{\w+\}"


def read_scripts(bundle: Bundle, rows: Rows) -> None:
    if paths := [path for path in bundle.roles if path.endswith(".py") or "." not in basename(path)]:
        imports = _Imports(bundle)
        for path in paths:
            with rows.reading(path, Script, Import):
                if _is_python(bundle, path):
                    rows.add(*imports.read(path, bundle.roles[path]))


def _is_python(bundle: Bundle, path: str) -> bool:
    if path.endswith(".py"):
        return bundle.kind(path) != "data"
    return bundle.kind(path) == "source" and bool(re.match(rb"#!.*(?:python|uv run)", bundle.content(path).text))


@each_file(Module, lambda bundle: [path for path in bundle.ending(".py") if not bundle.is_lfs_pointer(path)])
def read_modules(page: Page) -> Iterator[Module]:
    try:
        found = read_imports(page.bundle.content(page.path).raw, standard_too=True)
    except RefusedError as error:
        if page.bundle.roles[page.path] in ("template", "fixture"):
            return
        raise UnreadableError(str(error)) from error
    for line, level, module, names, guarded in found:
        package = "" if level else module.partition(".")[0]
        row = Module(**page.on(line), module="." * level + module, package=package, names=list(names), guarded=guarded)
        row.standard = package in STANDARD
        yield row


class _Imports:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._resolver = ModuleResolver(bundle)
        self._declarations = Declarations(bundle)
        self._used = cache(lambda: used_python(bundle))
        self._reported: set[str] = set()

    def read(self, path: str, role: Role) -> list[Script | Import]:
        content = self._bundle.content(path)
        script = Script(path=path, folder=self._bundle.owner.skill_folder, role=role, parses=True)
        try:
            found = read_imports(content.raw)
        except RefusedError as error:
            script.parses, script.line, script.stopped_at = False, error.line, error.step
            script.text = shorten(content.text.split(b"\n")[error.line - 1].decode().strip(), 200) if error.line else ""
            stop = b"\n".join(content.text.split(b"\n")[max(0, (error.line or 1) - 1) : error.line])
            script.has_blanks = bool(re.search(_BLANK, stop))
            return [script]
        script.unimported_line, script.unimported = first_unimported(content.text)
        modules: dict[str, list[Imported]] = {}
        for imported in found:
            for module in self._modules(imported, path):
                modules.setdefault(module, []).append(imported)
        return [script, *(self._row(script, module, uses) for module, uses in modules.items())]

    def _row(self, script: Script, module: str, uses: list[Imported]) -> Import:
        origin, provider = self._origin(module, script.path)
        row = Import(path=script.path, line=uses[0].line, folder=script.folder, module=module, origin=origin)
        # A script that tries an import once has told the user what to install.
        row.role, row.guarded = script.role, uses[0].guarded
        row.removed = self._resolver.removed(module, script.path) if origin == "package" else ""
        if self._bundle.owner.kind == "plugin":
            row.plugin = self._bundle.owner.folder
        if origin in ("package", "other_skill", "repository"):
            row.provider = provider or DISTRIBUTIONS.get(module, module)
            row.mentioned = self._is_mentioned(module, uses)
            row.used = row.mentioned is not False or row.guarded or script.path in (self._used() or [script.path])
            row.reachable = bool(provider) and self._resolver.reaches(provider)
            row.sought = origin == "other_skill" and self._resolver.seeks(script.path, provider)
            row.extends_path = bool(provider) and self._resolver.extends_path(script.path)
            row.first = origin != "repository" and row.role == "working" and not row.guarded
            row.first = row.first and row.provider not in self._reported
            self._reported.update([row.provider] if row.first else [])
        elif origin == "own":
            lacking = (use for use in uses if not use.level and not use.guarded and self._resolver.lacks(use.module))
            if use := next(lacking, None):
                row.lacks, row.lacks_line = use.module, use.line
        return row

    def _is_mentioned(self, module: str, uses: list[Imported]) -> bool | None:
        # google.protobuf is installed as protobuf.
        inner = {name for use in uses for name in use.module.split(".")[1:2] or use.names} if module == "google" else ()
        return any(map(self._declarations.mention, inner)) or self._declarations.mention(module)

    def _modules(self, imported: Imported, path: str) -> list[str]:
        dots = "." * imported.level
        if not dots:
            top = imported.module.partition(".")[0]
            private = (
                top.startswith("_") and top not in DISTRIBUTIONS and self._resolver.absolute(top, path)[0] == "package"
            )
            if top in STANDARD or private:
                return []
            # Every skill has a `scripts`, and a package needs no __init__.py, so the second name may tell more.
            pair = ".".join(imported.module.split(".")[:2])
            foreign = pair != top and self._resolver.absolute(pair, path)[0] == "other_skill"
            return [pair if foreign and self._resolver.absolute(top, path)[0] != "other_skill" else top]
        return [dots + name for name in ([imported.module] if imported.module else self._submodules(imported, path))]

    def _submodules(self, imported: Imported, path: str) -> list[str]:
        """`from . import x` may as well take a name that the package's __init__.py defines."""
        package = resolve(parent(path), "../" * (imported.level - 1))
        defined = b"" if basename(path) == "__init__.py" else self._bundle.text_or_nothing(join(package, "__init__.py"))
        if b"*" in defined or b"__getattr__" in defined:
            return []
        words = set(re.findall(rb"\w+", defined))
        return [name for name in imported.names if name != "*" and name.isascii() and name.encode() not in words]

    def _origin(self, module: str, path: str) -> tuple[Origin, str]:
        name = module.lstrip(".")
        if name == module:
            return self._resolver.absolute(module, path)
        return self._resolver.relative(path, len(module) - len(name), name), ""
