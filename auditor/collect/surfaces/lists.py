"""JSON, TOML, YAML and Python surfaces: lists of names or paths."""

from collections.abc import Iterator
from typing import Any

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.owners import Owner
from auditor.collect.surfaces.register import Register, first_lines
from auditor.model.config import Surface
from auditor.model.tables.surfaces import Listing
from auditor.parse.data import parse_json, parse_toml
from auditor.parse.names import join, parent, resolve
from auditor.parse.python import parse_concrete
from auditor.parse.yaml_nodes import parse_yaml
from auditor.system.tree import Kind


def read_list(inventory: Inventory, surface: Surface, path: str, data: bytes) -> Register:
    """Raises LookupError if `at` names nothing in the file."""
    register = Register(text=data)
    for written, line in _listed(surface, data):
        targets = [resolve(start, written) for start in (".", parent(path))]
        skills: list[Owner | None] = [*inventory.by_name.get(written, ())]
        skills = skills or [inventory.at(target) for target in targets if written.strip("./")]
        targets += [join(folder, written) for folder in inventory.parents] if not any(skills) else []
        if not any(skills) and "/" not in written:
            skills = [inventory.at(target) for target in targets[2:]]  # by the name of a symbolic link
        register.folders.update(skill.folder for skill in skills if skill)
        # Without `at` every string is tried, and most were never meant as skills.
        if surface.at and not any(skills) and not any(_passed_over(inventory, target) for target in targets):
            register.listings.append(Listing(path=path, line=line, about="skill", written=written, found="nothing"))
    return register


def _passed_over(inventory: Inventory, target: str) -> bool:
    tree = inventory.tree
    place = tree.locate(target)
    if place.kind is Kind.UNKNOWN or target in inventory.left_out:
        return True
    return place.exists and (tree.exclude.covers(join(target, "SKILL.md")) or tree.is_ignored(target))


def _listed(surface: Surface, data: bytes) -> list[tuple[str, int | None]]:
    if surface.kind == "python":
        from auditor.parse.python_cst import listed_strings

        return list(listed_strings(parse_concrete(data), surface.at))
    text = data.decode()
    if surface.kind == "yaml":
        document = parse_yaml(text, typed=False)
    else:
        document = parse_json(text) if surface.kind == "json" else parse_toml(text)
    values = [document]
    for step in surface.at.split(".") if surface.at else ():
        found = [child for value in values for child in _step(value, step)]
        if values and not found and step != "*":
            raise LookupError(surface.at)
        values = found
    lines = first_lines(data)
    return [(written, lines.get(written)) for value in values for written in _strings(value, deep=not surface.at)]


def _step(value: Any, step: str) -> list[Any]:
    if isinstance(value, dict):
        return list(value.values()) if step == "*" else [value[step]] if step in value else []
    return value if isinstance(value, list) and step == "*" else []


def _strings(root: Any, *, deep: bool) -> Iterator[str]:
    pending = [root]
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            yield value
        elif isinstance(value, list):
            pending += reversed(value)
        elif isinstance(value, dict) and deep:
            pending += [*value, *value.values()]
        elif isinstance(value, dict):
            # A record stands for its name or path; a table of records, for its keys.
            own = [value[key] for key in ("path", "name") if isinstance(value.get(key), str)]
            pending += own[:1] or reversed(value)
