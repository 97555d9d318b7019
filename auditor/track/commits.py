"""The first-parent commits of a range: an even sample of them, and the one that grew some paths most."""

import re
from collections import Counter
from typing import NamedTuple

from auditor.model.errors import InputError
from auditor.parse.file_kinds import kind_by_name
from auditor.parse.names import from_bytes, to_disk
from auditor.parse.secrets import redact
from auditor.system import git

_FORMAT = ("--first-parent", "--date=short", "--format=%H %cd %s")
_RAW_RECORD = re.compile(r":\d+ \d+ (\w+) (\w+) \w+\0([^\0]*)\0")


class Commit(NamedTuple):
    name: str
    date: str
    subject: str


def _commits(root: str, span: str) -> list[Commit]:
    listing = git.demand(root, "rev-list", *_FORMAT, "--reverse", "--end-of-options", span, "--")
    lines = listing.decode(errors="replace").split("\n")
    return [Commit(*redact(line).split(" ", 2)) for line in lines if line and not line.startswith("commit ")]


def sample_commits(root: str, span: str, points: int) -> list[Commit]:
    """Evenly spaced, oldest first, both ends included."""
    for revision in span.replace("...", "..").split(".."):
        git.commit_of(root, revision or "HEAD")
    commits = _commits(root, span)
    if not commits:
        raise InputError(f"{span} holds no commits")
    if len(commits) <= points or points == 1:
        return commits[-points:]
    return [commits[round(step * (len(commits) - 1) / (points - 1))] for step in range(points)]


def main_commit(root: str, after: str, until: Commit, paths: list[str], *, grew: bool) -> tuple[Commit, int]:
    """Of the commits between two, the one that added most text to `paths`, or removed most; and how many there are."""
    commits = _commits(root, f"{after}..{until.name}")
    if len(commits) < 2:
        return until, 1
    pairs = zip([after, *(each.name for each in commits)], commits, strict=False)
    asked = "".join(f"{commit.name} {before}\n" for before, commit in pairs)
    options = ("--stdin", "-r", "-z", "--no-renames", "--relative", "--")
    raw = from_bytes(_filter(root, asked, "--literal-pathspecs", "diff-tree", *options, *map(to_disk, paths)))
    changes = [
        (name, old, new)
        for name, records in re.findall(r"(\w+)\0((?::[^\0]*\0[^\0]*\0)+)", raw)
        for old, new, path in _RAW_RECORD.findall(records)
        if kind_by_name(path) != "binary"
    ]
    listing = _filter(root, "".join(f"{old}\n{new}\n" for _, old, new in changes), "cat-file", "--batch-check")
    sizes = Counter({name: int(size) for name, size in re.findall(r"(\w+) blob (\d+)", listing.decode())})
    growth = Counter[str]()
    for name, old, new in changes:
        growth[name] += sizes[new] - sizes[old]
    return (max if grew else min)(reversed(commits), key=lambda commit: growth[commit.name]), len(commits)


def _filter(root: str, lines: str, *arguments: str) -> bytes:
    with git.start(root, *arguments) as process:
        return process.communicate(lines.encode())[0]
