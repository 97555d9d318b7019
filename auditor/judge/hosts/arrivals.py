"""Each skill and command in a host's folders as the host takes it by itself, before settings and rivals."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from msgspec.structs import replace

from auditor.judge.hosts.budget import Entry, built_in_entries, entry_chars, escaped_chars, listed_name
from auditor.judge.hosts.candidate import Candidate, Effect
from auditor.judge.hosts.candidates import Candidates
from auditor.judge.hosts.profile import Host, load_hosts
from auditor.judge.hosts.reading import effects_on, passed_over
from auditor.model.installed import Found, FoundPage, FoundPlugin, InstalledSkill, Survey
from auditor.parse.names import basename, within

_REMEDIES = {
    "place": "Move or link its folder to the top of the skills folder, under a plain name.",
    "nesting": "Move or link its folder to the top of the skills folder.",
    "link": "Link the skill's folder instead of the file.",
    "entry_name": "Rename the file to SKILL.md.",
    "byte_order_mark": "Save the file as UTF-8 without a byte order mark.",
}


@dataclass
class Arrival:
    row: InstalledSkill
    entry: Entry
    # Of those with one key, the host lists one.
    key: str
    digest: str = ""
    plugin: FoundPlugin | None = None


def arrivals(host: Host, survey: Survey) -> list[Arrival]:
    """In the order in which they win a name."""
    facts, own = survey.hosts[host.id], host.search.built_in_folder
    found = [each for each in facts.found if not (own and each.scope == "user" and within(each.inner, basename(own)))]
    shelves = {shelf: at for at, shelf in enumerate(dict.fromkeys(each.shelf for each in found))}
    by_file = host.search.namesakes == "first file"
    found.sort(key=lambda each: (each.is_command, shelves[each.shelf], each.path if by_file else each.inner))
    every = [_arrival(each, survey.pages.get(each.real), host, facts.awaited_trust) for each in found]
    # A file is lost only if every way to it fails, and then it is lost once.
    best = {each.row.real_path: each for each in sorted(every, key=lambda each: each.row.state != "dropped")}
    every = [e for e in every if e.row.state != "dropped" or not e.row.real_path or best[e.row.real_path] is e]
    for entry in built_in_entries(host):
        every.append(Arrival(InstalledSkill(name=entry.name, path=None, scope="built-in"), entry, entry.name))
    return every


def _arrival(found: Found, page: FoundPage | None, host: Host, awaited_trust: str) -> Arrival:
    plugin, name = found.plugin, page.skill.name if page else None
    host = host.in_plugin if plugin and host.in_plugin else host
    folder = found.inner.replace("/", ":") if found.is_command else basename(found.inner)
    if found.inner == ".":
        folder = name or os.path.basename(found.shelf)
    row = InstalledSkill(
        name=listed_name(host, folder, name, plugin.name if plugin else ""),
        path=found.path,
        real_path=None if found.is_broken else found.real,
        scope=found.scope,
        kind="command" if found.is_command else "skill",
        plugin=plugin.name if plugin else None,
    )
    effects = {effect.state: effect for effect in reversed([*_effects(found, page, host)])} if page else {}
    if plugin and plugin.off:
        row.state, row.reason = "disabled", f"its plugin is off: {plugin.off}"
    elif plugin and plugin.refusal:
        row.state, row.reason = "dropped", f"its plugin's manifest is refused: {plugin.refusal}"
        row.remedy = "Update the plugin, or mend its manifest; `auditor check` on its folder says how."
    elif found.is_broken:
        row.state, row.reason = "dropped", f"a broken link to {found.real}"
        row.remedy = "Remove the link, or put back what it led to."
    elif found.is_loose:
        row.state, row.reason = "dropped", "it is a file, and a skill is a folder with a SKILL.md in it"
        row.remedy = "Move it into a folder of its name, as SKILL.md."
    elif not page:
        row.state, row.reason = "dropped", "it could not be read"
    elif lost := effects.get("dropped"):
        row.state, row.reason = "dropped", lost.reason
        row.remedy = _REMEDIES.get(lost.cause, "Mend its frontmatter; `auditor check` on its folder says how.")
    elif (plugin and plugin.needs_trust) or (found.scope == "project" and awaited_trust):
        row.state, row.reason = "needs_trust", f"the project is not trusted{awaited_trust and ' in '}{awaited_trust}"
        row.remedy = "Start the host here, and trust the folder."
    elif hidden := effects.get("hidden"):
        row.state, row.reason = "hidden", hidden.reason
    elif altered := effects.get("altered"):
        row.reason = f"without its own description: {altered.reason}"
    chars = entry_chars(host, row.name, _described(page, host) if page else 0, found.inner, found.path)
    entry = Entry(row.name, chars, "commands" if found.is_command and not plugin else found.scope)
    key = found.path if host.listing.known_by == "path" else row.name
    return Arrival(row, entry, key, page.digest if page else "", plugin)


def _effects(found: Found, page: FoundPage, host: Host) -> Iterator[Effect]:
    search = replace(host.search, **found.search) if found.search else host.search
    if effect := passed_over(search, found.inner, "its skills folder", in_skill=found.in_skill):
        yield effect
    skill = replace(page.skill, entry_is_link=True) if found.is_link else page.skill
    in_plugin = host is not load_hosts()[host.id]
    if not _candidates().is_plain(skill):
        for effect in _of_the_entry(_candidates().of(skill, page.keys), host.id, in_plugin):
            # A command needs no frontmatter, unless the host is stricter with plugins.
            if not found.is_command or effect.state == "hidden" or (in_plugin and effect.cause != "entry_name"):
                yield effect


@cache
def _candidates() -> Candidates:
    return Candidates(list(load_hosts().values()))


@cache
def _of_the_entry(candidate: Candidate, id: str, in_plugin: bool) -> list[Effect]:
    host = load_hosts()[id]
    return effects_on(candidate, host.in_plugin if in_plugin and host.in_plugin else host)


def _described(page: FoundPage, host: Host) -> int:
    added = sum(len(" - ") + key.chars for key in page.keys if key.key == host.description.appends)
    return (escaped_chars(host, page.skill) or min(page.opening_chars, host.listing.opening)) + added
