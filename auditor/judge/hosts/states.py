"""Each skill's state in each host, as `auditor hosts` and the HTML report show it."""

from auditor.judge.context import Context
from auditor.judge.hosts.loading import HARM, affected_skills
from auditor.judge.hosts.places import Places
from auditor.judge.hosts.profile import load_hosts
from auditor.model.hosts import HostState, HostTable


def host_table(context: Context) -> HostTable:
    unread = {each.path: each.reason for each in context.facts.unread}
    table = HostTable({id: host.version for id, host in load_hosts().items()})
    for skill, _, effects in affected_skills(context, Places(context)):
        states = {}
        if not skill.disputed and skill.frontmatter != "read":
            states = dict.fromkeys(table.versions, HostState("unknown", unread.get(skill.path, "not read")))
        # Of two effects that are as bad, the host meets the earlier first.
        for id, effect in sorted(effects[::-1], key=lambda each: HARM[each[1].state]):
            states[id] = HostState("altered" if effect.state == "changed" else effect.state, effect.reason)
        if states:
            table.exceptions[skill.folder or "."] = dict(sorted(states.items()))
    return table
