"""The sizes that an audit carries, as far as they were gathered."""

from collections import Counter
from hashlib import sha256

from auditor.model.facts import Facts
from auditor.model.findings import Release, SkillProfile
from auditor.model.tables.sizes import AlwaysLoaded, EntrySize, OtherText, PluginRelease


def skill_profiles(facts: Facts) -> dict[str, SkillProfile]:
    profiles = {skill.folder or ".": SkillProfile(skill.description_chars, skill.sketch) for skill in facts.skills}
    if facts.has(EntrySize.table) and facts.has(OtherText.table):
        entries, others = {row.folder: row.chars for row in facts.rows(EntrySize)}, Counter[str | None]()
        for row in facts.rows(OtherText):
            others[row.folder] += row.chars
        for skill in facts.skills:
            profile = profiles[skill.folder or "."]
            profile.entry_chars, profile.other_chars = entries.get(skill.folder), others[skill.folder]
            if skill.description is not None:
                profile.description_hash = sha256(skill.description.encode()).hexdigest()[:8]
    return profiles


def listing_chars(facts: Facts) -> int:
    return sum(len(skill.name or skill.skill) + (skill.description_chars or 0) for skill in facts.skills)


def always_loaded(facts: Facts) -> dict[str, int] | None:
    if not _has_all(facts, AlwaysLoaded.table):
        return None
    return dict(sorted((row.path, row.chars) for row in facts.rows(AlwaysLoaded)))


def releases(facts: Facts) -> dict[str, Release] | None:
    if not _has_all(facts, PluginRelease.table):
        return None
    return {row.root: Release(row.version, row.digest) for row in facts.rows(PluginRelease)}


def _has_all(facts: Facts, table: str) -> bool:
    """`--since` keeps every row that is about no skill; the other ways to narrow do not."""
    return facts.has(table) and facts.narrowed_by in ("", "--since")
