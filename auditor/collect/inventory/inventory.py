"""The owners in a listing, and which of them has each path."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property

from auditor.collect.inventory.owners import ENTRY, Owner
from auditor.collect.inventory.plugins import PluginFinder
from auditor.collect.inventory.shipping import is_for_readers, names_with_originals, why_only_shown, why_unshipped
from auditor.collect.inventory.skills import SkillFinder
from auditor.model.config import Config
from auditor.parse.file_kinds import role_of
from auditor.parse.frontmatter import read_frontmatter
from auditor.parse.names import basename, join, lineage, parent, relative, within
from auditor.system.tree import Kind, Tree

_PROMPT_NAMES = ("AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "GEMINI.md")


class Inventory:
    def __init__(self, tree: Tree, config: Config, named: Sequence[str] = ()) -> None:
        """What is `named` on the command line is judged even where it does not ship."""
        self.tree = tree
        self.config = config
        self._named = [path for path in named if path != "."]
        # Skills and plugins that do not ship, each with the reason.
        self.left_out: dict[str, str] = {}
        self._name_lines: dict[str, bytes] = {}
        finder = SkillFinder(tree)
        self.skills = {skill.folder: skill for skill in finder.skills()}
        plugins = PluginFinder(tree, self._admits_plugin)
        self.plugins, self.marketplaces = plugins.plugins, plugins.marketplaces
        self._listed = {path for plugin in self.plugins.values() for path in plugin.listed("skills")}
        self._originals = names_with_originals(self.skills)
        placed = map(self._in_its_plugin, sorted(self.skills.values()))
        self.skills = {skill.folder: skill for skill in placed if self._admits_skill(skill)}
        self.left_out = {folder: why for folder, why in sorted(self.left_out.items()) if folder not in self.plugins}
        # Links in the place of a skill or its SKILL.md that lead to nothing in the repository.
        self.broken_entries = sorted([*finder.broken_entries, *self._broken_skill_links()])

    def _admits_plugin(self, folder: str) -> bool:
        """A manifest among a skill's files, or among templates, is a sample."""
        skill = self.skill_of(folder)
        if (skill and skill.folder not in (".", folder)) or "templates" in folder.split("/"):
            return False
        return self._admits(folder, why_unshipped(parent(folder)))

    def _admits_skill(self, skill: Owner) -> bool:
        is_listed = not self._listed.isdisjoint([skill.unit, parent(skill.unit)])
        above = parent(relative(skill.unit, skill.plugin or "."))
        reason = why_unshipped(above) or why_only_shown(above, basename(skill.unit), self._originals)
        return is_listed or self._admits(skill.unit, reason)

    def _admits(self, folder: str, reason: str) -> bool:
        named = (path for path in self._named if why_unshipped(path) or is_for_readers(path))
        if reason and not any(within(folder, path) or within(path, folder) for path in named):
            self.left_out[folder] = reason
            return False
        return True

    def is_named(self, folder: str) -> bool:
        return any(within(folder, path) or within(path, folder) or path == basename(folder) for path in self._named)

    def _in_its_plugin(self, skill: Owner) -> Owner:
        plugin = self.plugin_of(skill.unit) if self.plugins else None
        if plugin is None:
            return skill
        return skill._replace(plugin=plugin, install=plugin if self.config.install == "plugin" else skill.unit)

    def _broken_skill_links(self) -> list[str]:
        folders = [folder for folder in self.tree.folders if basename(folder) == "skills"]
        return [
            join(folder, name)
            for folder in folders
            for name, kind in self.tree.folders[folder].items()
            if kind is Kind.LINK and not why_unshipped(folder) and not self.tree.locate(join(folder, name)).exists
        ]

    def skill_of(self, path: str) -> Owner | None:
        """The innermost skill at or above `path`, which need not exist."""
        while path not in self.skills:
            if path == ".":
                return None
            path = parent(path)
        return self.skills[path]

    def plugin_of(self, path: str) -> str | None:
        """The folder of the innermost plugin at or above `path`."""
        return next((folder for folder in lineage(path) if folder in self.plugins), None)

    def owners_of(self, path: str) -> list[Owner]:
        """One folder can be a skill and a plugin, and hold a root prompt."""
        skill, plugin = self.skill_of(path), self.plugin_of(path)
        owners = [prompt for prompt in self.prompts if prompt.entry == self.tree.locate(path).path]
        if plugin and not owners and (not skill or within(plugin, skill.folder)):
            owners.append(self.plugins[plugin].owner)
        return [skill, *owners] if skill else owners

    @cached_property
    def root_prompts(self) -> dict[str, list[str]]:
        """The paths that each pattern of `root_prompts` stands for. One without a wildcard need not exist."""
        paths = {pattern: [pattern] for pattern in self.config.root_prompts}
        for pattern in paths:
            if re.search(r"[*?[]", pattern) and not self.tree.locate(pattern).exists:
                paths[pattern] = self.tree.matching(pattern)
        return paths

    @cached_property
    def prompts(self) -> list[Owner]:
        """The configured root prompts and the nested ones, each real file once."""
        tree = self.tree
        paths = [path for paths in self.root_prompts.values() for path in paths]
        found = (
            join(folder, name) for folder, names in tree.folders.items() for name in _PROMPT_NAMES if name in names
        )
        paths += sorted(path for path in found if self._holds_prompts(parent(path)) and role_of(path) == "working")
        places = [tree.locate(path) for path in paths if not tree.is_passed_over(path)]
        real = dict.fromkeys(place.path for place in places if place.kind is Kind.FILE)
        return [Owner(parent(path), path, ".", ".", kind="prompt") for path in real]

    def _holds_prompts(self, folder: str) -> bool:
        skill = self.skill_of(folder)
        return (not skill or skill.folder == ".") and not why_unshipped(folder)

    @cached_property
    def _folders(self) -> dict[tuple[str, str], list[str]]:
        """The folders of each skill and plugin."""
        owned = defaultdict(list)
        owners: dict[str, tuple[str, str]] = {}
        for folder in self.tree.folders:  # each comes after its parent
            if folder in self.skills or folder in self.plugins:
                owners[folder] = "skill" if folder in self.skills else "plugin", folder
            else:
                owners[folder] = ("", "") if folder in self.left_out else owners.get(parent(folder), ("", ""))
            owned[owners[folder]].append(folder)
        return owned

    def files(self, owner: Owner) -> dict[str, Kind]:
        """An owner's own files and links, in order."""
        if owner.kind == "prompt":
            return {owner.entry: Kind.FILE}
        listed, folders = self.tree.folders, self._folders[owner.kind, owner.folder]
        return dict(sorted([(join(f, name), kind) for f in folders for name, kind in listed[f].items()]))

    def count_files(self, owner: Owner, ending: str) -> int:
        folders = self._folders[owner.kind, owner.folder]
        return sum(name.endswith(ending) for folder in folders for name in self.tree.folders[folder])

    def unit_files(self, skill: Owner) -> list[str]:
        """The files and links of a skill together with the skills that are nested with it."""
        return [path for member in self._units[skill.unit] for path in self.files(member)]

    def holds_others(self, owner: Owner) -> bool:
        if owner.kind != "skill":
            return False
        return len(self.skills) + len(self.left_out) > 1 if owner.folder == "." else len(self._units[owner.unit]) > 1

    @cached_property
    def partly_passed_over(self) -> set[str]:
        """The skills in which something is ignored, excluded or never listed."""
        return {skill.folder for path in self.tree.passed_over if (skill := self.skill_of(path))}

    @cached_property
    def _units(self) -> dict[str, list[Owner]]:
        units = defaultdict(list)
        for skill in self.skills.values():
            units[skill.unit].append(skill)
        return units

    @cached_property
    def by_name(self) -> dict[str, list[Owner]]:
        named: dict[str, list[Owner]] = {}
        for skill in self.skills.values():
            named.setdefault(self.name(skill), []).append(skill)
        return named

    @cached_property
    def parents(self) -> set[str]:
        """The folders that hold skills."""
        return {parent(folder) for folder, skill in self.skills.items() if folder != "." and not skill.nested}

    @cached_property
    def links_by_target(self) -> dict[str, list[str]]:
        """The symbolic links that lead to each file or folder."""
        tree, link = self.tree, Kind.LINK
        links: dict[str, list[str]] = {}
        holders = [(folder, names) for folder, names in tree.folders.items() if link in names.values()]
        for path in sorted(join(folder, name) for folder, names in holders for name in names if names[name] is link):
            if (place := tree.locate(path)).exists:
                links.setdefault(place.path, []).append(path)
        return links

    @cached_property
    def python_modules(self) -> dict[str, list[str]]:
        """The importable names of a whole repository."""
        files: dict[str, list[str]] = {}
        for folder, names in sorted(self.tree.folders.items()):
            if "__init__.py" in names:
                files.setdefault(basename(folder), []).append(join(folder, "__init__.py"))
            for name in sorted(name for name in names if name.endswith(".py")):
                files.setdefault(name[:-3], []).append(join(folder, name))
                files.setdefault(f"{basename(folder)}.{name[:-3]}", []).append(join(folder, name))
        return files

    @cached_property
    def readme(self) -> bytes:
        """The text of the repository's README, which says how its skills are installed."""
        return self.tree.text_or_nothing(self.tree.as_spelt("README.md"))

    @cached_property
    def upkeep(self) -> set[str]:
        """The paths that the repository's maintainers run, as its guide for contributors and its CI name them."""
        files = [self.tree.as_spelt("CONTRIBUTING.md"), *self.tree.paths(".github/workflows")]
        text = b"\n".join(map(self.tree.text_or_nothing, files)).decode()
        return {word.removeprefix("./").rstrip(".") for word in re.findall(r"[\w./-]+", text)}

    def name(self, owner: Owner) -> str:
        return self._root_name if owner.folder == "." else basename(owner.folder)

    @cached_property
    def _root_name(self) -> str:
        # Never the checkout's name, which differs from one machine to the next.
        return (self.declared_name(self.skills["."]) if "." in self.skills else "") or "."

    def declared_name(self, skill: Owner) -> str:
        return read_frontmatter(self.tree.text_or_nothing(skill.entry)).text("name")

    def named_among(self, skills: Sequence[Owner], names: Collection[str]) -> list[tuple[Owner, str]]:
        """Those that may have one of these names, each with its own. To parse every frontmatter costs too much."""
        for skill in skills:
            if skill.entry not in self._name_lines:
                text = self.tree.text_or_nothing(skill.entry, keep=False)
                start = text.find(b"\nname")
                self._name_lines[skill.entry] = text[start : start + 200] if start >= 0 else text[:4096]
        has_one = re.compile(b"|".join(re.escape(name.encode()) for name in names) or b"(?!)").search
        return [(skill, self.declared_name(skill)) for skill in skills if has_one(self._name_lines[skill.entry])]

    def at(self, path: str) -> Owner | None:
        """The skill whose folder or entry file is at `path`, directly or through links."""
        if path in self.skills:
            return self.skills[path]
        if basename(path).lower() == "skill.md":
            return self.at(parent(path))
        place = self.tree.locate(path)
        if place.kind is not Kind.FOLDER:
            return None
        if place.path in self.skills:
            return self.skills[place.path]
        entry = self.tree.locate(join(place.path, ENTRY))
        return self.skills.get(parent(entry.path)) if entry.kind is Kind.FILE else None
