"""All the skills of a repository, audited or not, as a host meets them when it searches a folder."""

from bisect import bisect_left
from typing import NamedTuple

from auditor.judge.hosts.profile import Search
from auditor.judge.hosts.reading import passed_over
from auditor.judge.installs.install import Part
from auditor.model.facts import Facts
from auditor.model.tables.routes import SkillPlace
from auditor.parse.names import ancestors, basename, join, relative


class Found(NamedTuple):
    """The skill folders that a search takes, and those that it passes over. They may lead through symbolic links."""

    taken: list[str]
    passed_over: list[str]


class Skills:
    def __init__(self, facts: Facts) -> None:
        places = facts.rows(SkillPlace)
        self._audited = {skill.folder or ".": skill for skill in facts.skills}
        self._names = {row.path: row.name for row in places if row.name}
        # Those that ship, by their own folders.
        self.folders = sorted([*self._audited, *facts.other_skills])
        # For each folder in which a host can meet a skill, the skill's own.
        self.real = {folder: folder for folder in self.folders} | {row.path: row.real for row in places}
        self._places = sorted(self.real)

    def below(self, folder: str) -> list[str]:
        if folder == ".":
            return [place for place in self._places if place != "."]
        return self._places[bisect_left(self._places, f"{folder}/") : bisect_left(self._places, f"{folder}0")]

    def search(self, folder: str, search: Search) -> Found:
        found = Found([], [])
        for place in self.below(folder):
            inner = relative(place, folder)
            is_linked = self.real[place] != place
            in_skill = "/" in inner and any(join(folder, up) in self.real for up in ancestors(inner) if up != ".")
            is_lost = passed_over(search, inner, folder, in_skill=in_skill) or (is_linked and not search.linked_folders)
            (found.passed_over if is_lost else found.taken).append(place)
        return found

    def declared_name(self, place: str) -> str:
        """That of its frontmatter, or else its folder's."""
        real = self.real[place]
        skill = self._audited.get(real)
        return (skill.name if skill else self._names.get(real)) or basename(place)

    def part(self, place: str, name: str = "") -> Part:
        real = self.real[place]
        skill = self._audited.get(real)
        return Part("skill", name or self.declared_name(place), skill.path if skill else join(real, "SKILL.md"))
