"""Whether a path-like word means a file of its owner, from its shape, the owner's layout and the words around it."""

import re

from auditor.collect.documents.cues import Cue, Passage
from auditor.collect.documents.resolver import FILE_EXTENSION, Target
from auditor.collect.inventory.bundle import Bundle
from auditor.model.tables.documents import Reference, Use
from auditor.parse.mentions import BUNDLE_FOLDERS, Usage
from auditor.parse.names import ancestors, basename, extension, join, parent, relative, within
from auditor.parse.samples import Samples, is_caption, shows_content
from auditor.system.tree import Kind

_PROJECT_FILES = re.compile(
    r"(?:skill|readme|agents|claude|changelog|contributing|code_of_conduct|license|security|design|architecture|todo|plan|spec)\.md|license"
)
_LOADER = re.compile(r"(?:\b(?:require|import)\(|\bfrom |\b(?:node|tsx|ts-node|bun(?: run)?) )[\"']?$")
_HOME = re.compile(r"^\$\{?HOME\}?")
_CLONED = re.compile(rb"git clone .*(?:&&|\n)\s*cd ")
_ENTERED = re.compile(r'\bcd "?([\w./-]+)')
_MODULES = ("js", "ts", "json")
_INSTRUCTIONS = ("md", "py", "sh")
_VARIABLE_MARKS = ("$", "{", "<")


def _first_folder(written: str) -> str:
    names = written.split("/")
    return names[written.startswith(("./", *_VARIABLE_MARKS)) and len(names) > 1]


def use_of(passage: Passage, usage: Usage | None) -> Use:
    """`usage` is None for a link."""
    if usage and usage.form == "command":
        return "run" if usage.needed or passage.cue("command_needs") else "mention"
    return "run" if passage.cue("runs") else "read" if passage.cue("sends", "requires") else "mention"


class Intent:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self.own_folders = {inner.partition("/")[0] for inner in map(bundle.inner, bundle.files) if "/" in inner}
        if bundle.tree.ignored:  # a folder may hold nothing but ignored files
            entries = bundle.tree.entries(bundle.owner.folder) or {}
            self.own_folders.update(name for name in entries if entries[name] is Kind.FOLDER and name[0] != ".")

    def may_be_file(self, written: str, document: str) -> bool:
        """A quick test that passes over most bare names before they are resolved."""
        bundle, name = self._bundle, written.removeprefix("./")
        if "/" in name or name.lower() in bundle.by_name:
            return bool(name.strip("./"))
        ignored = bundle.tree.ignored
        return bool(ignored) and not ignored.isdisjoint([join(parent(document), name), join(bundle.owner.folder, name)])

    def names_file(self, written: str, document: str, target: Target) -> bool:
        """Whether it names something of this repository, or a file that the owner should hold."""
        if target.exists:
            return target.path != document
        name = written.removeprefix("./")
        if "/" not in name:
            # A bare name may be anybody's file, and some usually are the project's.
            return target.near == "case" and not _PROJECT_FILES.fullmatch(name.lower())
        if re.search(r"\.(?:md|py|sh)[/-]", name):
            return False  # two paths, or a path and a dash, run together
        bundled = target.base != "relative" or self._is_own_folder(written) or self._is_a_siblings(written, target.path)
        if target.near != "none":
            return bundled or target.near == "case"
        return bundled and bool(FILE_EXTENSION.fullmatch(extension(written)))

    def _is_own_folder(self, written: str) -> bool:
        first = _first_folder(written)
        return first in BUNDLE_FOLDERS or first in self.own_folders

    def _is_a_siblings(self, written: str, target: str) -> bool:
        """Whether it climbs into the place of another skill, which may itself be gone."""
        holders = self._bundle.inventory.parents
        return (
            written.startswith("../")
            and extension(written) in _INSTRUCTIONS
            and any(folder != "." and folder in holders for folder in ancestors(parent(target)))
        )

    def link_aside(self, link: Reference, passage: Passage, samples: Samples) -> Cue | None:
        """Why a dead link is not the owner's own, if it is not."""
        if link.target_exists or link.near != "none":
            return None
        offset, climbs = passage.mention.start, _first_folder(link.written) == ".."
        unfamiliar = not self._is_own_folder(link.written) and not climbs
        if samples.holds(offset):
            return Cue("in_a_sample")
        if unfamiliar and offset > samples.form_start:
            return Cue("in_a_form")
        if cue := passage.cue("planned") or self._beside_it_once_installed(link):
            return cue
        if self._bundle.owner.kind == "plugin" and _PROJECT_FILES.fullmatch(link.written.lower()):
            return Cue("the_users_project")  # where a command or an agent works
        if link.in_entry or link.base == "home":
            return None
        if samples.teach_authoring:
            return Cue("guide_to_writing_skills")
        if (unfamiliar or climbs) and extension(link.written.partition("#")[0]) in ("html", "htm"):
            return Cue("copied_page")
        top = join(parent(link.path), _first_folder(link.written))
        is_deep = link.written.removeprefix("./").count("/") > 1
        return Cue("copied_page") if unfamiliar and is_deep and not self._bundle.tree.locate(top).exists else None

    def _beside_it_once_installed(self, link: Reference) -> Cue | None:
        """An installer flattens groups, so `../name/` leads to a skill of another group too."""
        inventory, owner = self._bundle.inventory, self._bundle.owner
        group = parent(owner.unit)
        if owner.plugin or basename(group) == "skills" or not within(link.target, group):
            return None
        name, _, inner = relative(link.target, group).partition("/")
        others = (each for each in inventory.by_name.get(name, ()) if parent(parent(each.folder)) == parent(group))
        is_there = any(inventory.tree.locate(join(each.folder, inner).rstrip("/")).exists for each in others)
        return Cue("beside_it_once_installed") if is_there else None

    def path_aside(self, row: Reference, usage: Usage, passage: Passage, samples: Samples) -> Cue | None:
        """Why a named path is not one that the owner needs, if it is not."""
        if cue := passage.cue("example", "copy_target"):
            return cue
        if row.ships == "ignored":
            return self._ignored_on_purpose(row, usage, passage) or _unpromised(row, passage, samples)
        if row.target_exists:
            return passage.cue("generator_notice") or self._for_maintainers(row) or self._found_all_the_same(row)
        if basename(row.written).startswith("."):
            return Cue("local_state")
        if row.near == "extension" and not extension(row.written) and extension(row.near_path) in _MODULES:
            return Cue("javascript_module") if _LOADER.search(passage.line) else None
        if row.near == "extension" and row.near_path.endswith(f"{row.written}.md") and row.use == "mention":
            return Cue("page_by_its_name")
        if "/" in row.written and (row.near == "case" or (row.near == "extension" and not extension(row.written))):
            return None  # too close to be chance
        return (
            _by_shape(row, usage, passage, samples)
            or _unpromised(row, passage, samples)
            or (self._without_evidence(row, passage) if row.near == "none" else None)
            or self._credited(row, passage)
        )

    def _for_maintainers(self, row: Reference) -> Cue | None:
        """Whoever runs the tests, or what CI runs, has the checkout."""
        if row.base != "root":
            return None
        is_left_behind = row.leads == "repository" and not self._bundle.owner.installs(row.target)
        is_upkeep = is_left_behind and row.target in self._bundle.inventory.upkeep
        folder = parent(row.target)
        is_test = basename(folder) in ("test", "tests") and not self._bundle.inventory.at(folder)
        return Cue("maintainers_tool") if is_upkeep or is_test else None

    def _found_all_the_same(self, row: Reference) -> Cue | None:
        """A path that does not start from the skill's folder, and still leads an agent to the installed file."""
        owner = self._bundle.owner
        if row.base == "home":
            folder, skills, rest = _HOME.sub("~", row.written).partition("/skills/")
            # A plugin is not installed in a host's folder of skills, so for one the README must name the very place.
            place = folder + skills + (rest.partition("/")[0] if owner.plugin else "")
            is_told = skills and folder[0] in "~." and place.encode() in self._bundle.inventory.readme
            return Cue("readme_installs_there") if is_told else None
        if row.base != "root":
            return None
        written, is_installed = row.written.removeprefix("./"), owner.installs(row.target)
        by_name = written.partition("/")[0] in self._bundle.inventory.by_name
        if row.use == "run":
            is_found = by_name and is_installed and written != row.target
        else:
            is_found = (by_name and row.form != "link") or (is_installed and join(owner.install, written) == row.target)
        return Cue("named_by_its_skill") if is_found else None

    def _ignored_on_purpose(self, row: Reference, usage: Usage, passage: Passage) -> Cue | None:
        """Secrets, caches and state are."""
        made_here = "/." in "/" + self._bundle.inner(row.target) or not extension(row.target)
        bundled = _first_folder(row.written) in BUNDLE_FOLDERS or extension(row.target) in _INSTRUCTIONS
        bundled = bundled or row.form == "command" or bool(passage.cue("sends", "offers"))
        return Cue("local_state") if made_here or not bundled or not usage.needed else None

    def _without_evidence(self, row: Reference, passage: Passage) -> Cue | None:
        """A missing file may as well be the user's, so something must say that it is the skill's."""
        first, kind = _first_folder(row.written), extension(row.written)
        if row.base in ("root", "home") or first == "..":
            evident = row.use != "mention" and kind in _INSTRUCTIONS
        elif row.base != "relative":  # some authors take the variable for the project's folder
            evident = self._is_own_folder(row.written) or row.form == "command" or kind in _INSTRUCTIONS
        elif kind == "md" and first not in ("docs", "scripts"):
            evident = first in self.own_folders or first not in ("templates", "examples", "assets")
            evident = evident or (first == "assets" and bool(passage.cue("sends", "offers")))
        elif (cue := passage.cue("another_checkout")) and not self._enters_its_own_folder(passage):
            return cue
        else:
            evident = self._is_own_script_or_data(row, first, passage)
        return None if evident else Cue("not_evidently_its_own")

    def _enters_its_own_folder(self, passage: Passage) -> bool:
        entered = _ENTERED.findall(passage.paragraph)
        return bool(entered) and basename(entered[-1].rstrip("/")) == self._bundle.inventory.name(self._bundle.owner)

    def _is_own_script_or_data(self, row: Reference, first: str, passage: Passage) -> bool:
        is_deep = row.written.removeprefix("./").count("/") > 1
        if is_deep and not self._bundle.tree.locate(parent(row.alternative)).exists:
            return False
        if first in self.own_folders:
            # Bundled pages also name the scripts that built them, and those of the product that they describe.
            return row.in_entry or row.form == "command" or bool(passage.cue("sends", "offers"))
        if _CLONED.search(self._bundle.content(self._bundle.owner.entry).text):
            return False  # the skill has no such folder, and works in a clone that may
        if first in ("scripts", "assets"):
            return bool(passage.cue("sends", "offers")) and not row.written.startswith("./")
        return first not in ("templates", "examples")

    def _credited(self, row: Reference, passage: Passage) -> Cue | None:
        """The words around it name another skill, and that skill has the file."""
        inventory, (start, end, _) = self._bundle.inventory, passage.mention
        words = set(re.findall(r"[\w-]+", passage.source.data[max(0, start - 160) : end + 80].decode(errors="ignore")))
        for name in sorted(each for each in words - {inventory.name(self._bundle.owner)} if each in inventory.by_name):
            if any(
                inventory.tree.locate(join(skill.folder, row.written)).exists for skill in inventory.by_name[name][:20]
            ):
                return Cue("another_skills", name)
        return None


def supplied_by_page(passage: Passage) -> Cue | None:
    """The page shows the file here or has it written, so its other mentions need no file either."""
    if passage.in_block or passage.cue("sends", "reads"):
        return None
    if len(passage.before.split()) <= 2 and shows_content(passage.source.data, passage.mention):
        return Cue("caption")
    return passage.cue("created")


def _by_shape(row: Reference, usage: Usage, passage: Passage, samples: Samples) -> Cue | None:
    if basename(row.written).endswith((".lock", "-lock.json", "-lock.yaml")):
        return Cue("lock_file")
    if not usage.needed:
        return Cue("argument")
    if samples.teach_authoring and not (row.in_entry and passage.cue("sends", "runs")):
        return Cue("guide_to_writing_skills")
    if row.near == "folder" and row.base == "relative" and row.near_path.endswith("/" + row.written):
        return Cue("from_a_subfolder")
    is_variable = row.near == "folder" and row.base == "skill" and "{baseDir}" not in row.written
    return Cue("variable_is_set") if is_variable and b"SKILL_DIR=" in passage.source.data else None


def _unpromised(row: Reference, passage: Passage, samples: Samples) -> Cue | None:
    """An output, an optional file, a made-up name, a caption, a file that was, or one of the user's."""
    if samples.holds(passage.mention.start):
        return Cue("in_a_sample")
    firm = ("made_up_name", "record_of_the_past", "optional", "planned", "made_later", "someone_elses")
    if cue := passage.cue(*firm, "list_of_examples", "generator_notice"):
        return cue
    if passage.in_block or passage.cue("sends"):
        return None
    is_labelled = not any(map(str.isalnum, passage.before)) or passage.cue("caption_label")
    if is_labelled and is_caption(passage.source.data, passage.mention):
        return Cue("caption")
    if not passage.path.startswith(_VARIABLE_MARKS) and not passage.cue("brings_in"):
        return Cue("in_passing")
    is_input = row.use == "run" or passage.cue("reads")
    return passage.cue("bygone", "not_ours") or (None if is_input else passage.cue("output"))
