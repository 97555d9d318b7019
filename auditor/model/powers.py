"""A power as it is printed, stored and compared."""

from typing import Literal

from msgspec import Struct

POWERS_VERSION = 1
# How a note on the table starts.
NOT_READ = "Not read for powers: "

# What runs unasked comes first.
PowerKind = Literal["hook", "server", "load_command", "permission", "tool", "binary", "script", "address", "variable"]
Holder = Literal["skill", "plugin", "project"]


class StoredPower(Struct, kw_only=True, omit_defaults=True):
    """The fields are those of the `powers` table."""

    owner: str
    owner_kind: Holder
    kind: PowerKind
    value: str
    path: str
    line: int | None
    hosts: list[str]
    approved: bool = False
    unpinned: bool = False
    digest: str = ""
