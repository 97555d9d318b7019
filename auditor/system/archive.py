"""Lays a .zip or .skill file out in a scratch folder, within limits."""

import os
import posixpath
import shutil
import stat
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from auditor.model import limits
from auditor.model.errors import InputError
from auditor.parse.names import ancestors, climbs, parent, to_disk


@contextmanager
def unpacked(archive: str) -> Iterator[str]:
    with tempfile.TemporaryDirectory(prefix="auditor-") as scratch:
        try:
            with zipfile.ZipFile(archive) as file:
                _unpack(file, _entries(archive, file), scratch)
        except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
            raise InputError(f"{archive}: cannot be unpacked: {getattr(error, 'strerror', None) or error}") from error
        yield os.path.realpath(scratch)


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
        path = posixpath.normpath(entry.filename.replace("\\", "/"))
        target = posixpath.join(parent(path), file.read(entry).decode(errors="replace")) if _is_link(entry) else path
        if climbs(path) or climbs(posixpath.normpath(target)) or path[1:3] == ":/":
            raise InputError(f"{archive}: the entry {entry.filename} leaves the archive")
        if path in entries:
            raise InputError(f"{archive}: the entry {entry.filename} is there twice, so either may be installed")
        # Git must not be asked anything under a stranger's settings.
        if not entry.filename.endswith(("/", "\\")) and ".git" not in path.lower().split("/"):
            entries[path] = entry
    for path in entries:
        if any(folder in entries for folder in ancestors(path)):
            raise InputError(f"{archive}: the entry {path} lies under a link or a file")
    return entries


def _unpack(file: zipfile.ZipFile, entries: dict[str, zipfile.ZipInfo], folder: str) -> None:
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
        os.chmod(place, 0o755 if entry.external_attr >> 16 & 0o100 else 0o644)
