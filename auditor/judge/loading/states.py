"""Each skill's state in each host, as `auditor hosts` and the HTML report show it."""

from collections import defaultdict
from collections.abc import Iterator

from auditor.judge.context import Context
from auditor.judge.hosts.budget import listed_name
from auditor.judge.hosts.candidate import Effect
from auditor.judge.hosts.profile import Host, load_hosts
from auditor.judge.installs import Installs, installs_of
from auditor.judge.installs.delivery import Delivery
from auditor.judge.installs.hiding import hidden_skills
from auditor.judge.installs.install import Part
from auditor.judge.loading.places import Places
from auditor.judge.loading.routes import installs_asked_about, routes_shown
from auditor.judge.loading.skills import HARM, affected_skills
from auditor.model.hosts import HostState, HostTable
from auditor.model.tables.skills import Skill
from auditor.parse.names import parent


def host_table(context: Context) -> HostTable:
    hosts, unread = load_hosts(), {each.path: each.reason for each in context.facts.unread}
    exceptions: dict[str, dict[str, HostState]] = {}
    worst: dict[tuple[str, str], Effect] = {}
    places, installs, refused = Places(context), installs_of(context), set()
    for skill, _, effects in affected_skills(context, places):
        if not skill.disputed and skill.frontmatter != "read":
            unknown = HostState("unknown", unread.get(skill.path, "not read"))
            exceptions[skill.folder or "."] = dict.fromkeys(hosts, unknown)
        for id, effect in effects:
            if effect.cause == "nesting" and _is_copied_by_itself(skill.folder or ".", id, installs):
                continue
            if effect.cause not in ("place", "nesting", "namesake") and effect.state in ("hidden", "dropped"):
                refused.add((skill.folder or ".", id, effect.state))
            place = _loser(skill, hosts[id]) if effect.cause == "namesake" else skill.folder or ".", id
            # Of two effects that are as bad, the host meets the earlier first.
            if place not in worst or HARM[effect.state] > HARM[worst[place].state]:
                worst[place] = effect
    for id, host in hosts.items():
        losing = ("dropped",) if host.listing.hidden_wins else ("dropped", "hidden")
        unlisted = {folder for (folder, at), each in worst.items() if at == id and each.state in losing}
        for folder, reason in _displaced([s for s in context.facts.skills if s.folder not in unlisted], host, places):
            worst[folder, id] = Effect("namesake", "dropped", reason)
    for folder, id, winner in _hidden_everywhere(installs, {skill.folder for skill in context.facts.skills}):
        worst[folder, id] = Effect("namesake", "dropped", f"the {winner.kind} {winner.path} takes its name")
    for (folder, id), effect in sorted(worst.items()):
        state = HostState("altered" if effect.state == "changed" else effect.state, effect.reason)
        exceptions.setdefault(folder, {})[id] = state
    for folder, ids, state in _absent(context, places.delivery):
        exceptions[folder] = dict.fromkeys(ids, state) | exceptions.get(folder, {})
    routes = list(routes_shown(installs_asked_about(installs, context.facts), refused))
    return HostTable({id: host.version for id, host in hosts.items()}, exceptions, routes)


def _is_copied_by_itself(folder: str, id: str, installs: Installs) -> bool:
    """A command that takes a skill out of the one around it gives it to the host."""
    commands = (each for each in installs.of_skill(folder) if each.route.kind == "command" and id in each.hosts)
    sure = (each for each in commands if each.delivers and not (each.is_presumed or each.plugin))
    return any(folder in each.copies and folder not in each.passed_over for each in sure)


def _absent(context: Context, delivery: Delivery) -> Iterator[tuple[str, list[str], HostState]]:
    """The skills that no route gives, and those for which all the routes of some hosts fail."""
    for folder in (skill.folder or "." for skill in context.facts.skills):
        installs = delivery.installs_with(folder)
        giving = [each for each in installs if each.delivers and folder not in each.passed_over]
        for failed in (each for each in installs if not each.delivers):
            ids = [id for id in load_hosts() if not any(id in each.hosts for each in giving)]
            ids = [id for id in ids if id in failed.hosts or not giving]
            yield from [(folder, ids, HostState("absent", f"its route fails; see {failed.route.cause}"))] if ids else ()
        if not giving:
            yield folder, list(load_hosts()), HostState("absent", "no route gives it")


def _hidden_everywhere(installs: Installs, audited: set[str | None]) -> Iterator[tuple[str, str, Part]]:
    """The skills that a host gets only from plugins in which another part has their name."""
    hidden = {install: hidden_skills(install) for install in installs.all}
    for install, skills in hidden.items():
        for skill, winner in skills.items():
            folder, id = parent(skill.path), install.hosts[0]
            giving = (each for each in installs.of_skill(folder) if id in each.hosts)
            if folder in audited and all(skill.path in (part.path for part in hidden[each]) for each in giving):
                yield folder, id, winner


def _displaced(skills: list[Skill], host: Host, places: Places) -> Iterator[tuple[str, str]]:
    """The skills that lose their name to a built-in one, or to one in another of the host's folders."""
    rivals: dict[tuple[str, str], list[tuple[int, Skill]]] = defaultdict(list)
    for skill in skills if host.listing.known_by != "path" and not host.installer else ():
        name, shelf = listed_name(host, skill.skill, skill.name), places.shelf(skill.folder or ".")
        if name in host.search.built_in_wins and host.id not in places.as_plugin(skill):
            yield skill.folder or ".", f"in a project, its built-in {name} takes the name"
        for at, own in enumerate(host.search.folders if shelf and host.id in shelf.hosts else ()):
            if shelf and f"/{shelf.folder}".endswith(f"/{own}"):
                rivals[shelf.folder.removesuffix(own), name].append((at, skill))
    for named in rivals.values():
        winner, *losers = (skill for _, skill in sorted(named, key=lambda each: each[0]))
        outcome = "either is kept" if host.search.races else "the first is kept"
        yield from ((s.folder or ".", f"{winner.path} and {s.path} have one name, and {outcome}") for s in losers)


def _loser(skill: Skill, host: Host) -> str:
    """Of two namesakes. `a-old/SKILL.md` is the first file of two, where `a` is the first folder."""
    folder = skill.folder or "."
    return max(folder, parent(skill.namesake or "")) if host.search.namesakes == "first folder" else folder
