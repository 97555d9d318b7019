"""Takes the secrets out of typed records, whatever their fields are, so that a new field cannot leak one."""

from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

from auditor.parse.secrets import MASK, blank_out, redact, secrets_in, secrets_of

T = TypeVar("T")

# An anchor is proved by these.
_PLACES = ("path", "folder")
# The judge measures these and parses them as each host would, and users' rules search them.
_EXAMINED = ("head", "description", "description_comment", "text", "value")
_SHORTEST = 8
_FLAT = (int, bool, float)


def redacted(value: T) -> T:
    """A copy of a record, a list or a table without its secrets. The keys of a table stay."""
    result: Any = _redacted(value, ())
    return result  # type: ignore[no-any-return]


def _redacted(value: Any, known: tuple[str, ...]) -> Any:
    if isinstance(value, str):
        return MASK if value in known else redact(value, known)
    if isinstance(value, list):
        return [_redacted(item, known) for item in value]
    if isinstance(value, dict):
        return {key: _redacted(item, known) for key, item in value.items()}
    return _redacted_record(value) if isinstance(value, Struct) else value


def _redacted_record(record: Struct) -> Struct:
    """One field may show a secret for what it is, and another repeat it bare, as a link's target does."""
    fields = asdict(record)
    for name in _PLACES:
        fields.pop(name, None)
    found, is_nested = _under_its_key(fields), False
    for value in filter(None, fields.values()):
        if type(value) is str:
            found += secrets_in(value) if len(value) >= _SHORTEST else ()
        elif type(value) is list and type(value[0]) is str:
            found += secrets_in(" ".join(value))  # they may be the words of a command
        elif type(value) not in _FLAT:
            is_nested = True
    if not found and not is_nested:
        return record
    # A plain word may be a secret in one field, and a skill's name in the next.
    known = tuple(each for each in found if each in fields.values() or not (each.isalpha() and each.islower()))
    for name, value in fields.items():
        is_examined = name in _EXAMINED and isinstance(value, str)
        fields[name] = _blanked(value, known) if is_examined else _redacted(value, known)
    return replace(record, **fields)


def _blanked(text: str, known: tuple[str, ...]) -> str:
    """A value that only its key gives away would not be recognised again."""
    return MASK if text in known and not secrets_in(text) else blank_out(text, known)


def _under_its_key(fields: dict[str, Any]) -> list[str]:
    key, value = fields.get("key"), fields.get("value")
    return secrets_of({key: value}) if isinstance(key, str) and isinstance(value, str) else []
