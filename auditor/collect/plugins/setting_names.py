"""The `setting_names` rows: the models and tools that frontmatter names to Claude Code, and the slips among them."""

import re
from collections.abc import Iterator
from functools import cache

from auditor.collect.documents.keys import one_slip, value_rows
from auditor.collect.inventory.bundle import Bundle
from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.plugins import HOSTS, KNOWN
from auditor.collect.inventory.scope import Scope
from auditor.collect.plugins.parts import SORTS, is_note, pages_at, pages_of
from auditor.collect.rows import Rows
from auditor.model.tables.plugins import SettingName
from auditor.parse.frontmatter import head_of, read_frontmatter
from auditor.parse.names import within
from auditor.system.tree import Kind

_HOST: str = KNOWN["project"]["host"]
_NAMES = HOSTS[_HOST]["names"]


def of_skill(bundle: Bundle, rows: Rows) -> None:
    skill = bundle.owner
    plugin = None if skill.hidden else bundle.inventory.plugins.get(skill.plugin)
    is_in_project = within(skill.folder, KNOWN["project"]["skills"])
    if not skill.scaffold and (_HOST in plugin.hosts if plugin else is_in_project or not skill.hidden):
        for row in _names_in(skill.entry, bundle.text_or_nothing(skill.entry), "skills"):
            row.folder, row.for_one_host = skill.folder, plugin.hosts == [_HOST] if plugin else is_in_project
            rows.add(row)


def of_agents_and_commands(inventory: Inventory, scope: Scope, rows: Rows) -> None:
    """What cannot be read is for the table of agents and commands to say."""
    tree = inventory.tree
    for key in SORTS:
        # By page, whether no other host is given it.
        pages = {path: True for path, _ in pages_at(tree, KNOWN["project"]["folders"][key])}
        for plugin in (each for each in inventory.plugins.values() if _HOST in each.hosts):
            pages |= dict.fromkeys(pages_of(tree, plugin, key, _HOST), plugin.hosts == [_HOST])
        for (kind, path), for_one_host in {tree.locate(page): alone for page, alone in pages.items()}.items():
            if kind is Kind.FILE and scope.covers(path) and not is_note(path) and not path.endswith("/SKILL.md"):
                for row in _names_in(path, tree.text_or_nothing(path), key):
                    row.for_one_host = for_one_host
                    rows.add(row)


def _names_in(path: str, text: bytes, part: str) -> Iterator[SettingName]:
    keys, head = _NAMES["keys"][part], head_of(text)
    if not any(f"{key}:" in head for key in keys):
        return
    # A tool may have a pattern in brackets after it.
    words = {
        (value.key, word): value.line
        for value in value_rows(read_frontmatter(head.encode()), path, "")
        if value.key in keys
        for word in ([value.value] if value.key == "model" else _tools(value.value))
    }
    for (key, word), line in words.items():
        meant = _meant_model(word) if key == "model" else _meant_tool(word)
        # A list that has both spellings is written for two hosts.
        yield SettingName(path=path, line=line, key=key, written=word, meant="" if (key, meant) in words else meant)


def _tools(value: str) -> list[str]:
    return re.findall(r"""[^\s,\[\]"'()]+""", re.sub(r"\((?:[^()]|\([^()]*\))*\)?", " ", value))


@cache
def _meant_model(word: str) -> str:
    """The host takes a model in any letter case, and with a window in brackets after it."""
    name, bracket, window = word.lower().partition("[")
    near = "" if name in _NAMES["models"] else next((each for each in _NAMES["models"] if _is_slip(name, each)), "")
    return near and near + bracket + window


@cache
def _meant_tool(word: str) -> str:
    known = [] if word in _NAMES["tools"] else _NAMES["tools"]
    near = (each for each in known if _is_slip(word, each))
    return next((each for each in known if each.lower() == word.lower()), "") or next(near, "")


def _is_slip(word: str, known: str) -> bool:
    """Another initial makes another word, as in `table` and `fable`, or `TaskSet` and `TaskGet`."""
    has_the_initials = word[:1] == known[0] and re.findall("[A-Z]", word[1:]) == re.findall("[A-Z]", known[1:])
    return len(known) > 3 and (has_the_initials or sorted(word) == sorted(known)) and one_slip(word, known)
