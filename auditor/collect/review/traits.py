"""The `traits` and `part_choices` rows: what decides how each part behaves, and which parts a plugin has."""

import json
import re
from collections.abc import Iterator
from hashlib import sha256
from typing import Any

from msgspec.structs import replace
from yaml.nodes import MappingNode, Node, SequenceNode

from auditor.collect.documents.entry import settings_of
from auditor.collect.inventory.bundle import Bundle
from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.plugins import read_object
from auditor.collect.inventory.scope import Scope
from auditor.collect.plugins.entries import named_entries
from auditor.collect.reach.programs import Programs
from auditor.collect.rows import Rows
from auditor.model import limits
from auditor.model.tables.files import Mention
from auditor.model.tables.review import PartChoice, Trait
from auditor.model.tables.routes import RoutePart
from auditor.parse.file_kinds import kind_by_name, role_of
from auditor.parse.frontmatter import Frontmatter, read_frontmatter
from auditor.parse.knowledge import load_knowledge
from auditor.parse.names import basename, relative
from auditor.parse.text import comparable_bytes
from auditor.parse.words import without_marks, words_of
from auditor.system.tree import Tree

KNOWN = load_knowledge("knowledge/behaviour")
_DEFAULTS = load_knowledge("knowledge/keys")["defaults"]
_PLUGINS_FOLDER = re.compile(r"\$\{?\w*PLUGIN_ROOT\}?/?")


def digest_of(value: Any) -> str:
    data = value if isinstance(value, bytes) else json.dumps(value, sort_keys=True).encode()
    return sha256(data).hexdigest()[:12]


class _Reach:
    """The files that the declaration of a hook or a server leads to."""

    def __init__(self, inventory: Inventory, rows: Rows) -> None:
        self._inventory = inventory
        self._names = {row.path: row.names for row in rows.so_far(Mention)}
        # A hook may read its plugin's version, but a release does not change what the hook does.
        manifests = {path for plugin in inventory.plugins.values() for path in plugin.manifests.values()}
        manifests.update(inventory.marketplaces)
        self._programs = Programs(inventory, apart_from=manifests)

    def digests(self, path: str, declaration: str) -> dict[str, str]:
        """`path` is the file that holds the declaration."""
        words = set(map(without_marks, words_of(declaration.encode())))
        steps = {step for word in words for step in word.split("/")}
        starts = [each for each in self._names.get(path, ()) if basename(each) in steps]
        if not starts and any(map(_PLUGINS_FOLDER.fullmatch, words)):
            starts = self._code_of_plugin(path)
        return {f"file {each}": _file_digest(self._inventory.tree, each) for each in self._programs.files_from(starts)}

    def _code_of_plugin(self, path: str) -> list[str]:
        """For a command that names only its plugin's folder, as `bun run --cwd ${CLAUDE_PLUGIN_ROOT} start` does."""
        folder = self._inventory.plugin_of(path)
        files = self._inventory.files(self._inventory.plugins[folder].owner) if folder else {}
        inner = {each: relative(each, folder or ".") for each in files}
        working = (each for each in files if role_of(inner[each]) == "working" and not inner[each].startswith("."))
        return [each for each in working if kind_by_name(each) in ("source", "configuration")]


def read_skill_traits(bundle: Bundle, rows: Rows) -> None:
    skill = bundle.owner
    with rows.reading(skill.entry, Trait):
        for key, value in _settings(read_frontmatter(bundle.text_or_nothing(skill.entry))):
            rows.add(Trait(path=skill.entry, folder=skill.folder, kind="skill", key=key, value=value))
        for key, _, value in (each.rpartition("=") for each in settings_of(bundle)):
            rows.add(Trait(path=skill.entry, folder=skill.folder, kind="skill", key=key, value=value))


def finish_traits(inventory: Inventory, rows: Rows) -> None:
    """The traits of every part that is no skill. Runs once the `mentions` rows are complete."""
    tree = inventory.tree
    reach = _Reach(inventory, rows)
    for part in rows.so_far(RoutePart):
        with rows.reading(part.path, Trait):
            if part.kind in ("hook", "server"):
                rows.add(*_of_declared(tree, part, reach))
            else:
                settings = _settings(read_frontmatter(tree.text_or_nothing(part.path)))
                rows.add(*(Trait(path=part.path, kind=part.kind, key=key, value=value) for key, value in settings))
    for row in [row for row in rows.so_far(Trait) if row.key in KNOWN["running"]]:
        with rows.reading(row.path, Trait):
            files = reach.digests(row.path, row.value) if row.value else {}
            rows.add(*(replace(row, key=key, value="", digest=digest) for key, digest in files.items()))
    for path in inventory.marketplaces:
        for entry in named_entries(read_object(tree, path)).values():
            for key, value in _remote_source(entry.get("source")):
                rows.add(Trait(path=path, kind="plugin", name=entry["name"], key=key, value=value))


def read_choices(inventory: Inventory, scope: Scope, rows: Rows) -> None:
    for folder, plugin in inventory.plugins.items():
        for kind, keys in KNOWN["choosing"].items():
            if said := sorted({digest_of(each[key]) for each in plugin.declarations for key in keys if key in each}):
                rows.add(PartChoice(path=plugin.owner.entry, root=folder, kind=kind, digest=digest_of(said)))


def _settings(frontmatter: Frontmatter) -> Iterator[tuple[str, str]]:
    nodes = {str(key.value): node for key, node in frontmatter.node.value} if frontmatter.node else {}
    for key in (key for key in KNOWN["keys"] if key in frontmatter.values):
        value = _on_one_line(nodes[key]) if key in nodes else " ".join(frontmatter.values[key].text.split())
        if value.lower() != _DEFAULTS.get(key):
            yield key, value


def _on_one_line(node: Node) -> str:
    if isinstance(node, SequenceNode):
        return ", ".join(map(_on_one_line, node.value))
    if isinstance(node, MappingNode):
        return "{" + ", ".join(f"{_on_one_line(key)}: {_on_one_line(value)}" for key, value in node.value) + "}"
    return " ".join(node.value.split())


def _remote_source(source: Any) -> Iterator[tuple[str, str]]:
    if isinstance(source, dict) and source.get("source") != "local":
        told = {key: value if isinstance(value, str) else json.dumps(value) for key, value in sorted(source.items())}
        yield (
            "source",
            " ".join(value for key, value in reversed(told.items()) if key not in ("source", *KNOWN["pins"])),
        )
        if pin := " ".join(told[key] for key in KNOWN["pins"] if key in told):
            yield "pin", pin


def _of_declared(tree: Tree, part: RoutePart, reach: _Reach) -> Iterator[Trait]:
    """A hook's event or a server: its declaration, and the files that it reaches."""
    found = list(_under(read_object(tree, part.path), part.name))
    is_table = part.kind == "server" and len(found) == 1 and isinstance(found[0], dict)
    digests = {key: digest_of(value) for key, value in (found[0] if is_table else {"declaration": found}).items()}
    digests |= reach.digests(part.path, json.dumps(found))
    for key, digest in digests.items():
        yield Trait(path=part.path, kind=part.kind, name=part.name, key=key, digest=digest)


def _under(value: Any, name: str) -> Iterator[Any]:
    """The tables and lists that a JSON document holds under a key, at any depth."""
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value if isinstance(value, list) else ()):
        yield from [inner] if key == name and isinstance(inner, dict | list) else _under(inner, name)


def _file_digest(tree: Tree, path: str) -> str:
    if (size := tree.size(path)) > limits.FILE_BYTES:
        return digest_of(size)
    return digest_of(comparable_bytes(tree.read(path)[0]))
