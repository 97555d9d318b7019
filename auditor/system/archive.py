"""Lays a .zip or .skill file out in a scratch folder, within limits."""

import os
import posixpath
import re
import shutil
import stat
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from auditor.model import limits
from auditor.model.errors import InputError
from auditor.parse.names import REFUSED_BY_WINDOWS, ancestors, climbs, parent, to_disk
from auditor.system.index import NO_MODE

_NAME_IS_UTF_8 = 0x800
_SYSTEMS_WITH_MODES = (3, 19)  # Unix and macOS
# What the Finder adds to an archive. It is not part of what was packed.
_FINDERS_OWN = re.compile(r"__MACOSX/.*|\.DS_Store", re.DOTALL)


def is_archive(name: str) -> bool:
    return name.lower().endswith((".zip", ".skill"))


@contextmanager
def unpacked(archive: str) -> Iterator[tuple[str, str]]:
    """Gives the scratch folder, and the way from there to the repository's root."""
    with tempfile.TemporaryDirectory(prefix="auditor-") as scratch:
        try:
            with zipfile.ZipFile(archive) as file:
                entries = _entries(archive, file)
                _unpack(file, entries, scratch)
        except InputError:
            raise
        except Exception as error:  # each decompressor has an error of its own
            reason = getattr(error, "strerror", None) or str(error) or "it ends too early"
            raise InputError(f"{archive}: cannot be unpacked: {reason}") from error
        yield os.path.realpath(scratch), to_disk(_root(archive, list(entries)))


def _root(archive: str, paths: list[str]) -> str:
    """A sole top folder is the root, unless its name counts: `.claude`, `skills`, or the skill of a .skill file."""
    top = paths[0].partition("/")[0]
    is_sole = all(path.startswith(f"{top}/") for path in paths)
    is_packaged_skill = archive.lower().endswith(".skill") and f"{top}/SKILL.md" in paths
    return top if is_sole and not (top.startswith(".") or top == "skills" or is_packaged_skill) else "."


def _name(entry: zipfile.ZipInfo) -> str:
    """`zip -r` writes UTF-8 without saying so, which `zipfile` reads as code page 437."""
    if not entry.flag_bits & _NAME_IS_UTF_8:
        with suppress(UnicodeError):
            return entry.filename.encode("cp437").decode()
    return entry.filename


def _holds_modes(file: zipfile.ZipFile) -> bool:
    """`git archive` signs with the commit, and records a mode only for a file that is executable.

    Python's `zipfile` writes 600 where it was given no mode.
    """
    modes = {entry.external_attr >> 16 for entry in file.infolist() if entry.create_system in _SYSTEMS_WITH_MODES}
    is_from_git = re.fullmatch(rb"[0-9a-f]{40,64}", file.comment) is not None
    return is_from_git or any(mode not in (0, 0o600) and not stat.S_ISDIR(mode) for mode in modes)


def _is_link(entry: zipfile.ZipInfo) -> bool:
    return stat.S_ISLNK(entry.external_attr >> 16)


def _entries(archive: str, file: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """By path. Nothing is written before all have passed; `zipfile` gives no more bytes than an entry declares."""
    if len(file.infolist()) > limits.ARCHIVE_ENTRIES:
        raise InputError(f"{archive}: more than the limit of {limits.ARCHIVE_ENTRIES} entries")
    if sum(entry.file_size for entry in file.infolist()) > limits.ARCHIVE_BYTES:
        raise InputError(f"{archive}: unpacks to more than the limit of {limits.ARCHIVE_BYTES} bytes")
    entries: dict[str, zipfile.ZipInfo] = {}
    for entry in file.infolist():
        name = _name(entry)
        path = posixpath.normpath(name.replace("\\", "/"))
        target = posixpath.join(parent(path), file.read(entry).decode(errors="replace")) if _is_link(entry) else path
        if climbs(path) or climbs(posixpath.normpath(target)) or path[1:3] == ":/":
            raise InputError(f"{archive}: the entry {name} leaves the archive")
        if path in entries:
            raise InputError(f"{archive}: the entry {name} is there twice, so either may be installed")
        # Git must not be asked anything under a stranger's settings.
        if not (name.endswith(("/", "\\")) or ".git" in path.lower().split("/") or _FINDERS_OWN.fullmatch(path)):
            entries[path] = entry
    if not entries:
        raise InputError(f"{archive}: holds no file")
    for path in entries:
        if any(folder in entries for folder in ancestors(path)):
            raise InputError(f"{archive}: the entry {path} lies under a link or a file")
        # Windows would write `.git./config` as `.git/config`, and `CON` to the terminal.
        if os.name == "nt" and any(re.search(each, f"/{path.lower()}/") for each in REFUSED_BY_WINDOWS.values()):
            raise InputError(f"{archive}: Windows cannot hold the entry {path}")
    return entries


def _unpack(file: zipfile.ZipFile, entries: dict[str, zipfile.ZipInfo], folder: str) -> None:
    holds_modes = _holds_modes(file)
    # Links come last, so that no file is written through one whose name differs only in letter case.
    for path in entries:
        os.makedirs(os.path.join(folder, to_disk(parent(path))), exist_ok=True)
    for path, entry in sorted(entries.items(), key=lambda each: _is_link(each[1])):
        place = os.path.join(folder, to_disk(path))
        if _is_link(entry) and os.name != "nt":
            os.symlink(file.read(entry), place)
            continue
        with file.open(entry) as content, open(place, "xb") as copy:
            shutil.copyfileobj(content, copy)
        mode = 0o755 if entry.external_attr >> 16 & 0o100 else 0o644
        os.chmod(place, mode if holds_modes else NO_MODE)
