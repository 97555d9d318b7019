"""Takes the secrets out of typed records, whatever their fields are, so that a new field cannot leak one."""

from functools import lru_cache
from itertools import chain
from types import NoneType
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import astuple, replace

from auditor.parse.secrets import MASK, blank_out, redact, secrets_in, secrets_of

T = TypeVar("T")

# An anchor is proved by these.
_PLACES = ("path", "folder")
# The judge measures these and parses them as each host would, and users' rules search them.
_EXAMINED = ("head", "description", "description_comment", "text", "value")
_SHORTEST = 8
_FLAT = frozenset([str, int, bool, float, NoneType])
_secrets_in = lru_cache(maxsize=1 << 16)(secrets_in)


def redacted(value: T) -> T:
    """A copy of a record, a list or a table without its secrets. The keys of a table stay."""
    result: Any = _redacted(value, ())
    return result  # type: ignore[no-any-return]


def _redacted(value: Any, known: tuple[str, ...]) -> Any:
    if isinstance(value, str):
        return MASK if value in known else redact(value, known) if known or _secrets_in(value) else value
    if isinstance(value, list):
        return [_redacted(item, known) for item in value]
    if isinstance(value, dict):
        return {key: _redacted(item, known) for key, item in value.items()}
    return _redacted_record(value) if isinstance(value, Struct) else value


def _redacted_record(record: Struct) -> Struct:
    """One field may show a secret for what it is, and another repeat it bare, as a link's target does."""
    values = astuple(record)
    texts = [value for value in values if type(value) is str and len(value) >= _SHORTEST]
    nested = [value for value in values if type(value) not in _FLAT and value]
    # A list of texts may be the words of a command.
    commands = [" ".join(value) for value in nested if type(value) is list and type(value[0]) is str]
    known = (*chain.from_iterable(map(_secrets_in, texts + commands)), *_under_its_key(record))
    if not known and len(commands) == len(nested):
        return record
    # A plain word may be a secret in one field, and a skill's name in the next.
    known = tuple(each for each in known if each in values or not (each.isalpha() and each.islower()))
    fields = {
        name: _blanked(value, known) if name in _EXAMINED and isinstance(value, str) else _redacted(value, known)
        for name, value in zip(record.__struct_fields__, values, strict=True)
        if name not in _PLACES
    }
    return replace(record, **fields)


def _blanked(text: str, known: tuple[str, ...]) -> str:
    """A value that only its key gives away would not be recognised again."""
    return MASK if text in known and not _secrets_in(text) else blank_out(text, known)


def _under_its_key(record: Struct) -> list[str]:
    key, value = getattr(record, "key", None), getattr(record, "value", None)
    return secrets_of({key: value}) if isinstance(key, str) and isinstance(value, str) else []
