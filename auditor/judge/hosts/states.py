"""Each skill's state in each host, as `auditor hosts` and the HTML report show it."""

from auditor.judge.context import Context
from auditor.judge.hosts.candidate import Effect
from auditor.judge.hosts.loading import HARM, affected_skills
from auditor.judge.hosts.places import Places
from auditor.judge.hosts.profile import Host, load_hosts
from auditor.model.hosts import HostState, HostTable
from auditor.model.tables.skills import Skill
from auditor.parse.names import parent


def host_table(context: Context) -> HostTable:
    hosts, unread = load_hosts(), {each.path: each.reason for each in context.facts.unread}
    exceptions: dict[str, dict[str, HostState]] = {}
    worst: dict[tuple[str, str], Effect] = {}
    for skill, _, effects in affected_skills(context, Places(context)):
        if not skill.disputed and skill.frontmatter != "read":
            unknown = HostState("unknown", unread.get(skill.path, "not read"))
            exceptions[skill.folder or "."] = dict.fromkeys(hosts, unknown)
        for id, effect in effects:
            place = _loser(skill, hosts[id]) if effect.cause == "namesake" else skill.folder or ".", id
            # Of two effects that are as bad, the host meets the earlier first.
            if place not in worst or HARM[effect.state] > HARM[worst[place].state]:
                worst[place] = effect
    for (folder, id), effect in sorted(worst.items()):
        state = HostState("altered" if effect.state == "changed" else effect.state, effect.reason)
        exceptions.setdefault(folder, {})[id] = state
    return HostTable({id: host.version for id, host in hosts.items()}, exceptions)


def _loser(skill: Skill, host: Host) -> str:
    """Of two namesakes. `a-old/SKILL.md` is the first file of two, where `a` is the first folder."""
    folder = skill.folder or "."
    return max(folder, parent(skill.namesake or "")) if host.search.namesakes == "first folder" else folder
