"""What the house rules ask of a skill's layout: tests, a design document, delivery folders."""

import re
from typing import Any

from auditor.collect.inventory.bundle import Bundle
from auditor.collect.inventory.owners import Inventory
from auditor.model.config import Config
from auditor.parse.names import basename, join, within
from auditor.parse.patterns import glob_pattern
from auditor.system.tree import Kind


def design_doc_of(config: Config, name: str) -> str:
    return config.design_doc.replace("{name}", name)


class Layout:
    def __init__(self, inventory: Inventory, config: Config) -> None:
        self._config = config
        self._test_pattern = r"^\./(" + "|".join(map(glob_pattern, config.tests)) + ")$"
        self._is_test = re.compile(self._test_pattern, re.DOTALL).match
        self._passed_over: dict[str, list[str]] = {}
        for path in inventory.tree.passed_over:
            if owner := inventory.owner(path):
                self._passed_over.setdefault(owner.folder, []).append(path)
        self._unlisted = list(inventory.tree.unlisted)

    def fields(self, bundle: Bundle) -> dict[str, Any]:
        """The fields of a `skills` row that come from the listing."""
        config, folder = self._config, bundle.skill.folder
        inner = [bundle.inner(path) for path in bundle.files]
        linked = [path for path, kind in bundle.files.items() if kind is Kind.LINK]
        for path in linked:
            place = bundle.tree.locate(path)
            if place.kind is Kind.FOLDER:
                inner += [join(bundle.inner(path), name) for name in bundle.tree.entries(place.path) or ()]
        filled = {path for path in inner if not basename(path).startswith(".")}
        empty = [name for name in config.delivery_dirs if not any(path.startswith(name + "/") for path in filled)]
        tests = sum(1 for path in inner if self._is_test("./" + path))
        whole = not any(within(path, folder) for path in self._unlisted)
        design_doc = design_doc_of(config, bundle.inventory.name(bundle.skill))
        place = bundle.tree.locate(design_doc)
        return {
            "test_files": tests if tests or whole else None,
            "test_globs": config.tests,
            "test_pattern": self._test_pattern,
            "design_doc": design_doc,
            "design_doc_exists": None if place.kind is Kind.UNKNOWN else place.kind is Kind.FILE,
            "empty_delivery_dirs": empty if whole or not empty else None,
            "plain_listing": not (linked or folder in self._passed_over or bundle.inventory.holds_others(bundle.skill)),
        }
