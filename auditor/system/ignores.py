"""What is ignored. Where git is there it decides; elsewhere the ignore files are read."""

from collections.abc import Callable, Container
from typing import NamedTuple

from auditor.parse.names import join, to_disk
from auditor.parse.patterns import Patterns
from auditor.parse.text import normalise
from auditor.system import git


class Ignores(NamedTuple):
    """Those in force in one folder."""

    root: str
    read: Callable[[str], bytes]
    # Git's answer for the checkout around the folder.
    told: frozenset[str] | None = None
    # Without one: the patterns of each folder above, the nearest first.
    patterns: tuple[tuple[str, Patterns], ...] = ()

    @property
    def has_any(self) -> bool:
        return bool(self.told or self.patterns)

    def entering(self, folder: str, names: Container[str]) -> "Ignores":
        """A repository inside another starts afresh."""
        here = self
        if folder == "." or ".git" in names:
            here = Ignores(self.root, self.read, self._ask_git(folder))
        if here.told is None and (".git" in names or ".gitignore" in names):
            for name in (".git/info/exclude", ".gitignore"):
                text = normalise(self.read(join(folder, name)))[0].decode()
                if lines := [line for line in text.split("\n") if line.strip() and not line.startswith("#")]:
                    here = here._replace(patterns=((join(folder, ""), Patterns(lines)), *here.patterns))
        return here

    def _ask_git(self, folder: str) -> frozenset[str] | None:
        located = self.root if folder == "." else f"{self.root}/{to_disk(folder)}"
        if git.is_disowned(located):
            return None
        listed = git.list_files(located, "--others", "--ignored", "--exclude-standard", "--directory")
        return None if listed is None else frozenset(join(folder, path.rstrip("/")) for path in listed)

    def covers(self, path: str, *, is_folder: bool) -> bool:
        if self.told is not None:
            return path in self.told
        verdicts = (patterns.verdict(path[len(prefix) :], folder=is_folder) for prefix, patterns in self.patterns)
        return next((verdict for verdict in verdicts if verdict is not None), False)
