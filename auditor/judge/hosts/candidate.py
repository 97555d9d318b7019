"""A skill as it lies before a host, and what a host can make of it."""

import re
from functools import cache
from typing import Literal, NamedTuple

from auditor.judge.hosts.profile import Kind
from auditor.model.tables.hosts import Cause

# From the least harm to the most. `changed` leaves some of the description, and `altered` none.
State = Literal["changed", "altered", "hidden", "dropped"]


class Field(NamedTuple):
    kind: Kind
    text: str = ""
    items: frozenset[str] = frozenset()

    @staticmethod
    def of_text(text: str) -> "Field":
        return Field("text" if text.strip() else "blank" if text else "empty", text.strip())


# By key; one level down, `metadata.internal`.
Fields = dict[str, Field]
ABSENT = Field("absent")


class Candidate(NamedTuple):
    # What the author meant; empty if that cannot be told.
    meant: tuple[tuple[str, Field], ...]
    # The text up to the closing fence, if hosts may read it differently. Otherwise each reads what was meant.
    head: str
    folder_name: str
    comment: str
    entry_name: str
    encoding: str
    byte_order_mark: bool
    crlf: bool
    size: int
    linked: bool
    settings: tuple[str, ...]


class Effect(NamedTuple):
    """One thing that keeps a host from showing the skill as it was written."""

    cause: Cause
    state: State
    reason: str
    key: str = ""
    line: int | None = None
    wanted: str = ""


@cache
def pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.MULTILINE)
