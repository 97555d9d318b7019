"""A power as it is printed, stored and compared."""

from hashlib import sha256
from typing import Literal

from msgspec import Struct

POWERS_VERSION = 1
# How a note on the table starts.
NOT_READ = "Not read for powers: "
# The value of a tool, for an agent that names none.
EVERY_TOOL = "*"
_DIGEST = "sha256:"

# What runs unasked comes first. A limit is the reverse of a power.
PowerKind = Literal[
    "hook", "server", "load_command", "permission", "tool", "binary", "script", "address", "variable", "limit"
]
UNASKED: tuple[PowerKind, ...] = ("hook", "server", "load_command")
Holder = Literal["skill", "plugin", "project", "user"]


class StoredPower(Struct, kw_only=True, omit_defaults=True):
    """The fields are those of the `powers` table. In a baseline, `value` is a digest."""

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
    declaration: str = ""
    content: str = ""
    reached: bool = True

    @property
    def is_hashed(self) -> bool:
        return self.value.startswith(_DIGEST) and len(self.value) == len(_DIGEST) + 16

    @property
    def hashed_value(self) -> str:
        return self.value if self.is_hashed else hashed(self.kind, self.value)


def hashed(kind: str, value: str) -> str:
    """A program goes by its name, so that it stays the same power when it moves."""
    name = value.rpartition("/")[2] if kind in ("script", "binary") else value
    return _DIGEST + sha256(name.encode(errors="replace")).hexdigest()[:16]
