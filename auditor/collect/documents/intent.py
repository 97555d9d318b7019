"""Whether a path-like word means a file of the skill, from its shape, the skill's layout and the words around it."""

import re
from contextlib import suppress

from auditor.collect.documents.cues import Cues, works_on_other_code
from auditor.collect.documents.mentions import BUNDLE_FOLDERS, Mention, Usage
from auditor.collect.documents.resolver import Target
from auditor.collect.inventory.bundle import Bundle
from auditor.model.errors import UnreadableError
from auditor.model.tables import Reference
from auditor.parse.names import basename, extension, join, parent
from auditor.system.tree import Kind

_FILE_EXTENSION = re.compile(r"[a-z][a-z0-9]{0,9}")
_PROJECT_FILES = re.compile(
    r"(?:skill|readme|agents|claude|changelog|contributing|license|security|design|architecture|todo|plan|spec)\.md"
)
# Pages about what was, or what must not be.
_RECORDS = re.compile(r"(?:change|evolution|decision)[-_]?log|anti[-_]?pattern", re.IGNORECASE)
_MODULES = ("js", "ts", "json")
_INSTRUCTIONS = ("md", "py", "sh")


def _first_folder(written: str) -> str:
    names = written.split("/")
    return names[written.startswith(("./", "$", "{")) and len(names) > 1]


class Intent:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._about_other_code: dict[str, bool] = {}
        self.own_folders = {inner.partition("/")[0] for inner in map(bundle.inner, bundle.files) if "/" in inner}
        if bundle.tree.ignored:  # a folder may hold nothing but ignored files
            entries = bundle.tree.entries(bundle.skill.folder) or {}
            self.own_folders.update(name for name in entries if entries[name] is Kind.FOLDER and name[0] != ".")
        # skill-creator, plugin-structure and the like describe skills that do not exist yet.
        self._is_about_skills = not {"skill", "skills", "plugin"}.isdisjoint(
            basename(bundle.skill.folder).split("-")[:-1]
        )

    def may_be_file(self, written: str, document: str) -> bool:
        """A quick test that passes over most bare names before they are resolved."""
        bundle, name = self._bundle, written.removeprefix("./")
        if "/" in name or name.lower() in bundle.by_name:
            return bool(name.strip("./"))
        ignored = bundle.tree.ignored
        return bool(ignored) and not ignored.isdisjoint([join(parent(document), name), join(bundle.skill.folder, name)])

    def names_file(self, written: str, document: str, lead: Target) -> bool:
        """Whether it names something of this repository, or a file that the skill should hold."""
        if lead.exists:
            return lead.target != document
        name = written.removeprefix("./")
        if "/" not in name:
            # A bare name may be anybody's file, and some usually are the project's.
            return lead.near == "case" and not _PROJECT_FILES.fullmatch(name.lower())
        if re.search(r"\.(?:md|py|sh)[/-]", name):
            return False  # two paths, or a path and a dash, run together
        first = _first_folder(written)
        bundled = lead.base != "relative" or first in BUNDLE_FOLDERS or first in self.own_folders
        if lead.near != "none":
            return bundled or lead.near == "case"
        return bundled and bool(_FILE_EXTENSION.fullmatch(extension(written)))

    def is_borrowed(self, link: Reference, offset: int, cues: Cues) -> bool:
        """Whether a dead link belongs to a sample, an imaginary skill, or the project that a page was copied from."""
        if link.target_exists or link.near != "none":
            return False
        first = _first_folder(link.written)
        unfamiliar = first not in (*BUNDLE_FOLDERS, *self.own_folders, "..")
        if cues.is_in_sample(offset) or (unfamiliar and offset > cues.form_start):
            return True
        if link.in_entry:
            return False
        foreign = unfamiliar and link.written.removeprefix("./").count("/") > 1
        return cues.teaches_authoring or (
            foreign and not self._bundle.tree.locate(join(parent(link.path), first)).exists
        )

    def is_illustrative(self, row: Reference, mention: Mention, setting: Usage, cues: Cues) -> bool:
        if cues.is_example(mention):
            return True
        if row.ships == "ignored":
            # Secrets, caches and state are ignored on purpose.
            made_here = "/." in "/" + self._bundle.inner(row.target) or not extension(row.target)
            bundled = _first_folder(row.written) in BUNDLE_FOLDERS or extension(row.target) in _INSTRUCTIONS
            bundled = bundled or row.form == "command" or cues.is_offered(mention)
            return made_here or not bundled or not setting.needed or cues.is_no_promise(mention)
        if row.target_exists:
            return False
        if basename(row.written).endswith((".lock", "-lock.json", "-lock.yaml")):
            return True  # made by installing
        if row.near == "extension" and not extension(row.written) and extension(row.near_path) in _MODULES:
            return cues.is_module(mention)
        if "/" in row.written and (row.near == "case" or (row.near == "extension" and not extension(row.written))):
            return False  # too close to be chance
        if not setting.needed or self._is_about_skills or cues.teaches_authoring or cues.is_no_promise(mention):
            return True
        if _RECORDS.search(basename(row.path)):
            return True
        if row.near == "folder" and row.base == "relative" and row.near_path.endswith("/" + row.written):
            return True  # written from a subfolder that the text has in hand
        if row.near == "folder" and row.base == "skill" and "{baseDir}" not in row.written and cues.sets_skill_variable:
            return True  # the text points the variable at that folder
        if row.near == "none" and not self._is_its_kind(row, mention, cues):
            return True
        return self._is_credited(row, cues.words_around(mention))

    def _is_its_kind(self, row: Reference, mention: Mention, cues: Cues) -> bool:
        """Whether a missing file is more likely the skill's than the project's in which the skill is used."""
        first = _first_folder(row.written)
        if row.base != "relative":  # some authors take the variable for the project's folder
            bundled = first in BUNDLE_FOLDERS or first in self.own_folders
            return bundled or row.form == "command" or extension(row.written) in _INSTRUCTIONS
        is_reading = extension(row.written) == "md" and first not in ("docs", "scripts")
        if not is_reading and self._is_in_another_tree(row, mention, cues):
            return False
        if first in self.own_folders:
            # Bundled pages also name the scripts that built them, and those of the product that they describe.
            return is_reading or row.in_entry or row.form == "command" or cues.is_offered(mention)
        if first in ("scripts", "assets"):
            return cues.is_offered(mention) and not row.written.startswith("./")
        return first not in ("templates", "examples")

    def _is_in_another_tree(self, row: Reference, mention: Mention, cues: Cues) -> bool:
        is_deep = row.written.removeprefix("./").count("/") > 1
        return (
            (is_deep and not self._bundle.tree.locate(parent(row.alternative)).exists)
            or any(map(self._is_about_other_code, (self._bundle.skill.entry, row.path)))
            or cues.is_listed_as_anothers(mention)
        )

    def _is_about_other_code(self, document: str) -> bool:
        if document not in self._about_other_code:
            self._about_other_code[document] = False
            with suppress(UnreadableError):
                self._about_other_code[document] = works_on_other_code(self._bundle.content(document).text)
        return self._about_other_code[document]

    def _is_credited(self, row: Reference, words: set[str]) -> bool:
        """Whether the words around it name another skill, and that skill has the file."""
        inventory = self._bundle.inventory
        named = inventory.by_name.keys() & (words - {inventory.name(self._bundle.skill)})
        folders = [skill.folder for name in named for skill in inventory.by_name[name][:20]]
        return any(inventory.tree.locate(join(folder, row.written)).exists for folder in folders)
