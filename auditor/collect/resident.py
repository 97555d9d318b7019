"""The listing that an editor's collector keeps from one keystroke to the next."""

from collections.abc import Callable

from auditor.collect.inventory.inventory import Inventory
from auditor.model.request import Request
from auditor.parse.names import ancestors, join, parent


class Resident:
    def __init__(self) -> None:
        self._kept: tuple[object, Inventory] | None = None

    def inventory(self, request: Request, anew: Callable[[], Inventory]) -> Inventory:
        # Manifests decide what the owners are, and a file that was never saved is one more in its folder.
        manifests = {path: text for path, text in request.unsaved.items() if path.endswith(".json")}
        key = request.root, request.listing, request.isolated, manifests
        if self._kept and self._kept[0] == key:
            inventory = self._kept[1]
            is_listed = all(inventory.tree.locate(path).exists for path in request.unsaved)
            if is_listed and not any(map(inventory.tree.has_changed, _folders_near(inventory, request.paths or []))):
                inventory.tree.forget_contents(request.unsaved)
                return inventory
        self._kept = key, anew()
        return self._kept[1]


def _folders_near(inventory: Inventory, paths: list[str]) -> set[str]:
    """Those of the page's own skill, and those above. For the rest, the editor says when to look again."""
    folders = {folder for path in paths for folder in ancestors(path)}
    units = [skill.unit for path in paths if (skill := inventory.skill_of(path))]
    tops = tuple(join(top, "") for top in units or [folder for folder in map(parent, paths) if folder != "."])
    return folders.union(folder for folder in inventory.tree.folders if folder.startswith(tops))
