"""The facts about sizes, summed up and ordered as `auditor cost` shows them."""

from collections import defaultdict
from collections.abc import Iterator

from auditor.judge.context import Context
from auditor.judge.hosts import load_hosts
from auditor.judge.hosts.listings import entry_size, join_listings
from auditor.judge.hosts.profile import chosen_hosts
from auditor.judge.hosts.states import host_table
from auditor.judge.sizes import listing_chars
from auditor.model.cost import (
    Copies,
    Cost,
    HostListing,
    LoadedFile,
    Place,
    PluginListing,
    RepeatedPassage,
    SkillCost,
    UnreferencedFile,
)
from auditor.model.facts import Facts
from auditor.model.tables.files import Symlink
from auditor.model.tables.prompts import Prompt
from auditor.model.tables.sizes import SIZES, AlwaysLoaded, EntrySize, OtherText, Passage
from auditor.parse.names import join, relative
from auditor.parse.text import counted

WANTED = (*SIZES, Passage.table, "entry_sizes.digest", "other_texts.digest", "other_texts.referenced")


def cost_of(context: Context) -> Cost:
    facts = context.facts
    always = [LoadedFile(r.path, r.saved_chars, r.loaded_as, r.imported_by or None) for r in facts.rows(AlwaysLoaded)]
    loose = [UnreferencedFile(r.path, r.saved_chars, r.role) for r in facts.rows(OtherText) if r.referenced is False]
    plugins = [PluginListing(row.root, row.fullest, row.percent) for row in join_listings(context)[0] if row.fullest]
    return Cost(
        always_chars=sum(file.chars for file in always),
        always=sorted(always, key=lambda file: (-file.chars, file.path)),
        listing_chars=listing_chars(facts),
        hosts=list(_host_listings(context)),
        plugins=sorted(plugins, key=lambda plugin: (-plugin.percent, plugin.folder)),
        skills=sorted(_skills(facts), key=lambda skill: (-(skill.entry_chars or 0), skill.folder)),
        unreferenced=sorted(loose, key=lambda file: (-file.chars, file.path)),
        passages=sorted(_passages(facts), key=lambda passage: -passage.chars * (len(passage.places) - 1)),
        drifted=sorted(_drifted(facts), key=lambda copies: (-len(copies.differing), copies.name)),
        unread={each.path: each.reason for each in facts.unread if {*SIZES, Prompt.table}.intersection(each.tables)},
        notes=list(_notes(facts)),
    )


def _host_listings(context: Context) -> Iterator[HostListing]:
    table, chosen = (
        host_table(context),
        chosen_hosts(context.request.hosts, context.config.hosts, context.facts.config_file),
    )
    for id, host in load_hosts().items():
        if not host.installer and id in (chosen or [id]):
            states = ((skill, table.states(skill.folder or ".")[id].state) for skill in context.facts.skills)
            sizes = [entry_size(skill, host) for skill, state in states if state not in ("hidden", "dropped")]
            budget, listing = host.listing_budget or None, host.listing
            yield HostListing(id, len(sizes), listing.built_in + sum(sizes), budget, listing.past_budget)


def _skills(facts: Facts) -> Iterator[SkillCost]:
    entries = {row.folder: row.saved_chars for row in facts.rows(EntrySize)}
    others = defaultdict(list)
    for row in facts.rows(OtherText):
        others[row.folder].append(row)
    for skill in facts.skills:
        yield SkillCost(
            folder=skill.folder or ".",
            description_chars=skill.description_chars,
            entry_chars=entries.get(skill.folder),
            other_chars=sum(row.saved_chars for row in others[skill.folder]),
            other_files=len(others[skill.folder]),
            unreferenced=[row.path for row in others[skill.folder] if row.referenced is False],
        )


def _passages(facts: Facts) -> list[RepeatedPassage]:
    passages: dict[int, RepeatedPassage] = {}
    for row in facts.rows(Passage):
        passage = passages.setdefault(row.passage, RepeatedPassage(row.lines, row.chars, row.opening, []))
        passage.places.append(Place(row.path, row.line or 1))
    return [passage for passage in passages.values() if len(passage.places) > 1]


def _drifted(facts: Facts) -> Iterator[Copies]:
    files: dict[str, set[tuple[str, str | None]]] = defaultdict(set)
    texts: list[EntrySize | OtherText] = [*facts.rows(EntrySize), *facts.rows(OtherText)]
    for row in texts:
        files[row.folder or "."].add((relative(row.path, row.folder or "."), row.digest))
    names = {skill.folder or ".": skill.name or skill.skill for skill in facts.skills}
    # Where one copy has a symbolic link, another may have the file that it leads to.
    links = {(names[row.folder], relative(row.path, row.folder)) for row in facts.rows(Symlink) if row.folder in names}
    entries = {skill.path for skill in facts.skills}
    named: dict[str, dict[frozenset[tuple[str, str | None]], list[str]]] = defaultdict(dict)
    for folder, name in names.items():
        compared = (each for each in files[folder] if (name, each[0]) not in links or join(folder, each[0]) in entries)
        named[name].setdefault(frozenset(compared), []).append(folder)
    for name, versions in named.items():
        if len(versions) > 1:
            differing = frozenset.union(*versions) - frozenset.intersection(*versions)
            yield Copies(name, list(versions.values()), sorted({path for path, _ in differing}))


def _notes(facts: Facts) -> Iterator[str]:
    yield from (note.text for note in facts.notes if note.table == Prompt.table)
    if absent := [path for path, reason in facts.unchecked.items() if reason == "not checked out"]:
        yield f"not checked out: {counted(len(absent), 'path')}, such as {absent[0]}"
    for folder, why in list(facts.left_out.items())[:1]:
        yield f"left out: {len(facts.left_out)} that do not ship, such as {folder} ({why})"
