"""The `agents_and_commands` rows, and the `link_texts` rows of files that stand where a symbolic link was."""

import re
from collections.abc import Iterator
from typing import Literal

from auditor.collect.documents.keys import key_rows
from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.plugins import HOSTS, KNOWN, Plugin
from auditor.collect.inventory.scope import Scope
from auditor.collect.plugins.sources import files_under
from auditor.collect.rows import Rows
from auditor.model.tables.plugins import AgentOrCommand, LinkText
from auditor.model.tables.skills import Key
from auditor.parse.frontmatter import Frontmatter, head_of, read_frontmatter
from auditor.parse.knowledge import load_each
from auditor.parse.names import basename, join, parent, relative, resolve, within
from auditor.parse.yaml_repair import repair
from auditor.system.tree import Kind, Tree

Sort = Literal["agent", "command"]
SORTS: dict[str, Sort] = {"agents": "agent", "commands": "command"}
_LONGEST_LINK = 300
# The host mends the frontmatter of an agent or a command as it does a skill's.
_REPAIRS = load_each("hosts")[KNOWN["project"]["host"]]["yaml"]["repairs"]


def pages_of(tree: Tree, plugin: Plugin, key: str, only_host: str = "") -> dict[str, str]:
    """A plugin's agents or commands, each with the name that its path gives. A manifest's list replaces the rest."""
    places = []
    for host in [only_host] if only_host else plugin.hosts:
        if usual := HOSTS[host]["parts"].get(key):
            is_declared = any(key in each for each in plugin.declared_to[host])
            places += plugin.listed(key, host) if is_declared else [join(plugin.folder, usual[0])]
    inside = (place for place in places if within(place, plugin.folder))
    return {path: name for place in inside for path, name in pages_at(tree, place, every_page=key == "agents")}


def pages_at(tree: Tree, place: str, *, every_page: bool = False) -> Iterator[tuple[str, str]]:
    """A folder with a SKILL.md is a skill, except among a plugin's agents: the host takes `every_page` there."""
    pages = [path for path in files_under(tree, place) if path.endswith(".md")]
    skills = tuple(join(parent(path), "") for path in pages if basename(path) == "SKILL.md" and not every_page)
    for path in pages:
        if not path.startswith(skills):
            yield path, (basename(path) if path == place else relative(path, place))[:-3].replace("/", ":")


def _groups(inventory: Inventory) -> Iterator[tuple[Sort, str, bool, dict[str, str]]]:
    """The pages among which names must differ, with their kind, their plugin, and whether they lie loose."""
    tree, project = inventory.tree, KNOWN["project"]
    for key, sort in SORTS.items():
        for folder, plugin in inventory.plugins.items():
            for host in sorted(plugin.hosts, key=plugin.has_manifest_at_top):
                is_loose = plugin.has_manifest_at_top(host) and host not in plugin.marketplaces
                yield sort, folder, is_loose, pages_of(tree, plugin, key, host)
        yield sort, "", False, dict(pages_at(tree, project["folders"][key]))
        for folder in project["loose_folders"][key]:
            yield sort, "", True, dict(pages_at(tree, folder))


def read_agents_and_commands(inventory: Inventory, scope: Scope, rows: Rows) -> None:
    tree, seen = inventory.tree, dict[str, AgentOrCommand | None]()
    for sort, plugin, loose, pages in _groups(inventory):
        taken: dict[str, str] = {}
        for path, name in pages.items():
            kind, real = tree.locate(path)
            # A file is read once, where it lies, however many hosts and links lead to it.
            if kind is Kind.FILE and real not in seen and scope.covers(real):
                new = AgentOrCommand(path=real, kind=sort, plugin=plugin, name=name, nested=":" in name, loose=loose)
                seen[real] = _read_page(inventory, new, path, rows)
            if (row := seen.get(real)) and row.plugin == plugin and taken.setdefault(row.name, real) != real:
                row.namesake = taken[row.name]


def _read_page(inventory: Inventory, row: AgentOrCommand, path: str, rows: Rows) -> AgentOrCommand | None:
    with rows.reading(row.path, AgentOrCommand):
        row.note = is_note(path) or (row.plugin in inventory.skills and is_named(inventory, row.plugin, path))
        _add_frontmatter(row, *inventory.tree.content(row.path)[2:])
        rows.add(row)
        return row
    return None


def is_note(page: str) -> bool:
    return basename(page)[:-3].isupper() or basename(page).startswith(("_", "."))


def is_named(inventory: Inventory, skill: str, page: str) -> bool:
    return relative(page, skill).encode() in inventory.tree.text_at(inventory.skills[skill].entry)


def _add_frontmatter(row: AgentOrCommand, text: bytes, encoding: str) -> None:
    frontmatter = read_frontmatter(text, "utf-8" if encoding == "cp1252" else encoding)
    row.frontmatter, row.detail, row.line = frontmatter.state, frontmatter.detail, frontmatter.line
    if frontmatter.state == "not_first" and b"```" in text.partition(b"\nname:")[0]:
        row.frontmatter = "absent"  # what follows is a sample
    if frontmatter.state in ("colon", "invalid"):
        frontmatter = _with_quotes(row, head_of(text)) or frontmatter
    row.described = "description" in frontmatter.values and frontmatter.values["description"].type != "null"
    row.named = bool(frontmatter.text("name"))
    slips = (key for key in key_rows(frontmatter, row.path, "", scaffold=False) if _is_misspelt(key, row.kind))
    if slip := next(slips, None):
        row.misspelt_key, row.meant_key, row.misspelt_line = slip.key, slip.resembles, slip.line
    if row.kind == "agent" and (name := frontmatter.text("name")):
        row.name, row.line = "".join([*row.name.rpartition(":")[:2], name]), row.line or frontmatter.line_of("name")


def _is_misspelt(key: Key, kind: Sort) -> bool:
    """An agent's keys are joined in another way than a skill's, as in `disallowedTools`, so only its letters count."""
    same_letters = re.sub("[-_]", "", key.key.lower()) == re.sub("[-_]", "", key.resembles)
    is_a_slip = key.resembles not in ("", key.key) and key.type != "absent" and not key.asks_for_default
    return is_a_slip and not (kind == "agent" and same_letters)


def _with_quotes(row: AgentOrCommand, head: str) -> Frontmatter | None:
    """The frontmatter as it reads once each faulty value of one line is put in quotes, if that is all it takes."""
    lines = head.split("\n")
    mended, faulty = repair("\n".join(lines[1:-2]))
    row.faulty_keys = list(dict.fromkeys(key for _, key in faulty))
    for number, _ in faulty:
        if not any(re.match(each["find"], lines[number + 1]) for each in _REPAIRS if "write" not in each):
            return None
        lines[number + 1] = mended.split("\n")[number]
    frontmatter = read_frontmatter("\n".join(lines).encode())
    row.mends_by_quoting = frontmatter.is_read and frontmatter.state in ("read", "duplicate")
    return frontmatter if row.mends_by_quoting else None


def read_link_texts(inventory: Inventory, scope: Scope, rows: Rows) -> None:
    tree = inventory.tree
    for folder, plugin in inventory.plugins.items():
        paths = {path for key in SORTS for path in pages_of(tree, plugin, key)}
        paths.update(join(folder, name) for name in ("skills", "hooks", "scripts", *SORTS))
        paths.update(join(join(folder, top), name) for top in ("skills", "hooks") for name in _names(tree, folder, top))
        for path in filter(scope.covers, sorted(paths)):
            # Where git has a link, only this checkout lacks it.
            is_file = tree.folders.get(parent(path), {}).get(basename(path)) is Kind.FILE
            if is_file and tree.modes.get(path) != "120000" and tree.size(path) <= _LONGEST_LINK:
                with rows.reading(path, LinkText):
                    rows.add(*_link_text(tree, path))


def _names(tree: Tree, folder: str, top: str) -> list[str]:
    return [name for name in tree.folders.get(join(folder, top), ()) if name != "SKILL.md" and name[0] != "."]


def _link_text(tree: Tree, path: str) -> Iterator[LinkText]:
    text = tree.content(path).text.decode().strip()
    if re.fullmatch(r"[\w./@+-]+", text):
        exists = tree.locate(resolve(parent(path), text)).exists
        if exists or text.startswith("../"):
            yield LinkText(path=path, line=1, points_to=text, exists=exists)
