"""Writes an example's files into an empty folder. A repository's own rule is untrusted, so no path may leave it."""

import os
import posixpath

from auditor.model.errors import InputError
from auditor.model.rule import Example
from auditor.parse.configuration import inside
from auditor.parse.names import climbs
from auditor.system import git

_PLAIN_FRONTMATTER = "---\nname: demo\ndescription: Sorts rows.\n---\n"
_MOST_CHARACTERS = 10_000_000


class UnstorableNameError(Exception):
    """This file system cannot hold an example, such as one with two names that differ only in letter case."""


def lay_out(example: Example, root: str) -> None:
    files = _files_of(example)
    for path in [*files, *example.links, *example.executable]:
        if climbs(posixpath.normpath(path)):
            raise InputError(f"the example's path {path} leaves its folder")
        if ".git" in path.lower().split("/"):
            raise InputError(f"the example's path {path} would change how git behaves")
    if strays := sorted(example.encodings.keys() - files.keys()):
        raise InputError(f"encodings names {strays[0]}, which is no file of the example")
    for path in [*files, *example.links]:
        os.makedirs(os.path.dirname(inside(root, path)), exist_ok=True)
        if path in example.links:
            os.symlink(example.links[path], os.path.join(root, path))
        else:
            with open(os.path.join(root, path), "wb") as file:
                file.write(_encoded(files[path], example.encodings.get(path, "utf-8"), path))
    for folder, name in (posixpath.split(posixpath.normpath(path)) for path in files):
        if name not in os.listdir(os.path.join(root, folder)):
            raise UnstorableNameError(f"this file system cannot hold the name {name}")
    for path in example.executable:
        os.chmod(inside(root, path), 0o755)
    if example.never_added:
        git.demand(root, "init", "--quiet", "--template=")
        git.demand(root, "--literal-pathspecs", "add", "--force", "--", *sorted(files.keys() - example.never_added))


def _files_of(example: Example) -> dict[str, str]:
    files = example.files
    if example.body or not any("skill.md" in path.lower() for path in files):
        files = {example.PLAIN_SKILL: f"{_PLAIN_FRONTMATTER}{example.body or 'Sort the rows.'}\n"} | files
    for part, times in example.repeat.items():
        if sum(len(text) + text.count(part) * len(part) * times for text in files.values()) > _MOST_CHARACTERS:
            raise InputError(f"repeat would make the example longer than {_MOST_CHARACTERS:,} characters")
        files = {path: text.replace(part, part * times) if part in text else text for path, text in files.items()}
    return files


def _encoded(text: str, encoding: str, path: str) -> bytes:
    try:
        return text.encode(encoding)
    except (LookupError, ValueError) as error:
        raise InputError(f"{path} cannot be saved in {encoding}: {error}") from error
