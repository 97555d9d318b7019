"""What an entry takes of a host's listing, and which entries the listing has no room for."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from auditor.judge.hosts.profile import Host, Listing
from auditor.model.tables.skills import Skill

# Around a name that stands alone.
_PER_NAME = 3


class Entry(NamedTuple):
    name: str
    chars: int
    # Its place in `Listing.order`. What has none comes last.
    group: str = "project"

    @property
    def bare(self) -> "Entry":
        return self._replace(chars=len(self.name) + _PER_NAME)


def listed_name(host: Host, folder: str, name: str | None, plugin: str = "") -> str:
    own = folder if host.listing.known_by == "folder" else name or folder
    return f"{plugin}:{own}" if plugin and host.listing.prefixes else own


def entry_chars(host: Host, name: str, description_chars: int, folder: str, path: str) -> int:
    listing = host.listing
    shown = min(description_chars, host.description.cut_at or description_chars) if listing.descriptions else 0
    return listing.per_skill + len(name) + shown + len({"folder": folder, "path": path, None: ""}[listing.place])


def escaped_chars(host: Host, skill: Skill) -> int:
    """The length of a skill's description as the host writes it."""
    text = skill.description or ""
    added = sum(text.count(mark) * (len(written) - 1) for mark, written in host.listing.escapes.items())
    return (skill.description_chars or 0) + added


def built_in_entries(host: Host) -> list[Entry]:
    listing = host.listing
    return [Entry(name, chars, "" if name in listing.last else "built-in") for name, chars in listing.built_in.items()]


def rank(listing: Listing, group: str) -> int:
    return next((at for at, each in enumerate(listing.order) if each == group), len(listing.order))


def counted_chars(listing: Listing, entry: Entry) -> int:
    """What an entry takes of the budget."""
    return ceil(entry.chars / listing.rounds_to) * listing.rounds_to


def without_room(listing: Listing, entries: Sequence[Entry], budget: int) -> list[int]:
    """The indexes of the entries that are cut, of some that come in the order in which they get room."""
    keeps_names = listing.cuts == "descriptions"
    room, cut = budget - sum(entry.bare.chars for entry in entries if keeps_names), []
    for index, entry in enumerate(entries):
        needed = counted_chars(listing, entry) - keeps_names * entry.bare.chars
        if needed <= max(room, 0) or (keeps_names and entry.group == "built-in"):
            room -= needed
        elif keeps_names:
            cut.append(index)
        else:
            return list(range(index, len(entries)))
    return cut
