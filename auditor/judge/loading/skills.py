"""Every host applied to every skill: the `loading` rows, and each skill's state in each host."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import get_args

from msgspec.structs import asdict

from auditor.judge.context import Context
from auditor.judge.coverage import of_skills
from auditor.judge.hosts.candidate import Candidate, Effect, State
from auditor.judge.hosts.candidates import Candidates
from auditor.judge.hosts.profile import Host, load_hosts
from auditor.judge.hosts.reading import effects_on
from auditor.judge.hosts.wording import outcome_of
from auditor.judge.installs.delivery import Delivery
from auditor.judge.installs.tables import add_plugins
from auditor.judge.loading.places import Places, presumed_host
from auditor.model.tables import Coverage
from auditor.model.tables.hosts import Loading
from auditor.model.tables.skills import Key, Skill

# Each with the id of the host that it is on.
Effects = tuple[tuple[str, Effect], ...]
HARM = {state: rank for rank, state in enumerate(get_args(State))}
_LINES = {"name": "name_line", "namesake": "name_line", "length": "description_line", "comment": "description_line"}


def affected_skills(context: Context, places: Places) -> Iterator[tuple[Skill, list[Key], Effects]]:
    """The skills that some host does not show as they were written, and those that could not be read."""
    candidates = _candidates()
    skills = [s for s in context.facts.skills if s.namesake or not (candidates.is_plain(s) and places.is_plain(s))]
    keys: dict[str, list[Key]] = {skill.path: [] for skill in skills}
    for key in context.facts.rows(Key) if skills else ():
        if key.path in keys:
            keys[key.path].append(key)
    for skill in skills:
        own, as_plugin = keys[skill.path], places.as_plugin(skill)
        # An unreadable frontmatter can be put to the hosts only if the row kept its text, as a disputed one does.
        is_known = skill.frontmatter is not None and (skill.disputed or skill.frontmatter == "read")
        effects = _of_the_entry(candidates.of(skill, own), as_plugin) if is_known else _of_its_name(skill)
        if skill.namesake or not places.is_plain(skill):
            effects = (*_of_the_place(skill, places, as_plugin), *effects)
        if effects or skill.frontmatter != "read":
            yield skill, own, effects


@cache
def _candidates() -> Candidates:
    return Candidates(list(load_hosts().values()))


def _hosts(as_plugin: tuple[str, ...]) -> list[Host]:
    return [host.in_plugin if host.in_plugin and id in as_plugin else host for id, host in load_hosts().items()]


@lru_cache(maxsize=1 << 14)
def _of_the_entry(candidate: Candidate, as_plugin: tuple[str, ...]) -> Effects:
    return tuple([(host.id, effect) for host in _hosts(as_plugin) for effect in effects_on(candidate, host)])


def _of_its_name(skill: Skill) -> Effects:
    effect = Effect("entry_name", "dropped", f"the file is called {skill.entry_name}")
    return () if skill.entry_name == "SKILL.md" else tuple([(id, effect) for id in load_hosts()])


def _of_the_place(skill: Skill, places: Places, as_plugin: tuple[str, ...]) -> Iterator[tuple[str, Effect]]:
    for host in _hosts(as_plugin):
        for effect in places.effects(skill, host, as_plugin=host is not load_hosts()[host.id]):
            yield host.id, effect
        if skill.namesake and host.search.namesakes != "all":
            reason = f"{skill.namesake} and {skill.path} have one name, and only one is kept"
            yield host.id, Effect("namesake", "dropped", reason)


def join_loading(context: Context) -> tuple[list[Loading], Coverage]:
    places = Places(context)
    rows = []
    for skill, keys, effects in affected_skills(context, places):
        by_cause: dict[tuple[str | None, str], list[tuple[str, Effect]]] = {}
        if skill.frontmatter != "read":
            by_cause[skill.frontmatter and "frontmatter", ""] = []
        # What a repair makes of the value that is invalid YAML is no second fault.
        is_invalid = skill.frontmatter in ("invalid", "colon")
        at_fault = {key.key for key in keys if is_invalid and key.line == skill.frontmatter_line}
        for id, effect in effects:
            cause = "frontmatter" if effect.cause == "key" and effect.key in at_fault else effect.cause
            by_cause.setdefault((cause, effect.key if cause == "key" else ""), []).append((id, effect))
        served = places.delivery.served(skill.folder or ".", linked=skill.entry_is_link)
        shelf = places.shelf(skill.folder or ".")
        for (why, key), group in by_cause.items():
            row = Loading(**asdict(skill), cause=why, key=key, meant_for=list(served or load_hosts()))  # type: ignore[arg-type]
            row.value_fault = None if skill.description is None else f"key:{key}" if key else why
            row.host_folder = shelf.folder if shelf and shelf.own else ""
            row.unstated, row.unrouted = not served, not places.delivery.installs_with(skill.folder or ".")
            add_plugins(row, places.installs)
            rows.append(_filled(row, group, keys, served, places.delivery.named(skill.folder or ".")))
            row.offered_apart = why == "place" and _is_offered_apart(row, places.delivery)
            may_be_served = any(id in served or row.unstated for id in row.harmed)
            row.harms = "served" if row.serious else "maybe" if may_be_served else "other"
    return rows, of_skills(context.facts)


def _is_offered_apart(row: Loading, delivery: Delivery) -> bool:
    """A plugin may give the host a skill that it passes over in its own folder, as through a symbolic link."""
    folder = row.folder or "."
    plugins = (each for each in delivery.installs_with(folder) if each.plugin and each.delivers)
    given_to = {id for each in plugins if folder not in each.passed_over for id in each.hosts}
    return bool(row.host_folder and given_to.intersection(row.harmed)) or delivery.is_offered_apart(folder)


def _filled(
    row: Loading, effects: list[tuple[str, Effect]], keys: list[Key], served: dict[str, str], named: set[str]
) -> Loading:
    if row.frontmatter != "read" and row.cause == "frontmatter":
        row.line = row.frontmatter_line
    if not effects:
        # Where the hosts could be asked, all of them have coped.
        row.serious, row.outcome = (
            not row.disputed,
            "hosts may drop it" if not row.disputed else "the measured hosts cope",
        )
        return row
    # The reason given is that of the host which matters most.
    effects = sorted(effects, key=lambda each: (each[0] in row.meant_for, HARM[each[1].state]), reverse=True)
    first = effects[0][1]
    states = {id: effect.state for id, effect in sorted(effects, key=lambda each: (each[0], HARM[each[1].state]))}
    row.reason, row.wanted, row.hosts = first.reason, first.wanted, list(states)
    row.harmed = [id for id in states if states[id] in ("altered", "dropped")]
    # What no measured host takes is lost on one that was not measured too.
    surely_served = named.intersection(served) or served or [presumed_host()]
    row.serious = any(id in row.harmed for id in surely_served) or row.harmed == sorted(load_hosts())
    row.outcome = outcome_of(states, row.harmed, served, serious=row.serious)
    if key := next((each for each in keys if each.key == row.key.partition(".")[0]), None):
        row.line, row.type, row.chars, row.resembles = key.line, key.type, key.chars, key.resembles
    elif row.cause in _LINES:
        row.line = getattr(row, _LINES[row.cause])
    elif row.frontmatter == "read" or row.cause == "dashes":
        row.line = first.line or (row.description_line if first.key == "description" else None)
    return row
