"""A git revision as a source of files, straight from its objects: no checkout, hook, filter or copy on disk."""

import os
import re
from contextlib import ExitStack
from typing import IO, Self

from auditor.model import limits
from auditor.model.errors import InputError, UnreadableError
from auditor.parse.names import basename, from_bytes, parent
from auditor.system import git
from auditor.system.source import Kind

_RECORD = re.compile(r"(\d+) \w+ (\w+)\t([^\0]*)\0")
# Only a forged tree has such a name.
_FORGED = re.compile(r"(?i)(?:^|[/\\])(?:|\.|\.\.|\.git)(?:[/\\]|$)")
_KINDS = {"040000": Kind.FOLDER, "160000": Kind.FOLDER, "120000": Kind.LINK}
_CHUNK = 1 << 20


class Revision:
    """A submodule is an empty folder. Use it in a `with` block, which ends the git process that reads the files."""

    def __init__(self, root: str, commit: str) -> None:
        self._root, self.commit = root, commit
        listing = git.ask(root, "ls-tree", "-r", "-t", "-z", commit)
        if listing is None:
            raise InputError(f"git cannot list {commit[:12]}{git.shallow_hint(root)}")
        # The mode and the object of each file, link and folder.
        self.objects: dict[str, tuple[str, str]] = {}
        self._folders: dict[str, dict[str, Kind]] = {".": {}}
        for mode, name, path in _RECORD.findall(from_bytes(listing)):
            if parent(path) in self._folders and path not in self.objects and not _FORGED.search(path):
                self.objects[path] = mode, name
                kind = self._folders[parent(path)][basename(path)] = _KINDS.get(mode, Kind.FILE)
                if kind is Kind.FOLDER:
                    self._folders[path] = {}
        self._sizes: dict[str, int] = {}
        # By process id, since a forked worker cannot share its parent's pipes.
        self._pipes: dict[int, tuple[IO[bytes], IO[bytes]]] = {}
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def entries(self, folder: str) -> dict[str, Kind]:
        return dict(self._folders.get(folder, {}))

    def read(self, path: str) -> tuple[bytes, int]:
        size, content = self._blob(path)
        if size > limits.FILE_BYTES:
            raise UnreadableError(f"larger than the limit of {limits.FILE_BYTES} bytes")
        return content, int(self.objects[path][0], 8)

    def link_text(self, path: str) -> str:
        return from_bytes(self.read(path)[0])

    def size(self, path: str) -> int:
        return self._sizes[path] if path in self._sizes else self._blob(path)[0]

    def _blob(self, path: str) -> tuple[int, bytes]:
        """A file's size, and its content as far as the limit."""
        if path not in self.objects or path in self._folders:
            raise UnreadableError("not a file of the repository")
        questions, answers = self._reader()
        questions.write(self.objects[path][1].encode() + b"\n")
        questions.flush()
        header = answers.readline().split()
        if not header:
            raise InputError(f"git cannot read {path} of {self.commit[:12]}; is the clone partial?")
        if not header[-1].isdigit():
            raise UnreadableError("its content is not in this clone")
        size = self._sizes[path] = int(header[-1])
        content = answers.read(min(size, limits.FILE_BYTES))
        rest = size - len(content) + len(b"\n")
        while rest > 0:
            rest -= len(answers.read(min(rest, _CHUNK))) or rest
        return size, content

    def _reader(self) -> tuple[IO[bytes], IO[bytes]]:
        if os.getpid() not in self._pipes:
            process = self._cleanup.enter_context(git.start(self._root, "cat-file", "--batch"))
            assert process.stdin and process.stdout
            self._pipes[os.getpid()] = process.stdin, process.stdout
        return self._pipes[os.getpid()]
