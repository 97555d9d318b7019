"""Where a host looks for the parts of a plugin, whether that lies in a repository or on a user's machine."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from auditor.collect.inventory.owners import ENTRY
from auditor.collect.inventory.plugins import HOSTS
from auditor.parse.names import join, resolve, within

Declaration = dict[str, Any]


def heeded_entry(host: str, entry: Declaration, *, has_manifest: bool) -> Declaration:
    """A marketplace's entry, if the host takes parts from it."""
    reads = HOSTS[host].get("reads_entries")
    return entry if reads == "always" or (reads and not has_manifest) else {}


def skill_folders(
    host: str,
    root: str,
    manifest: Declaration,
    entry: Declaration,
    *,
    is_whole_marketplace: bool,
    exists: Callable[[str], bool],
) -> list[str]:
    known, usual = HOSTS[host], join(root, "skills")
    named = [p for each in (manifest, entry) for p in paths_in(root, each.get("skills"), known.get("skill_paths"))]
    # Entries that share the marketplace's own folder divide its skills among them.
    is_picked = is_whole_marketplace and entry.get("skills")
    if named and (is_picked or not known.get("adds_skills")):
        return named
    is_skill = not named and ENTRY in known["parts"]["skills"] and not exists(usual) and exists(join(root, ENTRY))
    return list(dict.fromkeys([root if is_skill else usual, *named]))


def page_declarations(host: str, key: str, manifest: Declaration, entry: Declaration) -> list[Any]:
    """What names a plugin's `agents` or `commands`. A manifest replaces the usual folder, and an entry adds to it."""
    usual = HOSTS[host]["parts"].get(key)
    return [manifest.get(key, usual[0]), entry.get(key)] if usual else []


def named_pages(root: str, value: Any) -> Iterator[tuple[str, str]]:
    """Each name in a table of pages, with its file. That is empty for a page that the table itself holds."""
    for name, page in value.items() if isinstance(value, dict) else ():
        sources = paths_in(root, page.get("source")) if isinstance(page, dict) else []
        yield name, sources[0] if sources else ""


def paths_in(root: str, value: Any, heeded: str | None = None) -> list[str]:
    """The paths that a key's value names within a plugin. `heeded` matches those that the host takes."""
    written = (each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str))
    paths = (resolve(root, each) for each in written if not heeded or re.fullmatch(heeded, each))
    return [path for path in paths if within(path, root)]
