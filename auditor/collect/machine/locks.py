"""What an installer's lock files say of the skills on a machine, and whether each copy is still as recorded."""

import hashlib
import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

from auditor.collect.machine.disk import Disk
from auditor.collect.machine.start import Start
from auditor.model.installed import Found, Locked
from auditor.model.machine import Lock
from auditor.parse.names import to_disk

# The order in which JavaScript's localeCompare, and so the installer, puts the characters that are not letters.
_COLLATION = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789"


def locked_skills(start: Start, lock: Lock, skills: list[Found]) -> Iterator[tuple[str, Locked]]:
    """By real path, the skills that a lock file lists, and those that lie among its copies without being listed."""
    files = next(filter(None, map(start.paths, lock.files)), [])
    for file, store in zip(files, start.paths(lock.store), strict=True):
        if not os.path.isfile(file):
            continue
        entries, project = _entries(start.document(file), lock), os.path.dirname(file)
        for skill in (each for each in skills if each.scope == lock.scope):
            folder = os.path.dirname(to_disk(skill.real))
            # A host's folder lies two steps below its project.
            is_beside = lock.scope == "user" or os.path.dirname(os.path.dirname(to_disk(skill.shelf))) == project
            if is_beside and skill.inner in entries:
                yield skill.real, _compared(start.disk, folder, entries[skill.inner], lock)
            elif os.path.dirname(folder) == os.path.realpath(store) and os.path.basename(folder) not in entries:
                yield skill.real, Locked(is_listed=False)


def _entries(document: dict[str, Any], lock: Lock) -> dict[str, dict[str, Any]]:
    """By the name that the installer gives each skill's folder."""
    version, skills = document.get("version"), document.get("skills")
    if not (isinstance(version, int) and version >= lock.version and isinstance(skills, dict)):
        return {}
    folders = {re.sub(r"[^a-z0-9._]+", "-", name.lower()).strip(".-"): entry for name, entry in skills.items()}
    return {folder: entry for folder, entry in folders.items() if isinstance(entry, dict)}


def _compared(disk: Disk, folder: str, entry: dict[str, Any], lock: Lock) -> Locked:
    locked, recorded = Locked(), entry.get(lock.hash_key)
    if recorded and isinstance(recorded, str):
        with disk.reading(folder):
            below = dict(disk.below(folder))
            files = {inner: each for inner, each in below.items() if each.is_file(follow_symlinks=False)}
            # For a source on GitHub it records git's id of the folder.
            locked.matches = recorded == (_git_id(files) if len(recorded) == 40 else _content_hash(files))
            with suppress(ValueError, OverflowError):
                installed = datetime.fromisoformat(str(entry.get("updatedAt"))).timestamp()
                folders = [folder, *(each.path for each in below.values() if each.is_dir(follow_symlinks=False))]
                locked.has_later_file = any(each.stat().st_mtime > installed for each in files.values())
                locked.is_untouched = not locked.has_later_file and max(map(os.path.getmtime, folders)) <= installed
    return locked


def _content_hash(files: dict[str, os.DirEntry[str]]) -> str:
    digest = hashlib.sha256()
    paths = {inner.replace(os.sep, "/"): entry for inner, entry in files.items()}
    for path in sorted(paths, key=_collated):
        digest.update(os.fsencode(path) + _bytes(paths[path]))
    return digest.hexdigest()


def _collated(path: str) -> tuple[list[int], str, str]:
    """By letter, then by accent, then lower case before upper."""
    spelt = unicodedata.normalize("NFD", path)
    letters = (each for each in spelt.lower() if not unicodedata.combining(each))
    ranks = [_COLLATION.index(each) if each in _COLLATION else ord(each) for each in letters]
    return ranks, spelt.lower(), spelt.swapcase()


def _git_id(files: dict[str, os.DirEntry[str]]) -> str:
    return _git_tree({tuple(inner.split(os.sep)): entry for inner, entry in files.items()}).hex()


def _git_tree(files: dict[tuple[str, ...], os.DirEntry[str]]) -> bytes:
    # Git sorts a folder as if its name ended in a slash.
    lines = {}
    for name in {steps[0] for steps in files}:
        raw = os.fsencode(name)
        if file := files.get((name,)):
            mode = b"100755" if file.stat().st_mode & 0o100 else b"100644"
            lines[raw] = b"%s %s\0%s" % (mode, raw, _git_object(b"blob", _bytes(file)))
        else:
            inside = {steps[1:]: entry for steps, entry in files.items() if steps[0] == name}
            lines[raw + b"/"] = b"40000 %s\0%s" % (raw, _git_tree(inside))
    return _git_object(b"tree", b"".join(lines[key] for key in sorted(lines)))


def _git_object(kind: bytes, content: bytes) -> bytes:
    return hashlib.sha1(b"%s %d\0%s" % (kind, len(content), content), usedforsecurity=False).digest()


def _bytes(entry: os.DirEntry[str]) -> bytes:
    with open(entry.path, "rb") as file:
        return file.read()
