"""Reads owners in batches, spread over processes when there is enough work to pay for them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.owners import Owner
from auditor.collect.readers import read_owners, readers_of
from auditor.collect.rows import Rows
from auditor.model.facts import Note, Unread, decode_rows
from auditor.model.request import Request
from auditor.parse import memo
from auditor.system.progress import with_progress
from auditor.system.workers import cores, in_workers

_OWNERS_PER_WORKER = 60
_MOST_WORKERS = 8
_BATCH = 16


class _Read(msgspec.Struct):
    """What a worker has read."""

    tables: dict[str, msgspec.Raw]
    unread: list[Unread]
    unchecked: dict[str, str]
    notes: list[Note]

    def add_to(self, rows: Rows) -> None:
        for name, table in self.tables.items():
            rows.tables[name] += decode_rows(name, table) or []
        rows.unread += self.unread
        rows.unchecked |= self.unchecked
        rows.notes += self.notes


class Reading(NamedTuple):
    """The owners to read in one tree, and where their rows go."""

    inventory: Inventory
    owners: list[Owner]
    rows: Rows


# Some owners of each reading.
Batch = list[list[Owner]]


def read_in_batches(readings: Sequence[Reading], request: Request) -> None:
    batches, most = _batches(readings), sum(len(each.owners) for each in readings) // _OWNERS_PER_WORKER
    workers = min(request.jobs or min(cores(), _MOST_WORKERS, most), len(batches))
    if workers < 2:
        for batch in with_progress(batches, len(batches), "Reading skills", wanted=request.progress):
            for reading, owners in zip(readings, batch, strict=True):
                read_owners(reading.inventory, owners, reading.rows)
        return
    done = with_progress(
        _in_workers(readings, batches, workers), len(batches), "Reading skills", wanted=request.progress
    )
    for _, encoded in sorted(done):
        for reading, part in zip(readings, msgspec.json.decode(encoded, type=list[_Read]), strict=True):
            part.add_to(reading.rows)


def _batches(readings: Sequence[Reading]) -> list[Batch]:
    """An owner is read in all trees by one process, which then scans a file that has not changed only once.

    Each reading keeps the order of its owners, so that its rows are those that it would have alone.
    """
    numbers = {owner.entry: place // _BATCH for place, owner in enumerate(readings[0].owners)}
    batches: defaultdict[int, Batch] = defaultdict(lambda: [[] for _ in readings])
    for index, reading in enumerate(readings):
        number = 0
        for owner in reading.owners:
            is_full = len(batches[number][index]) >= _BATCH and owner.entry not in numbers
            number = max(number + is_full, numbers.get(owner.entry, 0))
            batches[number][index].append(owner)
    return [batches[number] for number in sorted(batches)]


def _in_workers(readings: Sequence[Reading], batches: list[Batch], count: int) -> Iterator[tuple[int, bytes]]:
    def read(index: int) -> bytes:
        memo.keep_little()
        parts = []
        for reading, owners in zip(readings, batches[index], strict=True):
            own = Rows(reading.inventory.tree, reading.rows.wanted)
            read_owners(reading.inventory, owners, own)
            parts.append({name: getattr(own, name) for name in _Read.__struct_fields__})
        return msgspec.json.encode(parts)

    inventory, _, rows = readings[0]
    for kind in {owner.kind for reading in readings for owner in reading.owners}:
        readers_of(kind, rows.wanted)  # loaded once, before the workers part
    # Parsing Python costs most. The heaviest go first, so that no worker is left alone with one at the end.
    weights = [sum(inventory.count_files(owner, ".py") for owner in batch[0]) for batch in batches]
    order = sorted(range(len(batches)), key=lambda index: -weights[index])
    return ((order[place], result) for place, result in in_workers(read, order, count))
