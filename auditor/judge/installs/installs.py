"""Every install that a repository offers, and the questions that are put to them."""

import os
from collections import defaultdict
from functools import cached_property

from auditor.judge.context import Context
from auditor.judge.installs.commands import by_commands
from auditor.judge.installs.folders import OwnFolders, in_own_folders
from auditor.judge.installs.install import Install
from auditor.judge.installs.plugins import Plugins
from auditor.judge.installs.presumed import by_hand, fill_unknown
from auditor.judge.installs.skills import Skills
from auditor.model.facts import Facts
from auditor.model.tables.routes import InstallCommand
from auditor.parse.names import lineage, parent


class Installs:
    def __init__(self, facts: Facts, root: str) -> None:
        self.skills = Skills(facts)
        self.own_folders = OwnFolders(root.replace(os.sep, "/"))
        plugins = Plugins(facts, self.skills)
        # By a marketplace's entry or by a manifest, whether they deliver or not.
        self.plugins = list(plugins.offered())
        offered = [*by_commands(facts.rows(InstallCommand), self.skills, plugins), *self.plugins]
        loose = [folder for folder in self.skills.folders if not self.own_folders.around(folder)]
        # A hidden folder at the root holds what some tool has put there, unless there is nothing else.
        loose = [folder for folder in loose if folder == "." or folder[0] != "."] or loose
        fill_unknown(offered, loose or self.skills.folders, self.skills, plugins)
        own = in_own_folders(facts, self.skills, self.own_folders)
        self.all = [*offered, *own, *by_hand(offered, loose, self.skills)]

    def giving(self, path: str) -> list[Install]:
        """Those that have a part whose file is `path`, whether they deliver or not."""
        return self._by_part.get(path, [])

    def of_skill(self, folder: str) -> list[Install]:
        """Those that have the skill as a part, or copy it to where their hosts do not look."""
        return self._by_skill.get(folder, [])

    def plugins_with(self, folder: str) -> list[Install]:
        """Those of `of_skill` that are plugins as their entry or manifest defines them."""
        return [each for each in self.of_skill(folder) if each.route.kind in ("entry", "manifest")]

    def copying(self, path: str) -> list[Install]:
        """Those that copy a file or a folder, whether they deliver or not."""
        return list(dict.fromkeys(install for each in lineage(path) for install in self._by_copy.get(each, ())))

    @cached_property
    def _by_part(self) -> dict[str, list[Install]]:
        installs = defaultdict(list)
        for install in self.all:
            for path in {part.path for part in install.parts}:
                installs[path].append(install)
        return installs

    @cached_property
    def _by_skill(self) -> dict[str, list[Install]]:
        installs = defaultdict(list)
        for install in self.all:
            for folder in {
                *(parent(part.path) for part in install.parts if part.kind == "skill"),
                *install.passed_over,
            }:
                installs[folder].append(install)
        return installs

    @cached_property
    def _by_copy(self) -> dict[str, list[Install]]:
        installs = defaultdict(list)
        for install in self.all:
            for source in install.copies:
                installs[source].append(install)
        return installs


# The two sides of a comparison. To hold their facts keeps another object from taking their identity.
_RECENT: list[tuple[Facts, Installs]] = []


def installs_of(context: Context) -> Installs:
    """Worked out once for a set of facts."""
    facts = context.facts.whole or context.facts
    for known, installs in _RECENT:
        if known is facts:
            return installs
    _RECENT[:] = [*_RECENT[-1:], (facts, Installs(facts, context.request.root))]
    return _RECENT[-1][1]
