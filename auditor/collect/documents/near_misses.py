"""The file that a missing path was probably meant for."""

from functools import cached_property

from auditor.collect.inventory.bundle import Bundle
from auditor.model.tables.documents import Near
from auditor.parse.names import basename, climbs, extension, join, parent, resolve, within
from auditor.system.tree import Kind

_MOST_SIBLINGS = 200
_IN_EVERY_SKILL = ("skill.md", "readme.md", "__init__.py")


class NearMisses:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._tree = bundle.tree
        self._owner = bundle.owner

    def of_its_own(self, targets: list[str]) -> tuple[Near, str]:
        """How one of the owner's files differs from these readings of a path, and that file."""
        inside = [target for target in targets if not climbs(target)]
        if file := next(filter(None, map(self._in_any_case, inside)), ""):
            return "case", file
        if file := next(filter(None, map(self._with_any_extension, inside)), ""):
            return "extension", file
        name = basename(targets[0].replace("\\", "/")).lower()
        namesakes = self._bundle.by_name.get(name, [])
        # Every skill has a SKILL.md, so another one proves nothing.
        if len(namesakes) != 1 or name in _IN_EVERY_SKILL:
            return "none", ""
        # Nor does a namesake, when the path was aimed at some other folder's file.
        aimed_here = any(within(target, self._owner.unit) for target in targets)
        if aimed_here or basename(parent(targets[0])) == basename(parent(namesakes[0])):
            return "folder", namesakes[0]
        return "none", ""

    def at_another_level(self, path: str, start: str) -> str:
        """What `path` gives from `start` with a `../` more or less."""
        tail = path.removeprefix("./")
        ways = [f"../{tail}", tail.removeprefix("../"), f"../../{tail}"] if "/" in tail else []
        return next((file for way in ways if self._tree.locate(file := resolve(start, way)).exists), "")

    def in_a_sibling(self, path: str) -> str:
        """The file in the one skill beside this that has it."""
        tail = path.removeprefix("./")
        holder = parent(self._owner.unit)
        siblings = self._tree.entries(holder) or {}
        if "/" not in tail or tail.startswith("../") or len(siblings) > _MOST_SIBLINGS:
            return ""
        found = [file for name in siblings if self._tree.locate(file := join(holder, f"{name}/{tail}")).exists]
        return found[0] if len(found) == 1 else ""

    def in_the_plugin(self, target: str) -> str:
        """The one file of that name in the owner's plugin."""
        is_telling = self._owner.plugin and extension(target) and basename(target).lower() not in _IN_EVERY_SKILL
        return self._tree.namesake(target, self._owner.plugin, ".") if is_telling else ""

    def _in_any_case(self, target: str) -> str:
        folder = self._owner.folder
        here, names = (folder, self._bundle.inner(target)) if within(target, folder) else (".", target)
        for name in names.split("/"):
            place = self._tree.locate(here)
            spelling = self._tree.spellings(place.path).get(name.lower()) if place.kind is Kind.FOLDER else None
            if spelling is None:
                return ""
            here = join(here, spelling)
        return here if self._tree.locate(here).exists else ""

    def _with_any_extension(self, target: str) -> str:
        stem = target[: -len(extension(target)) - 1] if extension(target) else target
        return self._by_stem.get(target) or self._by_stem.get(stem, "")

    @cached_property
    def _by_stem(self) -> dict[str, str]:
        return {
            path.rpartition(".")[0] if extension(path) else path: path for path in reversed(self._bundle.unit_files)
        }
