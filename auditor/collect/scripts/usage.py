"""Which Python scripts of an owner an agent can come to run."""

import re
from contextlib import suppress
from functools import cached_property

from auditor.collect.inventory.bundle import Bundle
from auditor.model.errors import UnreadableError
from auditor.parse.file_kinds import kind_by_name
from auditor.parse.names import basename, parent

_IMPORT = rb"(?m)^[ \t]*(?:from|import) (?:[^(\n]*+\([^)]*+\)|.*)"
_NAMED = rb"(?<![\w-])([\w-]++)\.py\b|(?:-m|from|import) ([\w.]++)"


class Usage:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle

    def is_used(self, script: str) -> bool:
        return script in self._used or not self._used

    @cached_property
    def _used(self) -> set[str]:
        """Those in plain sight or named by another file, and all that they import, going by names alone."""
        bundle = self._bundle
        by_module: dict[bytes, list[str]] = {}
        for path in (path for path in bundle.roles if path.endswith(".py")):
            name = basename(parent(path)) if basename(path).startswith("__") else basename(path)[:-3]
            by_module.setdefault(name.encode(), []).append(path)
        used = {path for paths in by_module.values() for path in paths if bundle.inner(path).count("/") < 2}
        working = [path for path, role in bundle.roles.items() if role == "working" and not path.endswith(".py")]
        pending = [*used, *(path for path in working if _may_run_one(path))]
        while pending:
            for module in self._names_in(pending.pop()):
                pending += [path for path in by_module.get(module, ()) if path not in used]
                used.update(by_module.get(module, ()))
        return used

    def _names_in(self, path: str) -> set[bytes]:
        with suppress(UnreadableError):
            text = self._bundle.content(path).text
            parts = [b" ".join(groups) for groups in re.findall(_NAMED, text)]
            parts += re.findall(_IMPORT, text) if path.endswith(".py") else []
            return set(re.findall(rb"[\w-]+", b" ".join(parts)))
        return set()


def _may_run_one(path: str) -> bool:
    return kind_by_name(path) not in ("data", "binary") or basename(path) in ("hooks.json", ".mcp.json", "plugin.json")
