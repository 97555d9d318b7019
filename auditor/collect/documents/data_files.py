"""The `data_files` rows."""

import json
import re
from contextlib import suppress
from typing import Literal

from auditor.collect.inventory.bundle import Bundle
from auditor.collect.page import Page
from auditor.collect.rows import Rows
from auditor.model import limits
from auditor.model.errors import MalformedError
from auditor.model.tables.loading import DataFile
from auditor.parse.data import as_strict_json, parse_json, parse_toml
from auditor.parse.knowledge import load_knowledge
from auditor.parse.names import basename, extension, parent
from auditor.parse.text import count_lines, shorten
from auditor.parse.yaml_nodes import check_stream

_FORMATS: dict[str, Literal["JSON", "YAML", "TOML"]] = {"json": "JSON", "yaml": "YAML", "yml": "YAML", "toml": "TOML"}
_ENDINGS = tuple(f".{suffix}" for suffix in _FORMATS)
_KNOWN = load_knowledge("knowledge/installed")["data"]
_TAG = rb"\{\{|\{%|<%"
_BLANK = rb"(?:[:=,[{]|^)\s*+(?:\$\{?\w|<[A-Za-z]|\{\w+\}|\[[A-Z][\w ]+\]|\[\w+\]\w|__[A-Z]|%\w|@\w+@|\.\.\.)"


def read_data_files(bundle: Bundle, rows: Rows) -> None:
    for path in bundle.ending(*_ENDINGS):
        with rows.reading(path, DataFile):
            is_hosts = bundle.inner(path) in _KNOWN["read_by_hosts"]
            named_in = "" if is_hosts else _namer(bundle, path)
            if (is_hosts or named_in) and not _is_too_large(bundle, path) and not bundle.is_lfs_pointer(path):
                rows.add(_row(Page(bundle, path), named_in))


def _is_too_large(bundle: Bundle, path: str) -> bool:
    """A data set is no reason to leave the audit incomplete."""
    return bundle.tree.size(path) > (limits.FILE_BYTES if path.endswith(".json") else limits.YAML_BYTES)


def _row(page: Page, named_in: str) -> DataFile:
    data = page.text
    row = DataFile(**page.on(None), format=_FORMATS[extension(page.path)], parses=True, loaded_by="host")
    if named_in:
        row.named_in, row.loaded_by = named_in, "page" if named_in in page.bundle.documents else "script"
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
        text = as_strict_json(text, last_commas=bool(is_relaxed))
    for records in ([text], [line for line in text.split("\n") if line.strip()]):
        with suppress(ValueError, RecursionError):
            return bool([json.loads(record) for record in records])
    return False


def _namer(bundle: Bundle, path: str) -> str:
    """The first working script or page that names it, or a script that names its folder and takes all such files."""
    name, folder = basename(path).encode(), basename(parent(bundle.inner(path))).encode()
    every = f"*.{extension(path)}".encode()
    for namer in (each for each in [*bundle.of_kinds("source"), *bundle.documents] if bundle.roles[each] == "working"):
        text = bundle.text_or_nothing(namer)
        start = text.find(name)
        while start > 0 and (text[start - 1 : start].isalnum() or text[start - 1] in b"_-."):
            start = text.find(name, start + 1)
        if start >= 0 or (folder != b"." and not namer.endswith(".md") and every in text and folder in text):
            return namer
    return ""
