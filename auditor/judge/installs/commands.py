"""Rehearses the install commands of a repository's pages."""

from collections.abc import Iterator

from auditor.judge.hosts.profile import load_hosts
from auditor.judge.installs.copies import Copies
from auditor.judge.installs.install import Install
from auditor.judge.installs.installer import Installer
from auditor.judge.installs.outcomes import unknown_skills
from auditor.judge.installs.plugin_commands import PluginCommands
from auditor.judge.installs.plugins import Plugins
from auditor.judge.installs.skills import Skills
from auditor.model.tables.routes import InstallCommand


def by_commands(commands: list[InstallCommand], skills: Skills, plugins: Plugins) -> Iterator[Install]:
    for_plugins = PluginCommands(commands, skills, plugins)
    rehearsals = {
        "add_marketplace": for_plugins.add_marketplace,
        "install_plugin": for_plugins.install_plugin,
        "load_plugin": for_plugins.load_plugin,
        "add_skills": Installer(skills, plugins).add_skills,
        "copy": Copies(skills, plugins, for_plugins).copy,
        "other": _other,
    }
    yield from filter(None, (rehearsals[row.does](row) for row in commands))


def _other(row: InstallCommand) -> Install:
    if row.form:
        install = unknown_skills(row, "this command was not measured")
        # Installers have the same names for agents.
        ids = {name: id for host in load_hosts().values() for name, id in host.install.agents.items()}
        install.hosts = [ids.get(name, name) for name in row.options.get("agents", ())] or install.hosts
        return install
    if row.target:
        return unknown_skills(row, "a script's work is not followed")
    install = unknown_skills(row, "the page names this folder, with no command")
    install.is_for_any_host = len(install.hosts) > 1
    return install
