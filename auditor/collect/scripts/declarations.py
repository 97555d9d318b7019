"""Whether an owner declares or mentions a package, anywhere that a reader would learn of it."""

import re
from functools import cached_property

from auditor.collect.inventory.bundle import Bundle
from auditor.model.errors import UnreadableError
from auditor.parse.file_kinds import kind_by_name
from auditor.parse.names import basename, join, relative
from auditor.parse.packages import bringing_families, declaring_names
from auditor.system.tree import Kind

_NOT_WORDS = bytes(byte if chr(byte).isalnum() and byte < 128 else 32 for byte in range(256)).lower()
# In a script, what declares: inline metadata, comments, docstrings, and lines that speak of installing.
_REMARKS = re.compile(rb'#.*|"""(?s:.*?)"""')
_INSTALL_HINTS = re.compile(rb"(?:install|require|dependenc).*")
_SHARED = re.compile(r"requirements.*\.txt|pyproject\.toml")


class Declarations:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._mentions: dict[str, bool | None] = {}
        self._words: dict[str, bytes] = {}

    @cached_property
    def _files(self) -> list[str]:
        """Its own files and what else is installed with it: a plugin's requirements, or its skills' entries."""
        bundle, owner = self._bundle, self._bundle.owner
        own = sorted(bundle.unit_files, key=lambda path: (path.endswith(".py"), path.count("/")))
        if owner.kind == "plugin":
            return own + [skill.entry for skill in bundle.inventory.skills.values() if skill.plugin == owner.folder]
        shared = bundle.tree.folders[owner.install] if owner.install != owner.unit else ()
        return own + [join(owner.install, name) for name in sorted(shared) if _SHARED.match(name)]

    def mention(self, module: str) -> bool | None:
        if module not in self._mentions:
            names, families = declaring_names(module), bringing_families(module)
            needles = [b" %s " % name.encode().translate(_NOT_WORDS).strip() for name in names]
            self._mentions[module] = False
            # The likeliest places first: most packages are found without reading further.
            for path in self._files:
                words = self._words_of(path)
                if words is None:
                    self._mentions[module] = None
                elif any(needle in words for needle in needles) or any(re.search(each, words) for each in families):
                    self._mentions[module] = True
                    break
        return self._mentions[module]

    def _words_of(self, path: str) -> bytes | None:
        """What a file says, as lower-case words between spaces; None if it cannot be read."""
        if path not in self._words:
            bundle = self._bundle
            speaks = kind_by_name(relative(path, bundle.owner.install)) in ("markdown", "text", "configuration")
            speaks = speaks or path.endswith((".sh", ".ps1", ".py", ".in", ".lock"))
            try:
                text = bundle.content(path).text if speaks and bundle.tree.locate(path).kind is Kind.FILE else b""
            except UnreadableError:
                return None
            if path.endswith(".py") and basename(path) != "setup.py":
                text = b" ".join([*_REMARKS.findall(text), *_INSTALL_HINTS.findall(text.lower())])
            self._words[path] = b" %s " % text.translate(_NOT_WORDS)
        return self._words[path]
