"""What git's index says of a checkout's files, where the file system cannot be trusted to."""

import os
import unicodedata
from functools import cache, cached_property

from auditor.parse.names import lineage, parent
from auditor.system import git

# What a file system without modes shows for every file.
NO_MODE = 0o777


class Index:
    def __init__(self, root: str, records: list[str]) -> None:
        """`records` are those of `git ls-files --stage -t`."""
        # The mode of every path, such as 100755.
        self.modes = {record[record.index("\t") + 1 :]: record[2:8] for record in records}
        # What a sparse checkout leaves out.
        self.skipped = [record[record.index("\t") + 1 :] for record in records if record[0] == "S"]
        self._setting = cache(lambda key: git.setting(root, key))

    @cached_property
    def _folders(self) -> set[str]:
        return {folder for home in set(map(parent, self.modes)) for folder in lineage(home)}

    @cached_property
    def _by_folded(self) -> dict[str, str]:
        return {_folded(path): path for path in (*self.modes, *self._folders)}

    def has(self, path: str) -> bool:
        """Whether it holds that file, or any file under that folder."""
        return path in self.modes or path in self._folders

    def spelling(self, path: str) -> str:
        """How git spells a path of the disk, where it takes the two for one."""
        if not self.modes or self.has(path):
            return path
        recorded = self._by_folded.get(_folded(path), path)
        is_one = _composed(recorded) == _composed(path) or self._setting("core.ignorecase") == "true"
        return recorded if is_one else path

    def is_link_as_text(self, path: str) -> bool:
        return self.modes.get(path) == "120000" and self._setting("core.symlinks") == "false"

    def is_executable(self, path: str, mode: int) -> bool:
        """`mode` is the file's on disk. A bit that is set in either place counts, unless git disregards the disk's."""
        recorded = self.modes.get(path)
        if recorded == "100644":
            return bool(mode & 0o100) and os.name != "nt" and self._setting("core.filemode") != "false"
        return bool(mode & 0o100) or recorded == "100755" or os.name == "nt"


def _composed(path: str) -> str:
    return unicodedata.normalize("NFC", path)


def _folded(path: str) -> str:
    return _composed(path).casefold()
