"""Which repository and commit a page is about, in words that hold no path of this machine."""

import os
import re
from contextlib import suppress
from typing import NamedTuple

from auditor.model.errors import UnreadableError
from auditor.parse.names import from_bytes, from_disk, to_disk, way_to
from auditor.parse.text import read_file
from auditor.system import git
from auditor.system.audited import is_our_output

# Only the end of a plain network address. Any other remote may hold a local path or a credential, and gives no name.
_SERVER = r"(?:https?|ssh|git)://(?:[^/]*@)?[\w.-]+(?::\d+)?/|(?:[\w.-]+@)?[\w.-]{2,}:"
_REMOTE = re.compile(rf"(?:{_SERVER})(?:[\w.~-]+/)*?((?:[\w.-]+/)?[\w.-]+?)(?:\.git)?/?")


class Origin(NamedTuple):
    name: str
    # Where the reader is to run an evidence command, and the way from there to the audited folder.
    place: str
    way: str = "."
    commit: str = ""
    edited: bool = False


def origin_of(root: str, archive: str | None) -> Origin:
    """For an archive, the current folder is the one that it was unpacked in."""
    if archive:
        name = from_disk(os.path.basename(archive))
        return Origin(name, f"in the folder where you unpack `{name}`", way_to(root, os.path.realpath(".")))
    # A folder that is not in the commit only happens to lie in that work tree.
    top = git.work_tree_of(root)
    if not top or not git.ask(root, "rev-parse", "--verify", "--quiet", "HEAD:./"):
        name = from_disk(os.path.basename(root))
        return Origin(name, f"in the folder `{name}`")
    questions = ("config", "--local", "remote.origin.url"), ("rev-parse", "HEAD")
    address, commit = (from_bytes(git.ask(root, *each) or b"").strip() for each in questions)
    remote, way = _REMOTE.fullmatch(address), way_to(root, top)
    name = remote[1] if remote else from_disk(os.path.basename(top))
    return Origin(
        f"{name}/{way}".removesuffix("/."), "at the repository's root", way, commit[:12], _is_edited(root, top)
    )


def _is_edited(root: str, top: str) -> bool:
    """Whether the audited folder differs from the commit, other than by a report of ours."""
    filters = git.ask(root, "config", "-z", "--name-only", "--get-regexp", r"^filter\.") or b""
    blanks = {os.fsdecode(key): "" for key in filters.split(b"\0") if key}  # or git would run them
    options = ("--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty")
    records = from_bytes(git.ask(root, "status", *options, "--", ".", settings=blanks) or b"").split("\0")[:-1]
    return not all(each.startswith("??") and _is_report(os.path.join(top, to_disk(each[3:]))) for each in records)


def _is_report(path: str) -> bool:
    """An empty file may be the one that the page is redirected to."""
    with suppress(UnreadableError):
        return not os.path.islink(path) and (not (content := read_file(path)[0]) or is_our_output(content))
    return False
