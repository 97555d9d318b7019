"""The repository around an artifact, whose configuration applies to it."""

import os
import stat
from collections.abc import Iterator
from typing import NamedTuple

from auditor.model.config import Config
from auditor.parse.configuration import load_settings
from auditor.parse.names import way_to
from auditor.parse.patterns import Patterns
from auditor.system.tree import Tree


class Repository(NamedTuple):
    tree: Tree
    config: Config
    config_file: str
    # The artifact's folder, from the root.
    inner: str


def repository_around(folder: str) -> Repository | None:
    """The nearest one that is configured, unless it excludes or ignores `folder`."""
    for root in folders_upwards(folder):
        settings = load_settings(root)
        if settings.file:
            tree = Tree(root, Patterns(settings.config.exclude, source=settings.file))
            inner = way_to(folder, root)
            return Repository(tree, settings.config, settings.file, inner) if inner in tree.folders else None
    return None


def folders_upwards(folder: str) -> Iterator[str]:
    """From `folder` to its git root. Configuration names commands, so a shared folder such as /tmp ends the search."""
    yield folder
    while not os.path.lexists(os.path.join(folder, ".git")) and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
        if os.stat(folder).st_mode & stat.S_ISVTX:
            return
        yield folder
