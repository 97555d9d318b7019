"""What the house rules ask of a skill's layout: tests, scripts, a design document, delivery folders."""

import re
from functools import cache
from typing import Any

from auditor.collect.inventory.bundle import Bundle
from auditor.model.config import Config
from auditor.parse.knowledge import load_knowledge
from auditor.parse.names import basename, extension, join, within
from auditor.parse.patterns import glob_pattern
from auditor.system.tree import Kind

_SCRIPT_EXTENSIONS = frozenset(load_knowledge("knowledge/powers")["programs"]["scripts"])


def design_doc_of(config: Config, name: str) -> str:
    return config.design_doc.replace("{name}", name)


@cache
def _test_pattern(*globs: str) -> re.Pattern[str]:
    return re.compile(r"^\./(" + "|".join(map(glob_pattern, globs)) + ")$", re.DOTALL)


def _is_named_like_a_script(inner: str) -> bool:
    if ending := extension(inner):
        return ending in _SCRIPT_EXTENSIONS
    return inner.startswith(("scripts/", "bin/"))


def layout_fields(bundle: Bundle) -> dict[str, Any]:
    """The fields of a `skills` row that come from the listing."""
    inventory, tree, skill = bundle.inventory, bundle.tree, bundle.owner
    config = inventory.config
    linked = [path for path, kind in bundle.files.items() if kind is Kind.LINK]
    through = [join(bundle.inner(link), name) for link in linked for name in tree.entries_of(link)]
    inner = [*map(bundle.inner, bundle.files), *through]
    filled = [path for path in inner if not basename(path).startswith(".")]
    empty = [name for name in config.delivery_dirs if not any(path.startswith(name + "/") for path in filled)]
    pattern = _test_pattern(*config.tests)
    tests = sum(1 for path in inner if pattern.match("./" + path))
    scripts = sum(map(_is_named_like_a_script, filled))
    whole = not any(within(path, skill.folder) for path in (*tree.unlisted, *tree.not_checked_out))
    design_doc = design_doc_of(config, inventory.name(skill))
    place = tree.locate(design_doc)
    return {
        "test_files": tests if tests or whole else None,
        "script_files": scripts if scripts or whole else None,
        "test_globs": config.tests,
        "test_pattern": pattern.pattern,
        "design_doc": design_doc,
        "design_doc_exists": None if place.kind is Kind.UNKNOWN else place.kind is Kind.FILE,
        "empty_delivery_dirs": empty if whole or not empty else None,
        "plain_listing": not (linked or skill.folder in inventory.partly_passed_over or inventory.holds_others(skill)),
    }
