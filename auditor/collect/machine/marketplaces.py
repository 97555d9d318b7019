"""The marketplaces that a host has on a machine, and what each offers in place of an installed plugin."""

import filecmp
import os
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from auditor.collect.inventory.plugins import HOSTS
from auditor.collect.machine.disk import Disk, lies_in
from auditor.collect.machine.start import Start
from auditor.model.machine import Plugins
from auditor.parse.knowledge import load_knowledge
from auditor.parse.names import to_disk

Table = dict[str, Any]


class Listed(NamedTuple):
    """A plugin in its marketplace. All is empty if it is not there."""

    entry: Table
    # Empty unless the marketplace holds the plugin's files too.
    folder: str = ""
    is_whole_marketplace: bool = False


class Marketplaces:
    def __init__(self, start: Start, host: str, plugins: Plugins) -> None:
        self._start, self._catalogues = start, HOSTS[host].get("reads_marketplaces", ())
        self._refreshed = start.values(plugins.refreshed)
        self.in_place = start.values(plugins.in_place)
        tops = (top for template in plugins.clones for top in start.paths(template))
        clones = (each.path for top in tops for each in start.disk.entries(top).values())
        named = [*((self._catalogue(path).get("name"), path) for path in clones)]
        named += [*start.values(plugins.marketplaces).items(), *self.in_place.items()]
        folders = ((name, start.absolute(path)) for name, path in named if isinstance(name, str))
        self._folders = {name: folder for name, folder in folders if os.path.isdir(folder)}

    def _catalogue(self, folder: str) -> Table:
        return next(filter(None, (self._start.document(f"{folder}/{file}") for file in self._catalogues)), {})

    def find(self, market: str, name: str) -> Listed:
        top = self._folders.get(market, "")
        entries = self._catalogue(top).get("plugins") if top else None
        for entry in entries if isinstance(entries, list) else ():
            if isinstance(entry, dict) and entry.get("name") == name:
                source = entry.get("source")
                if isinstance(source, dict) and source.get("source") == "local":
                    source = source.get("path")
                folder = os.path.normpath(f"{top}/{to_disk(source)}") if isinstance(source, str) else ""
                return Listed(entry, folder if lies_in(folder, top) and os.path.isdir(folder) else "", folder == top)
        return Listed({})

    def refreshed(self, market: str) -> str:
        """When its clone was last fetched, by the host's record or else by git's files. Empty if nothing says."""
        top = self._folders.get(market)
        if not top or market in self.in_place:
            return ""
        marks = [path for name in ("FETCH_HEAD", "HEAD") if os.path.isfile(path := f"{top}/.git/{name}")]
        by_git = datetime.fromtimestamp(int(max(map(os.path.getmtime, marks))), UTC).isoformat() if marks else ""
        return self._refreshed.get(market) or by_git


def has_other_content(disk: Disk, copy: str, original: str) -> bool:
    """Whether a fresh copy of a plugin would differ. What the host, or the plugin at work, has added does not count."""
    offered = set(_files(disk, original))
    for inner in offered:
        ours = os.path.join(copy, inner)
        with disk.reading(ours):
            if not (os.path.isfile(ours) and _is_same(ours, os.path.join(original, inner))):
                return True
    return any(_was_removed(inner, original) for inner in _files(disk, copy) if inner not in offered)


def _is_same(one: str, other: str) -> bool:
    """Git may check the same text out with other line ends."""
    return filecmp.cmp(one, other, shallow=False) or _with_lf(one) == _with_lf(other)


def _with_lf(path: str) -> bytes:
    return Path(path).read_bytes().replace(b"\r\n", b"\n")


def _was_removed(inner: str, original: str) -> bool:
    """Whether a file that only the copy has was once the author's: a page, or a file in one of the author's folders."""
    steps = inner.split(os.sep)
    built = load_knowledge("knowledge/installed")["scripts"]["built"]
    if any(step.startswith(".") or step in built for step in steps) or os.path.lexists(os.path.join(original, inner)):
        return False
    return inner.endswith(".md") or os.path.isdir(os.path.join(original, steps[0]))


def _files(disk: Disk, top: str) -> Iterator[str]:
    """Symbolic links are left out, since each host copies them in its own way."""
    return (inner for inner, entry in disk.below(top) if entry.is_file(follow_symlinks=False))
