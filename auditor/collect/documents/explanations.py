"""What in a page or a layout accounts for a path that seems wrong. Each is rare, and together they are common."""

import re

from auditor.collect.documents.ignoring import would_be_ignored
from auditor.collect.documents.resolver import first_folder
from auditor.collect.inventory.bundle import Bundle
from auditor.model.tables.documents import Reference
from auditor.parse.commands import SHELLS
from auditor.parse.file_kinds import BUILT_FOLDERS, INSTRUCTIONS, PROJECT_FILES, kind_by_name
from auditor.parse.markdown import Document
from auditor.parse.mentions import Mention, line_around
from auditor.parse.names import basename, extension, join, parent, relative, within
from auditor.parse.shell_effects import with_variables_filled

_SECTION_BYTES = 2000
_TEMPLATES = ("example", "sample", "template")
_ENTERED = re.compile(rb'(?:^|[\n`;&] *)cd "?([^\s"`;&]+)')


def explanation(bundle: Bundle, row: Reference, document: Document, mention: Mention) -> str:
    if row.ships in ("ignored", "unadded"):
        return "local_state" if row.form != "link" and _is_local_state(bundle, row) else ""
    if row.target_exists:
        return "" if row.form == "link" else _of_a_file_elsewhere(bundle, row)
    if row.near in ("none", "extension") and _has_a_template(bundle, row.target):
        return "made_from_a_template"
    if row.form == "link":
        return _of_a_dead_link(bundle, row, document, mention) if row.near == "none" else ""
    return _of_a_near_miss(row) or _of_a_missing_file(bundle, row, document, mention)


def _has_a_template(bundle: Bundle, path: str) -> bool:
    """Whether a sample to copy lies beside it: style.css.example or, for settings only, config.example.json."""
    stem, dot, ending = path.rpartition(".")
    spellings = [f"{path}.{word}" for word in _TEMPLATES]
    if kind_by_name(path) in ("configuration", "data"):
        spellings += [f"{stem}.{word}{dot}{ending}" for word in _TEMPLATES]
    return any(each in bundle.files for each in spellings)


def _is_local_state(bundle: Bundle, row: Reference) -> bool:
    """Secrets, caches and state are ignored on purpose."""
    is_made_here = "/." in "/" + bundle.inner(row.target) or not extension(row.target)
    is_needed = row.bundle_folder or extension(row.target) in INSTRUCTIONS or row.use != "mention"
    return is_made_here or not is_needed


def _of_a_file_elsewhere(bundle: Bundle, row: Reference) -> str:
    inventory, owner = bundle.inventory, bundle.owner
    if row.base != "root":
        return ""
    # Whoever runs the tests, or what CI runs, has the checkout.
    is_installed, folder = owner.installs(row.target), parent(row.target)
    if row.leads == "repository" and not is_installed and row.target in inventory.upkeep:
        return "maintainers_tool"
    if basename(folder) in ("test", "tests") and not inventory.at(folder):
        return "maintainers_tool"
    written = row.written.removeprefix("./")
    by_name = written.partition("/")[0] in inventory.by_name
    if row.use == "run":
        return "named_by_its_skill" if by_name and is_installed and written != row.target else ""
    return "named_by_its_skill" if by_name or (is_installed and join(owner.install, written) == row.target) else ""


def _of_a_dead_link(bundle: Bundle, row: Reference, document: Document, mention: Mention) -> str:
    if _is_beside_it_once_installed(bundle, row):
        return "beside_it_once_installed"
    if bundle.owner.kind == "plugin" and PROJECT_FILES.fullmatch(row.written.lower()):
        return "the_users_project"  # where a command or an agent works
    if row.folder_exists or row.bundle_folder or row.base != "relative" or row.written.startswith("../"):
        return ""
    before, after = line_around(document.data, mention.start, mention.end)
    if before.count('"') % 2 and '"' in after and not re.search(r"<\w", before):
        return "quoted"
    handed_over = rb"[^\n]\S* +\S+ +(?:\S*/)?%s(?![\w.-])" % re.escape(basename(row.target).encode())
    blocks = (region for region in document.regions if region.language in SHELLS)
    if any(re.search(handed_over, document.data[start:end]) for start, end, *_ in blocks):
        return "made_by_a_command"
    top = join(parent(row.path), first_folder(row.written))
    is_deep = row.written.removeprefix("./").count("/") > 1
    return "copied_page" if is_deep and not row.in_entry and not bundle.tree.locate(top).exists else ""


def _is_beside_it_once_installed(bundle: Bundle, link: Reference) -> bool:
    """An installer flattens groups, so `../name/` leads to a skill of another group too."""
    inventory, group = bundle.inventory, parent(bundle.owner.unit)
    if bundle.owner.plugin or basename(group) == "skills" or not within(link.target, group):
        return False
    name, _, inner = relative(link.target, group).partition("/")
    others = (each for each in inventory.by_name.get(name, ()) if parent(parent(each.folder)) == parent(group))
    return any(bundle.tree.locate(join(each.folder, inner).rstrip("/")).exists for each in others)


def _of_a_near_miss(row: Reference) -> str:
    if row.near == "extension" and not extension(row.written):
        if extension(row.near_path) in ("js", "ts", "json") and row.form == "command":
            return "javascript_module"
        if extension(row.near_path) == "md" and row.use == "mention":
            return "page_by_its_name"
    if row.near == "folder" and row.base == "relative" and row.near_path.endswith("/" + row.written):
        return "from_a_subfolder"
    return ""


def _of_a_missing_file(bundle: Bundle, row: Reference, document: Document, mention: Mention) -> str:
    *folders, name = row.written.split("/")
    if name.startswith(".") or name.endswith((".lock", "-lock.json", "-lock.yaml")):
        return "local_state"
    if row.near not in ("case", "extension") and not with_variables_filled(document.data, row.written, mention.start):
        return "variable_is_set"
    if row.near != "none":
        return ""
    if not BUILT_FOLDERS.isdisjoint(folders) or would_be_ignored(bundle.tree, row.alternative):
        return "made_later"
    region = document.region_at(mention.start)
    entered = _ENTERED.findall(document.data[region.start : mention.start]) if region else []
    if entered and row.base == "relative":
        folder = entered[-1].decode().rstrip("/")
        if basename(folder) != bundle.inventory.name(bundle.owner) and not re.search("(?i)skill|basedir", folder):
            return "another_checkout"
    return ""


def credited_skill(bundle: Bundle, written: str, data: bytes, mention: Mention) -> str:
    """Another skill that is named since the last heading, or just after the path, and has the file."""
    inventory, floor = bundle.inventory, max(0, mention.start - _SECTION_BYTES)
    start = min(max(data.rfind(b"\n##", floor, mention.start), floor), max(0, mention.start - 160))
    words = re.findall(r"[\w-]+", data[start : mention.end + 80].decode(errors="ignore"))
    for name in sorted(inventory.by_name.keys() & set[str](words) - {inventory.name(bundle.owner)}):
        if any(bundle.tree.locate(join(skill.folder, written)).exists for skill in inventory.by_name[name][:20]):
            return name
    return ""
