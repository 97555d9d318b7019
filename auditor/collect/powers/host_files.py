"""Reads a host's file by its sort, and names the files that may be a host's and were not read."""

import re
from collections.abc import Iterable
from fnmatch import translate
from functools import cache
from typing import Any

from auditor.collect.powers.declarations import read_document
from auditor.collect.powers.holdings import Holdings, Where
from auditor.collect.powers.pages import read_page
from auditor.collect.powers.scans import POWERS
from auditor.parse.file_kinds import kind_by_name
from auditor.parse.names import extension, join, relative
from auditor.system.tree import Kind

_UNREAD = POWERS["unread"]


def read_file(holdings: Holdings, path: str, sort: str, hosts: list[str]) -> None:
    if sort == "module":
        holdings.add_command("hook", f"as the host starts: {path}", path, Where(path, hosts))
    elif extension(path) == "md":
        read_page(holdings, path, sort, hosts)
    else:
        read_document(holdings, path, sort, hosts)


def name_unread(holdings: Holdings, paths: Iterable[str]) -> None:
    """Of files that nothing has read, lists the programs and names the others that may be a host's."""
    unread = []
    for path in paths:
        inner = relative(path, holdings.folder)
        if may_be_a_hosts(inner):
            is_file = holdings.tree.locate(path).kind is Kind.FILE
            if not is_file or holdings.add_file(path, []) is None:
                unread.append(join(holdings.folder, "/".join(inner.split("/")[:2])))
        elif _any_of(*(f"*/{file['glob']}" for file in POWERS["files"]["project"]))(path) and not _is_harmless(inner):
            holdings.not_read(path, "for a host that is started in a folder below the root")
    for path in dict.fromkeys(unread):
        holdings.not_read(path, "a host may read it")


def name_loose_scripts(project: Holdings, paths: Iterable[str]) -> None:
    """A script outside every skill and plugin may still be run, as when a page asks for that."""
    for path in paths:
        may_be_one = kind_by_name(path) in ("source", None) or extension(path) in POWERS["programs"]["scripts"]
        is_unread = may_be_one and path not in project.read and not _is_harmless(path)
        if is_unread and project.tree.text_or_nothing(path, keep=False).startswith(b"#!"):
            project.not_read(path, "a script outside every skill and plugin, which no hook or server leads to")


def may_be_a_hosts(inner: str) -> bool:
    if not _any_of(*_UNREAD["maybe"])(inner) or _is_harmless(inner):
        return False
    top, *below = inner.split("/")
    if below and top in _UNREAD["shared"] and below[0] not in _UNREAD["shared"][top]:
        return False
    return extension(inner) not in _UNREAD["prose"] or any(name in _UNREAD["page_folders"] for name in below[:-1])


def _is_harmless(inner: str) -> bool:
    return bool(_any_of(*_UNREAD["harmless"])(inner))


@cache
def _any_of(*globs: str) -> Any:
    return re.compile("|".join(map(translate, globs))).match
