"""Whether anything in a skill refers to one of its files. In doubt it does: what is left may get deleted."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from auditor.collect.inventory.bundle import Bundle
from auditor.collect.sizes.plugin_mentions import plugin_mentions
from auditor.parse.file_kinds import kind_by_name
from auditor.parse.names import ancestors, basename, extension, parent, within
from auditor.system.tree import Kind

_AROUND = 120
_IN_A_NAME = re.compile(rb"[\w-]")
_GOES_ON = re.compile(rb"[\w-]|\.\w")
_FOLDERS_BEFORE = re.compile(rb"(?:[\w.@+-]+[/\\])*\Z")
_QUOTES = (b"`", b'"', b"'")
# After a folder's name: a slash and then no name, or one with a wildcard or placeholder; or the word for a folder.
_AS_A_FOLDER = re.compile(rb"[/\\](?![\w-]|\.\w)|/[\w.-]*(?:\*(?!\*\W)|[{<$%]|\[\w)|\W{0,3} (?:sub)?(?:folder|dir)")
_COMMAND_BEFORE = re.compile(rb"\b(?:cd|ls|find|pytest|cp -r|-s|-m) +\Z")
_WILDCARD = rb"(?:\*|\$?\{[^{}\s]*\}|<[\w-]+>|\[[\w-]+\]|\$\w+|%s)"
_PATTERN_END = re.compile(rb"[*}>\]][\w-]*\.[a-z]\w{0,7}\b")
_PATTERN = re.compile(rb"(?:[\w.-]|%s)+\Z" % _WILDCARD)
# Loaded with the folder that they are in.
_PACKAGE_FILES = ("__init__", "__main__", "index", "mod", "conftest")


class _Hit(NamedTuple):
    file: str
    before: bytes
    after: bytes

    @property
    def is_quoted(self) -> bool:
        return (self.before.endswith(_QUOTES) and self.after.startswith(_QUOTES)) or self.before.endswith(
            (b"](", b"[[")
        )

    @property
    def ends_a_path(self) -> bool:
        return self.before.endswith(b"/") and not self.after.startswith(b"/")


class Mentions:
    """Searches the text of a skill, and of the skills nested with it, whatever its letter case."""

    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._texts: dict[str, bytes] = {}
        self._linked: list[str] = []
        self._naming: dict[str, list[str]] = {}
        for path in dict.fromkeys([bundle.owner.entry, *bundle.unit_files]):
            kind, real = bundle.tree.locate(path)
            self._linked += [real] if real != path else []
            if kind is Kind.FILE and kind_by_name(path) != "binary":
                self._texts[path] = bundle.text_or_nothing(path).replace(b"%20", b" ").lower()

    def refer_to(self, path: str) -> bool:
        if self._directly(path) or (basename(path).partition(".")[0] in _PACKAGE_FILES and self._is_package_used(path)):
            return True
        plugin = self._bundle.owner.plugin
        return bool(plugin) and plugin_mentions(self._bundle.inventory, plugin).refer_to(path)

    def _directly(self, path: str) -> bool:
        folder = self._bundle.owner.folder
        above = [each for each in ancestors(path) if each != folder and within(each, folder)]
        return (
            any(file != path for each in reversed(above) for file in self._files_naming(each))
            or self._is_named(path)
            or self._is_stem_named(path)
            or any(within(path, target) and not within(folder, target) for target in self._linked)
            or any(file != path and pattern.fullmatch(_lower(basename(path))) for file, pattern in self._patterns)
        )

    def _hits(self, word: str, apart_from: str = "") -> Iterator[_Hit]:
        """Where a word stands, other than as the end of a longer one."""
        wanted = _lower(word)
        for file, text in self._texts.items():
            at = -1 if file == apart_from else text.find(wanted)
            while at >= 0:
                if not at or not _IN_A_NAME.match(text, at - 1) or text[at - 2 : at] in (b" _", b"\n_", b"\\n"):
                    end = at + len(wanted)
                    yield _Hit(file, text[max(at - _AROUND, 0) : at], text[end : end + _AROUND])
                at = text.find(wanted, at + 1)

    def _is_named(self, path: str) -> bool:
        """Of several files of one name, those are meant whose folders agree best with the ones written."""
        namesakes = self._bundle.by_name.get(basename(path).lower(), [path])
        for hit in self._hits(basename(path), path):
            if not hit.after[:1].isalnum():
                if len(namesakes) == 1:
                    return True
                folders = _FOLDERS_BEFORE.search(hit.before)
                written = re.split(rb"[/\\]", folders[0])[-2::-1] if folders else []
                if _agreement(written, path) == max(_agreement(written, each) for each in namesakes):
                    return True
        return False

    def _files_naming(self, folder: str) -> list[str]:
        """Two are enough to tell that a file is not the only one. `references/a.md` does not name `references`."""
        if folder not in self._naming:
            files = self._naming[folder] = []
            for hit in self._hits(basename(folder)):
                is_whole = not _GOES_ON.match(hit.after) and not hit.after.startswith(b"/")
                is_marked = is_whole and (hit.is_quoted or hit.ends_a_path or _COMMAND_BEFORE.search(hit.before))
                if hit.file not in files and (is_marked or _AS_A_FOLDER.match(hit.after)):
                    files.append(hit.file)
                    if len(files) == 2:
                        break
        return self._naming[folder]

    def _is_stem_named(self, path: str) -> bool:
        """A name without its extension counts in code, in quotes, in a path, or if it is no ordinary word."""
        stem = basename(path).rpartition(".")[0] if extension(path) else ""
        is_code = kind_by_name(basename(path)) == "source"
        is_distinct = bool(re.search(r"[^\W_][-_.][^\W_]", stem)) and stem != basename(self._bundle.owner.folder)
        for hit in self._hits(stem, path) if stem else ():
            if is_code and not _IN_A_NAME.match(hit.after) and _is_in_code(hit):
                return True
            if not _GOES_ON.match(hit.after) and (is_distinct or hit.is_quoted or hit.ends_a_path):
                return True
        return False

    def _is_package_used(self, path: str) -> bool:
        folder = parent(path)
        if any(not _IN_A_NAME.match(hit.after) and _is_in_code(hit) for hit in self._hits(basename(folder), path)):
            return True
        beside = (each for each in self._texts if each != path and within(each, folder))
        return any(extension(each) == extension(path) and self._directly(each) for each in beside)

    @cached_property
    def _patterns(self) -> list[tuple[str, re.Pattern[bytes]]]:
        """Names such as `rule-*.md` or `{language}-guide.md`. A bare `*.md` is about the user's own files."""
        found = set()
        for file, text in self._texts.items():
            for end in _PATTERN_END.finditer(text):
                word = text[max(end.start() - _AROUND, 0) : end.end()].rsplit(None, 1)[-1]
                if name := _PATTERN.search(word):
                    parts = re.split(_WILDCARD + b"+", name[0].strip(b"*") if name[0][:2] == b"**" else name[0])
                    if 1 < len(parts) < 5 and re.search(rb"[a-z]{2}", b"".join(parts).rpartition(b".")[0]):
                        found.add((file, b".*".join(map(re.escape, parts))))
        return [(file, re.compile(pattern)) for file, pattern in sorted(found)]


def _lower(text: str) -> bytes:
    return text.encode().lower()


def _agreement(written: list[bytes], path: str) -> int:
    """How many of the folders written before a name, from the last, are the file's own."""
    own = [_lower(name) for name in parent(path).split("/")[::-1]]
    pairs = list(zip(written, own, strict=False))
    return next((index for index, (one, other) in enumerate(pairs) if one != other), len(pairs))


def _is_in_code(hit: _Hit) -> bool:
    """In a source file, or on a line of a document that imports or runs a module."""
    line = hit.before.rpartition(b"\n")[2]
    return kind_by_name(basename(hit.file)) == "source" or bool(re.search(rb"\b(?:import|from|require)\b| -m ", line))
