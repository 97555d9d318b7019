"""The `data_files` rows."""

import json
import re
from contextlib import suppress
from functools import cached_property
from typing import Literal

from auditor.collect.inventory.bundle import Bundle
from auditor.collect.rows import Rows
from auditor.model import limits
from auditor.model.errors import MalformedError, UnreadableError
from auditor.model.tables.loading import DataFile
from auditor.parse.data import parse_json, parse_toml
from auditor.parse.file_kinds import kind_by_name
from auditor.parse.knowledge import load_knowledge
from auditor.parse.names import basename, extension, parent
from auditor.parse.text import count_lines, shorten
from auditor.parse.yaml_nodes import check_stream

_FORMATS: dict[str, Literal["JSON", "YAML", "TOML"]] = {"json": "JSON", "yaml": "YAML", "yml": "YAML", "toml": "TOML"}
_ENDINGS = tuple(f".{suffix}" for suffix in _FORMATS)
_KNOWN = load_knowledge("knowledge/installed")["data"]
_TAG = rb"\{\{|\{%|<%"
_BLANK = rb"(?:[:=,[{]|^)\s*+(?:\$\{?\w|<[A-Za-z]|\{\w+\}|\[[A-Z][\w ]+\]|\[\w+\]\w|__[A-Z]|%\w|@\w+@|\.\.\.)"
_STRING_OR_COMMENT = r'("(?:[^"\\\n]|\\.)*+")|//.*|/\*(?s:.*?)(?:\*/|\Z)'
_STRING_OR_LAST_COMMA = r'("(?:[^"\\\n]|\\.)*+")|,(?=\s*+[]}])'


def read_data_files(bundle: Bundle, rows: Rows) -> None:
    namers = _Namers(bundle)
    for path in [path for path in bundle.roles if path.endswith(_ENDINGS)]:
        with rows.reading(path, DataFile):
            is_hosts = bundle.inner(path) in _KNOWN["read_by_hosts"]
            named_in = "" if is_hosts else namers.of(path)
            if (is_hosts or named_in) and not _is_too_large(bundle, path) and not bundle.is_lfs_pointer(path):
                rows.add(_row(bundle, path, named_in))


def _is_too_large(bundle: Bundle, path: str) -> bool:
    """A data set is no reason to leave the audit incomplete."""
    return bundle.tree.size(path) > (limits.FILE_BYTES if path.endswith(".json") else limits.YAML_BYTES)


def _row(bundle: Bundle, path: str, named_in: str) -> DataFile:
    data = bundle.content(path).text
    row = DataFile(
        path=path, folder=bundle.owner.folder, format=_FORMATS[extension(path)], parses=True, loaded_by="host"
    )
    row.role, row.named_in = bundle.roles[path], named_in
    if named_in:
        row.loaded_by = "page" if named_in in bundle.documents else "script"
    try:
        {"JSON": parse_json, "YAML": check_stream, "TOML": parse_toml}[row.format](data.decode())
    except MalformedError as error:
        if row.format != "JSON" or not _is_read_all_the_same(row, data.decode()):
            row.parses, row.error = False, shorten(error.reason.removeprefix(f"malformed {row.format}: "), 200)
            row.line = min(error.line or 0, count_lines(data)) or None
            row.has_blanks = _has_blanks(data, row.line or 1)
    return row


def _has_blanks(data: bytes, line: int) -> bool:
    """A template's tags may trip the parser further down; other blanks do so where they stand."""
    lines = data.split(b"\n", line)[:line]
    return any(re.search(_TAG, each) for each in lines) or bool(re.search(_BLANK, lines[-1]))


def _is_read_all_the_same(row: DataFile, text: str) -> bool:
    """Python takes NaN, an agent and some tools take comments, and a file of records has one on each line."""
    is_relaxed = re.search(_KNOWN["relaxed_json"], row.path)
    if is_relaxed or row.loaded_by == "page":
        text = re.sub(_STRING_OR_COMMENT, r"\1", text)
    if is_relaxed:
        text = re.sub(_STRING_OR_LAST_COMMA, r"\1", text)
    for records in ([text], [line for line in text.split("\n") if line.strip()]):
        with suppress(ValueError, RecursionError):
            return bool([json.loads(record) for record in records])
    return False


class _Namers:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle

    @cached_property
    def _texts(self) -> dict[str, bytes]:
        """The working scripts, then the working pages."""
        bundle, texts = self._bundle, {}
        scripts = [path for path in bundle.roles if kind_by_name(bundle.inner(path)) == "source"]
        for path in [*scripts, *bundle.documents]:
            with suppress(UnreadableError):
                if bundle.roles[path] == "working":
                    texts[path] = bundle.content(path).text
        return texts

    def of(self, path: str) -> str:
        """The first file that names `path`, or a script that names its folder and takes all such files."""
        name, folder = basename(path).encode(), basename(parent(self._bundle.inner(path))).encode()
        every = f"*.{extension(path)}".encode()
        for namer, text in self._texts.items():
            start = text.find(name)
            while start > 0 and (text[start - 1 : start].isalnum() or text[start - 1] in b"_-."):
                start = text.find(name, start + 1)
            if start >= 0 or (folder != b"." and not namer.endswith(".md") and every in text and folder in text):
                return namer
        return ""
