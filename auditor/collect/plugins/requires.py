"""The `module_requires` rows: scripts that Node reads as ES modules, and that call `require` all the same."""

import re
from collections.abc import Iterator

from auditor.collect.inventory.bundle import Bundle
from auditor.collect.inventory.plugins import HOSTS, read_object
from auditor.collect.page import Page, each_file
from auditor.model.tables.hooks import ModuleRequire
from auditor.parse.javascript import Specifier, imports_among
from auditor.parse.names import ancestors, basename, join, parent

_REQUIRE = rb"""require\((?<![\w.]require\()\s*["']([^"'\n]+)"""
_HAS_ITS_OWN = rb"createRequire|typeof require|\brequire *=[^=]|function require\b"


@each_file(ModuleRequire, lambda bundle: [path for path in bundle.ending(".js", ".mjs") if _why_a_module(bundle, path)])
def read_requires(page: Page) -> Iterator[ModuleRequire]:
    bundle, path, text = page.bundle, page.path, page.text
    found = [Specifier(match.start(1), match[1].decode()) for match in re.finditer(_REQUIRE, text)]
    if found and not re.search(_HAS_ITS_OWN, text) and (starter := _started_from(bundle, path)):
        for start, written, _, _ in [each for each in imports_among(found, text, path) if not each.guarded][:1]:
            reason = _why_a_module(bundle, path)
            yield ModuleRequire(**page.at(start), written=written, module_by=reason, started_from=starter)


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
