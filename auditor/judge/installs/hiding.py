"""The skills of a plugin that lose their names to its commands."""

from auditor.judge.hosts.profile import load_hosts
from auditor.judge.installs.install import Install, Part


def hidden_by_commands(install: Install) -> list[tuple[Part, Part]]:
    """Each skill that a command of its name hides, with that command. A command only for users hides none."""
    host = load_hosts().get(install.hosts[0]) if install.plugin else None
    if not host or not (host.in_plugin or host).listing.commands_win:
        return []
    commands = {
        part.name: part for part in install.parts if part.kind == "command" and part.path not in install.for_users
    }
    skills = (part for part in install.parts if part.kind == "skill" and part.name in commands)
    return [(skill, commands[skill.name]) for skill in skills if commands[skill.name].path != skill.path]
