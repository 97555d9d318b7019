"""The facts about sizes, summed up and ordered as `auditor cost` shows them."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from auditor.judge.always import Always
from auditor.judge.context import Context
from auditor.judge.sizes import listing_chars
from auditor.model.cost import (
    Copies,
    Cost,
    LoadedFile,
    Place,
    RepeatedPassage,
    SkillCost,
    UnreferencedFile,
)
from auditor.model.facts import Facts
from auditor.model.tables.files import Symlink
from auditor.model.tables.powers import Power
from auditor.model.tables.prompts import Prompt
from auditor.model.tables.sizes import COUNTED, AlwaysLoaded, EntrySize, OtherText, Passage
from auditor.parse.names import join, relative, within
from auditor.parse.text import counted

WANTED = (*COUNTED, Passage.table, Power.table, "entry_sizes.digest", "other_texts.digest", "other_texts.referenced")


def cost_of(context: Context) -> Cost:
    facts = context.facts
    always = [LoadedFile(r.path, r.saved_chars, r.loaded_as, r.imported_by or None) for r in facts.rows(AlwaysLoaded)]
    loose = [UnreferencedFile(r.path, r.saved_chars, r.role) for r in facts.rows(OtherText) if r.referenced is False]
    listed = Always(context)
    return Cost(
        always_chars=sum(file.chars for file in always),
        always=sorted(always, key=lambda file: (-file.chars, file.path)),
        listing_chars=listing_chars(facts),
        project_chars=listed.project_chars(),
        loose_chars=listed.loose_chars(),
        not_counted=listed.hooks("project", "."),
        hosts=list(listed.hosts()),
        plugins=sorted(listed.plugins(), key=lambda plugin: (-plugin.percent, -plugin.always_chars, plugin.folder)),
        skills=sorted(_skills(facts), key=lambda skill: (-(skill.entry_chars or 0), skill.folder)),
        unreferenced=sorted(loose, key=lambda file: (-file.chars, file.path)),
        passages=sorted(_passages(facts), key=lambda passage: -passage.chars * (len(passage.places) - 1)),
        drifted=sorted(_drifted(facts), key=lambda copies: (-len(copies.differing), copies.name)),
        unread={each.path: each.reason for each in facts.unread if {*COUNTED, Prompt.table}.intersection(each.tables)},
        notes=list(_notes(facts)),
    )


def with_contributors_of(whole: Cost, part: Cost) -> Cost:
    """The cost of a subfolder. Those who work in it still load what the whole repository has for them."""
    return replace(
        part,
        always_chars=whole.always_chars,
        always=whole.always,
        project_chars=whole.project_chars,
        not_counted=whole.not_counted,
        unread=part.unread | {path: why for path, why in whole.unread.items() if not _in_a_skill(path, whole)},
    )


def _in_a_skill(path: str, cost: Cost) -> bool:
    return any(within(path, skill.folder) for skill in cost.skills if skill.folder != ".")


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
