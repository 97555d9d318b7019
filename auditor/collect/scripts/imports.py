"""The `scripts` and `imports` rows of one skill."""

import re

from auditor.collect.documents.resolver import Resolver
from auditor.collect.inventory.bundle import Bundle, Content
from auditor.model.errors import MalformedError, UnreadableError
from auditor.model.tables import Import, Origin, Role, Script
from auditor.parse.file_kinds import kind_by_name
from auditor.parse.names import basename, join, parent, relative
from auditor.parse.packages import DECLARED_BY, DISTRIBUTIONS, STANDARD
from auditor.parse.python import Imported, read_imports
from auditor.system.tree import Kind

_NOT_WORDS = bytes(byte if chr(byte).isalnum() and byte < 128 else 32 for byte in range(256)).lower()
# In a script, what declares: inline metadata, comments, docstrings, and lines that speak of installing.
_REMARKS = re.compile(rb'#.*|"""(?s:.*?)"""')
_INSTALL_HINTS = re.compile(rb"(?:install|require|dependenc).*")


def _as_python_reads_it(content: Content) -> bytes:
    declared = content.encoding == "cp1252" and re.match(rb"(?:.*\n)?[ \t]*#.*coding[:=]", content.text)
    if (content.encoding != "utf-8" and not declared) or b"\0" in content.text:
        raise MalformedError("not UTF-8 text")
    return content.text


class Imports:
    def __init__(self, bundle: Bundle, resolver: Resolver) -> None:
        self._bundle = bundle
        self._resolver = resolver.modules
        self._reported: set[str] = set()
        self._mentions: dict[str, bool | None] = {}
        self._words: dict[str, bytes] = {}
        self.scripts: list[Script] = []
        self.rows: list[Import] = []

    def read(self, path: str, role: Role) -> None:
        folder = self._bundle.skill.folder
        try:
            found = read_imports(_as_python_reads_it(self._bundle.content(path)))
        except MalformedError as error:
            self.scripts.append(Script(path=path, line=error.line, folder=folder, role=role, parses=False))
            return
        self.scripts.append(Script(path=path, folder=folder, role=role, parses=True))
        modules: dict[str, list[Imported]] = {}
        for imported in found:
            for module in self._modules(imported, path):
                modules.setdefault(module, []).append(imported)
        for module, uses in modules.items():
            origin, provider = self._origin(module, path)
            # A script that tries an import once has told the user what to install.
            guarded = uses[0].guarded
            row = Import(
                path=path, line=uses[0].line, folder=folder, module=module, origin=origin, role=role, guarded=guarded
            )
            if origin in ("package", "other_skill"):
                row.provider = provider or DISTRIBUTIONS.get(module, module)
                # google.protobuf is installed as protobuf.
                inner = {name for use in uses for name in use.module.split(".")[1:2] or use.names}
                row.mentioned = (module == "google" and any(map(self._mentioned, inner))) or self._mentioned(module)
                row.first = role == "working" and not guarded and row.provider not in self._reported
                if row.first:
                    self._reported.add(row.provider)
            self.rows.append(row)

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
        if imported.module:
            return [dots + imported.module]
        # `from . import x` may as well take a name that the package's __init__.py defines.
        package = parent(path)
        for _ in range(imported.level - 1):
            package = parent(package)
        try:
            defined = (
                b"" if basename(path) == "__init__.py" else self._bundle.content(join(package, "__init__.py")).text
            )
        except UnreadableError:
            defined = b""
        if b"*" in defined or b"__getattr__" in defined:
            return []
        words = set(re.findall(rb"\w+", defined))
        return [dots + name for name in imported.names if name != "*" and name.isascii() and name.encode() not in words]

    def _origin(self, module: str, path: str) -> tuple[Origin, str]:
        name = module.lstrip(".")
        if name == module:
            return self._resolver.absolute(module, path)
        return self._resolver.relative(path, len(module) - len(name), name), ""

    def _mentioned(self, module: str) -> bool | None:
        if module not in self._mentions:
            names = {module, DISTRIBUTIONS.get(module, module), f"py{module}", *DECLARED_BY.get(module, ())}
            needles = [b" %s " % name.encode().translate(_NOT_WORDS).strip() for name in names]
            self._mentions[module] = False
            # The likeliest places first: most packages are found without reading further.
            for path in sorted(self._bundle.installed, key=lambda path: (path.endswith(".py"), path.count("/"))):
                words = self._words_of(path)
                if words is None:
                    self._mentions[module] = None
                elif any(needle in words for needle in needles):
                    self._mentions[module] = True
                    break
        return self._mentions[module]

    def _words_of(self, path: str) -> bytes | None:
        """What a file says, as lower-case words between spaces; None if it cannot be read."""
        if path not in self._words:
            bundle = self._bundle
            speaks = kind_by_name(relative(path, bundle.skill.unit)) in ("markdown", "text", "configuration")
            speaks = speaks or path.endswith((".sh", ".ps1", ".py", ".in", ".lock"))
            try:
                text = bundle.content(path).text if speaks and bundle.tree.locate(path).kind is Kind.FILE else b""
            except UnreadableError:
                return None
            if path.endswith(".py") and basename(path) != "setup.py":
                text = b" ".join([*_REMARKS.findall(text), *_INSTALL_HINTS.findall(text.lower())])
            self._words[path] = b" %s " % text.translate(_NOT_WORDS)
        return self._words[path]
