"""Reads the version of a stored file before anything else in it."""

from collections.abc import Callable
from typing import Any, TypeVar

import msgspec

from auditor.model.errors import InputError

T = TypeVar("T")
Document = dict[str, Any]

# Before `written_by`, a file named its release by an `edition`. The first release wrote neither.
_RELEASES = {1: "0.1.0", 2: "0.2.0", 3: "0.3.0"}


class _Versioned(msgspec.Struct):
    schema_version: int


def check_version(document: Any, supported: int, name: str) -> None:
    """Refuses a newer format before its fields can give a misleading error."""
    version = document.get("schema_version") if isinstance(document, dict) else None
    if isinstance(version, int) and version > supported:
        raise InputError(f"{name}: schema_version {version} is newer than this auditor's {supported}; upgrade auditor")
    if isinstance(version, int) and version < 1:
        raise InputError(f"{name}: schema_version {version} does not exist; this auditor reads {supported}")


def decode_versioned(data: bytes, decode: Callable[[bytes, int], T], supported: int, name: str, remedy: str) -> T:
    """`decode` is given the JSON and its version."""
    try:
        version = msgspec.json.decode(data, type=_Versioned).schema_version
        check_version({"schema_version": version}, supported, name)
        return decode(data, version)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"{name}: {error}; {remedy}") from error


def release_of(edition: Any) -> str:
    return _RELEASES.get(edition, _RELEASES[1]) if isinstance(edition, int) else _RELEASES[1]


def objects_in(value: Any) -> list[Document]:
    """The objects of a stored list. Anything else is left for the decoder to report."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
