"""The state of a reader's shell, as they type the commands of one page."""

import posixpath
from collections.abc import Collection

from auditor.collect.routes.checkout import Checkout, Meant, Source, as_typed
from auditor.parse.addresses import parse_address
from auditor.parse.names import basename


class Session:
    def __init__(self, checkout: Checkout, folder: str) -> None:
        """`folder` is the plugin that the page is about, or the root."""
        self.checkout = checkout
        self._folder = folder
        self._block = -1
        # Where `cd` has led in this block, as it was typed.
        self._working = "."
        self.clones: dict[str, Source] = {}
        self.made: set[str] = set()
        self.removed: set[str] = set()

    def enter_block(self, block: int) -> None:
        if block != self._block:
            self._block, self._working = block, "."

    def change_folder(self, word: str) -> None:
        self._working = self.absolute(word)

    def absolute(self, word: str) -> str:
        path = as_typed(word)
        return posixpath.normpath(path if path.startswith(("~", "$", "<")) else posixpath.join(self._working, path))

    def note_clone(self, address: str, folder: str) -> str:
        """Gives the folder that the clone is in."""
        place = self.absolute(folder or basename(address.rstrip("/")).removesuffix(".git"))
        parsed = parse_address(address)
        self.clones[place] = self.checkout.source_of(parsed.repository) if parsed else "unknown"
        return place

    def local(self, word: str, wanted: Collection[str] = ()) -> Meant:
        starts = list(dict.fromkeys([self._folder, "."]))
        meant = self.checkout.local(self.absolute(word), starts, self.clones, wanted)
        if meant.source == "unknown" and self._working != ".":
            # The page may have gone on to another folder without a word.
            return self.checkout.local(as_typed(word), starts, self.clones, wanted)._replace(certain=False)
        return meant
