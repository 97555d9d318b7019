"""What a review says beside its findings: the parts that a change touches, and its edits to the rules."""

from typing import Literal

from msgspec import Struct

# A `route` is an install command that a README gives.
PartKind = Literal["plugin", "skill", "command", "agent", "hook", "server", "route"]


class GivenPart(Struct, kw_only=True, omit_defaults=True):
    """Something that an install gives its users."""

    kind: PartKind
    name: str
    path: str
    # The plugin that it comes with, or empty.
    plugin: str = ""
    # For a plugin: whether a marketplace lists it.
    listed: bool = False
    # For a plugin, and for a part in a host's own folder: the hosts that get it.
    hosts: list[str] = []
    # What decides its behaviour, by key, as in the table `traits`.
    values: dict[str, str] = {}
    digests: dict[str, str] = {}


class PartChange(Struct, kw_only=True):
    kind: PartKind
    name: str
    path: str
    what: str
    plugin: str = ""


class RuleEdit(Struct):
    """A change to the configuration, to one of the repository's rules, or to the baseline."""

    path: str
    what: str
