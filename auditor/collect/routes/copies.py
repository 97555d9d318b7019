"""Reads `cp`, `ln -s`, `rsync` and `git clone`, where they put something into a host's folder."""

import re
from functools import cache

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.owners import ENTRY
from auditor.collect.routes.checkout import Meant, as_typed, is_placeholder
from auditor.collect.routes.session import Session
from auditor.model.tables.routes import InstallCommand
from auditor.parse.addresses import parse_address
from auditor.parse.knowledge import load_each
from auditor.parse.names import basename, join, parent, within

COPIERS = ("cp", "ln", "rsync", "mv", "Copy-Item")
_OTHER_AGENTS_FOLDER = r"(?:^~/|(?<![^/]))\.\w[^/]*/(?:[^/]+/)?skills(?=/|$)"
_CLONE_VALUES = ("--depth", "-b", "--branch", "-o", "--origin", "-c", "--filter")


@cache
def host_folders() -> dict[str, tuple[str, list[str]]]:
    """What each folder of a project or a home is for, and the hosts that it belongs to."""
    folders: dict[str, tuple[str, list[str]]] = {}
    for id, host in load_each("hosts").items():
        for folder, holds in host.get("install", {}).get("folders", {}).items():
            folders.setdefault(folder, (holds, []))[1].append(id)
    return folders


def with_the_user(path: str) -> str:
    """A path from the home or from a project, if it leads into a host's own folder there; else empty."""
    path = re.sub(r"^\$\{?([A-Z]+)_(?:HOME|CONFIG_DIR)\}?(?=/|$)", lambda found: f"~/.{found[1].lower()}", path)
    for home in dict.fromkeys(map(parent, host_folders())):
        before, found, after = f"/{path}/".partition(f"/{home}/")
        if found:
            is_at_home = re.fullmatch(r"/~|//(?:home|Users)/[^/]+", before)
            return f"{'~/' if is_at_home else ''}{home}/{after}".rstrip("/")
    return ""


def folder_around(place: str) -> str:
    """The key of `host_folders` that a place with the user is in, or empty."""
    return next((folder for folder in host_folders() if within(place.removeprefix("~/"), folder)), "")


def read_clone(row: InstallCommand, session: Session) -> None:
    words = row.words[2:]
    operands = [w for at, w in enumerate(words) if w[:1] != "-" and (at == 0 or words[at - 1] not in _CLONE_VALUES)]
    if not operands:
        return
    folder = session.note_clone(operands[0], operands[1] if operands[1:] else "")
    meant = Meant("unknown")
    if address := parse_address(operands[0]):
        branch = next((words[at + 1] for at, word in enumerate(words[:-1]) if word in ("-b", "--branch")), "")
        row.repository, meant = address.repository, session.checkout.remote(address.repository, ".", branch)
    row.operands, row.source, row.target, row.certain = operands, meant.source, meant.target, meant.certain
    _fill(row, folder, {".": with_the_user(folder)} if meant.paths else {})


def read_copy(row: InstallCommand, session: Session, inventory: Inventory) -> bool:
    """Whether it puts something into a host's folder."""
    row.operands = [word for word in row.words[1:] if not word.startswith("-")]
    if len(row.operands) < 2:
        return False
    *sources, destination = row.operands
    folder, copies, row.linked = session.absolute(destination), {}, row.words[0] == "ln"
    for word in sources:
        meant = session.local(word)
        row.certain &= meant.certain and not any(each.startswith(("--exclude", "-t")) for each in row.words)
        if row.source != "this" or (meant.source == "this" and not meant.paths):
            row.source, row.target, row.exists = meant.source, meant.target, bool(meant.paths)
        for path in meant.paths:
            name = basename(session.absolute(word) if path == meant.target or len(meant.paths) == 1 else path)
            name = basename(path) if "*" in name or is_placeholder(name) else name
            is_one = len(sources) == 1 and "*" not in word
            lands_inside = not is_one or _lands_inside(row, path, name, session, inventory)
            copies[path] = with_the_user(join(folder, name) if lands_inside else folder)
    if not row.exists:
        row.meant = session.checkout.moved(row.target)
    _fill(row, folder, copies)
    return bool(row.hosts or row.into)


def _lands_inside(row: InstallCommand, path: str, name: str, session: Session, inventory: Inventory) -> bool:
    """Whether one source is put into the destination, rather than made the destination.

    That depends on the system and on what the user has already. In doubt, this takes what the author must have meant.
    """
    source, destination = map(as_typed, row.operands)
    folder = session.absolute(destination)
    place = with_the_user(folder)
    is_shelf = place.removeprefix("~/") in host_folders()
    is_there = folder in session.made or not place or (place.startswith("~/") and not folder_around(place))
    is_there &= folder not in session.removed or folder in session.made
    if path not in inventory.tree.folders:
        return is_shelf or is_there or destination.endswith("/") or (name == ENTRY and not folder.endswith(".md"))
    if (
        source.endswith("/.")
        or any(re.match(r"-[a-z]*T", word) for word in row.words)
        or (row.words[0] == "rsync" and source.endswith("/"))
    ):
        return False
    if is_shelf and (path in inventory.skills or path in inventory.plugins):
        return True
    if source.endswith("/") and not row.linked:
        return not place
    if name == basename(folder):
        return not place or (is_there and not folder_around(place))
    return is_there or (is_shelf and destination.endswith("/"))


def _fill(row: InstallCommand, destination: str, copies: dict[str, str]) -> None:
    row.does, row.copies = "copy", {path: place for path, place in copies.items() if place}
    place = with_the_user(destination) or next(iter(row.copies.values()), "")
    bare = place.removeprefix("~/")
    folders = [each for each in host_folders() if within(bare, each) or within(each, bare)]
    row.hosts = list(dict.fromkeys(id for folder in folders for id in host_folders()[folder][1]))
    row.into = [place.removesuffix(bare) + folder for folder in folders if host_folders()[folder][0] == "skills"]
    if not folders and (found := re.search(_OTHER_AGENTS_FOLDER, destination)):
        row.into = [found[0]]
