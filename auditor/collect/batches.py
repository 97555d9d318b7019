"""Reads owners in batches, spread over processes when there is enough work to pay for them."""

from collections.abc import Iterator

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


class _Batch(msgspec.Struct):
    tables: dict[str, msgspec.Raw]
    unread: list[Unread]
    unchecked: dict[str, str]
    notes: list[Note]


def workers_for(owners: list[Owner], request: Request) -> int:
    return request.jobs or min(cores(), _MOST_WORKERS, len(owners) // _OWNERS_PER_WORKER)


def read_in_batches(inventory: Inventory, owners: list[Owner], rows: Rows, request: Request) -> None:
    batches = [owners[start : start + _BATCH] for start in range(0, len(owners), _BATCH)]
    workers = min(workers_for(owners, request), len(batches))
    if workers < 2:
        for batch in with_progress(batches, len(batches), "Reading skills", wanted=request.progress):
            read_owners(inventory, batch, rows)
        return
    done = with_progress(
        _in_workers(inventory, batches, rows, workers), len(batches), "Reading skills", wanted=request.progress
    )
    for _, encoded in sorted(done):
        part = msgspec.json.decode(encoded, type=_Batch)
        for name, table in part.tables.items():
            rows.tables[name] += decode_rows(name, table) or []
        rows.unread += part.unread
        rows.unchecked |= part.unchecked
        rows.notes += part.notes


def _in_workers(
    inventory: Inventory, batches: list[list[Owner]], rows: Rows, count: int
) -> Iterator[tuple[int, bytes]]:
    def read(index: int) -> bytes:
        memo.keep_little()
        own = Rows(inventory.tree, rows.wanted)
        read_owners(inventory, batches[index], own)
        return msgspec.json.encode({name: getattr(own, name) for name in _Batch.__struct_fields__})

    for kind in {owner.kind for batch in batches for owner in batch}:
        readers_of(kind, rows.wanted)  # loaded once, before the workers part
    # Parsing Python costs most. The heaviest go first, so that no worker is left alone with one at the end.
    order = sorted(range(len(batches)), key=lambda i: -sum(inventory.count_files(each, ".py") for each in batches[i]))
    return ((order[place], result) for place, result in in_workers(read, order, count))
