"""The skills of a plugin that lose their names to its other parts."""

from auditor.judge.hosts.profile import load_hosts
from auditor.judge.installs.install import Install, Part


def hidden_skills(install: Install) -> dict[Part, Part]:
    """Each with the part that has its name: a command that is not only for users, or else an earlier skill."""
    host = load_hosts().get(install.hosts[0]) if install.plugin else None
    if not host or not (host.in_plugin or host).listing.one_part_per_name:
        return {}
    named = {part.name: part for part in install.parts if part.kind == "command" and part.path not in install.for_users}
    skills = (part for part in install.parts if part.kind == "skill")
    return {skill: first for skill in skills if (first := named.setdefault(skill.name, skill)).path != skill.path}
