"""Finds and reads the pages under a host's folder. Each folder and file is read once, however many hosts look."""

import os
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha256
from operator import attrgetter

from auditor.collect.documents.entry import SETTINGS_FILE, describe_entry, turned_off
from auditor.collect.documents.keys import key_rows
from auditor.collect.inventory.owners import ENTRY
from auditor.collect.plugins.parts import is_note
from auditor.model.errors import UnreadableError
from auditor.model.installed import Found, FoundPage
from auditor.model.tables.skills import Skill
from auditor.parse.frontmatter import head_of
from auditor.parse.names import from_disk, join, to_disk
from auditor.parse.text import read_content

_LEFT_BY_TOOLS = (".git", "node_modules", "__pycache__", ".DS_Store")


def lies_in(path: str, folder: str) -> bool:
    return path == folder or path.startswith(os.path.join(folder, ""))


class Disk:
    def __init__(self) -> None:
        self.pages: dict[str, FoundPage] = {}
        self.unread: dict[str, str] = {}
        self.entries = cache(self._entries)
        self._contents = cache(self._list_contents)
        self.search = cache(self._search)

    @contextmanager
    def reading(self, path: str) -> Iterator[None]:
        """What is not there is no fault."""
        try:
            with suppress(FileNotFoundError, NotADirectoryError):
                yield
        except (UnreadableError, OSError) as error:
            self.unread[from_disk(path)] = getattr(error, "strerror", None) or str(error)

    def _entries(self, folder: str) -> dict[str, os.DirEntry[str]]:
        with self.reading(folder), os.scandir(folder) as entries:
            return {entry.name: entry for entry in sorted(entries, key=attrgetter("name"))}
        return {}

    def below(self, top: str) -> Iterator[tuple[str, os.DirEntry[str]]]:
        """All that a folder holds, by its path from there, except what tools leave behind. No link is followed."""
        pending = [""]
        while pending:
            folder = pending.pop()
            for name, entry in self.entries(os.path.join(top, folder)).items():
                if name not in _LEFT_BY_TOOLS:
                    yield os.path.join(folder, name), entry
                    pending += [os.path.join(folder, name)] * entry.is_dir(follow_symlinks=False)

    def _search(self, top: str, commands: bool) -> list[Found]:
        if os.path.islink(top) and not os.path.exists(top):
            return [_broken(top, ".")]
        if commands and os.path.isfile(top):
            found = [_found(top, os.path.realpath(top), os.path.basename(top)[:-3], is_command=True)]
        else:
            found = list(self._walk(top, commands))
        for each in found:
            if not each.is_broken and each.real not in self.pages:
                with self.reading(to_disk(each.path)):
                    self.pages[each.real] = self._page(to_disk(each.path))
        return found

    def _walk(self, top: str, commands: bool) -> Iterator[Found]:
        """Breadth first, so that a folder is met at the least depth at which it lies."""
        pending, seen = deque([(top, os.path.realpath(top), ".", False)]), set()
        while pending:
            folder, real, inner, in_skill = pending.popleft()
            if real in seen:
                continue
            seen.add(real)
            own, entries = self._contents(real, commands)
            for entry in entries:
                name, is_link = entry.name, entry.is_symlink()
                path, below = f"{folder}{os.sep}{name}", join(inner, name)
                target = os.path.realpath(entry.path) if is_link else entry.path
                if is_link and not os.path.exists(target):
                    if name == own or not (in_skill or own):
                        yield _broken(path, inner if name == own else below)
                elif entry.is_dir():
                    # A link to a folder above is a loop, and could lead through the whole home.
                    if name != ".git" and not (is_link and (lies_in(real, target) or lies_in(folder, target))):
                        pending.append((path, target, below, in_skill or (bool(own) and inner != ".")))
                elif name == own:
                    yield _found(path, target, inner, is_link=is_link, in_skill=in_skill, is_command=commands)
                elif commands and name.endswith(".md") and not (own or in_skill):
                    yield _found(path, target, below[:-3], is_command=True)

    def loose_pages(self, top: str) -> list[Found]:
        """The Markdown files that lie directly in a folder of skills, as if a file could be a skill."""
        entries = self.entries(top)
        names = [] if ENTRY in entries else [name for name in entries if name.endswith(".md")]
        return [
            _found(entries[name].path, os.path.realpath(entries[name].path), name[:-3], is_loose=True)
            for name in names
            if not (is_note(name) or name.lower() in ("readme.md", "skill.md")) and os.path.isfile(entries[name].path)
        ]

    def _list_contents(self, real: str, commands: bool) -> tuple[str | None, list[os.DirEntry[str]]]:
        """A folder's entry file, if it has one, and all in it that can be or lead to a page."""
        entries = self.entries(real)
        own = ENTRY if ENTRY in entries else next((name for name in entries if name.lower() == "skill.md"), None)
        return own, [e for e in entries.values() if commands or e.name == own or not e.is_file(follow_symlinks=False)]

    def _page(self, path: str) -> FoundPage:
        content, (folder, name) = read_content(path), os.path.split(path)
        skill = Skill.unread(path=from_disk(path), skill=from_disk(os.path.basename(folder)))
        skill.entry_name = from_disk(name)
        frontmatter = describe_entry(skill, content)
        for file in self.entries(os.path.join(folder, "agents")).values():
            if SETTINGS_FILE.fullmatch(inner := f"agents/{from_disk(file.name)}"):
                with self.reading(file.path):
                    skill.settings += turned_off(inner, read_content(file.path).text)
        keys = [*key_rows(frontmatter, skill.path, ".", scaffold=False)] if skill.head and frontmatter.is_read else []
        start = len(head_of(content.text).encode()) if content.text.startswith(b"---") else 0
        opening = content.text[start : start + 4096].lstrip(b"\n# ").partition(b"\n")[0].decode(errors="ignore")
        return FoundPage(skill, keys, sha256(content.text).hexdigest()[:16], len(opening))


def _found(path: str, real: str, inner: str, **traits: bool) -> Found:
    return Found(path=from_disk(path), real=from_disk(real), inner=from_disk(inner), **traits)  # type: ignore[arg-type]


def _broken(link: str, inner: str) -> Found:
    path = link if inner == "." or link.lower().endswith(".md") else os.path.join(link, ENTRY)
    return _found(path, os.readlink(link), inner, is_broken=True)
