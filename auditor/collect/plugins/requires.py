"""The `module_requires` rows: scripts that Node reads as ES modules, and that call `require` all the same."""

import re

from auditor.collect.inventory.bundle import Bundle
from auditor.collect.inventory.plugins import HOSTS, read_object
from auditor.collect.rows import Rows
from auditor.model.tables.hooks import ModuleRequire
from auditor.parse.javascript import Specifier, imports_among
from auditor.parse.names import ancestors, basename, join, parent
from auditor.parse.text import LineIndex

_REQUIRE = rb"""require\((?<![\w.]require\()\s*["']([^"'\n]+)"""
_HAS_ITS_OWN = rb"createRequire|typeof require|\brequire *=[^=]|function require\b"


def read_requires(bundle: Bundle, rows: Rows) -> None:
    row_type = ModuleRequire.of(bundle.owner.kind)
    for path in (path for path in bundle.roles if path.endswith((".js", ".mjs"))):
        with rows.reading(path, row_type):
            text = bundle.content(path).text if (reason := _why_a_module(bundle, path)) else b""
            found = [Specifier(match.start(1), match[1].decode()) for match in re.finditer(_REQUIRE, text)]
            if found and not re.search(_HAS_ITS_OWN, text) and (started_from := _started_from(bundle, path)):
                for call in [each for each in imports_among(found, text, path) if not each.guarded][:1]:
                    row = row_type(path=path, written=call.written, module_by=reason, started_from=started_from)
                    row.line, row.folder = LineIndex(text).at(call.start), bundle.owner.skill_folder
                    rows.add(row)


def _why_a_module(bundle: Bundle, path: str) -> str:
    if path.endswith(".mjs"):
        return "its ending"
    packages = (join(folder, "package.json") for folder in ancestors(path) if bundle.owner.installs(folder))
    nearest = next((each for each in packages if bundle.tree.locate(each).exists), "")
    return nearest if nearest and read_object(bundle.tree, nearest).get("type") == "module" else ""


def _started_from(bundle: Bundle, path: str) -> str:
    """Bun and bundlers supply `require`, so only a file that is given to Node, or asks for it, is of interest."""
    owner = bundle.owner
    folder, name = (re.escape(basename(each).encode()) for each in (parent(path), path))
    files = [owner.entry, *bundle.documents]
    if plugin := bundle.inventory.plugins.get(owner.plugin):
        keys = [(host, key) for host in plugin.hosts for key in HOSTS[host]["files"]]
        files += [join(plugin.folder, place) for host, key in keys for place in HOSTS[host]["parts"][key]]
        files += [*plugin.manifests.values(), *(place for _, key in keys for place in plugin.listed(key))]
    start = rb"""\bnode(?: |",\s*"args": *\[\s*)[^\n;&|]*"""
    if re.match(rb"#!.*\bnode\b", bundle.content(path).text):
        start = rb"""(?:%s|"command": *"[^ \n]*)""" % start
    # After its own folder or a variable, or alone: a file of that name may be in another folder too.
    written = rb"""(?<![\w./-])(?:[\w./-]*\b%s/|[A-Z_]*/|\./)?%s\b""" % (folder, name)
    return next((file for file in files if re.search(start + written, bundle.tree.text_at(file))), "")
