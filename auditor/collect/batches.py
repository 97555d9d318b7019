"""Reads owners in batches, spread over processes when there is enough work to pay for them."""

import zlib
from collections.abc import Callable, Iterator

import msgspec

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.owners import Owner
from auditor.collect.readers import read_owners, readers_of
from auditor.collect.rows import Rows
from auditor.model.facts import Note, Unread, decode_rows
from auditor.model.request import Request
from auditor.model.tables.documents import Reference
from auditor.parse import memo
from auditor.system.progress import with_progress
from auditor.system.workers import cores, in_workers

_PAGES_PER_WORKER = 40
_PAGES_PER_SCRIPT = 4
_MOST_WORKERS = 8
_BATCHES_PER_WORKER = 8
_LARGEST_BATCH = 16


class _Batch(msgspec.Struct):
    tables: dict[str, msgspec.Raw]
    unread: list[Unread]
    unchecked: dict[str, str]
    notes: list[Note]


def workers_for(inventory: Inventory, owners: list[Owner], *, entries_only: bool = False) -> int:
    pages = len(owners) if entries_only else _work(inventory, owners)
    return max(1, min(cores(), _MOST_WORKERS, pages // _PAGES_PER_WORKER))


def _work(inventory: Inventory, owners: list[Owner]) -> int:
    """About how long they take to read, in pages of Markdown."""
    count = inventory.count_files
    return sum(count(owner, ".md") + _PAGES_PER_SCRIPT * count(owner, ".py") for owner in owners)


def read_in_batches(
    inventory: Inventory,
    owners: list[Owner],
    rows: Rows,
    request: Request,
    meanwhile: Callable[[], object] = lambda: None,
) -> None:
    """This process calls `meanwhile` while workers read, and before any of the owners' rows is added."""
    workers = request.jobs or workers_for(inventory, owners, entries_only=not rows.wants(Reference))
    size = min(_LARGEST_BATCH, 1 + len(owners) // (_BATCHES_PER_WORKER * workers))
    batches = [owners[start : start + size] for start in range(0, len(owners), size)]
    if min(workers, len(batches)) < 2:
        meanwhile()
        for batch in with_progress(batches, len(batches), "Reading skills", wanted=request.progress):
            read_owners(inventory, batch, rows)
        return
    done = with_progress(
        _in_workers(inventory, batches, rows, workers, meanwhile),
        len(batches),
        "Reading skills",
        wanted=request.progress,
    )
    for _, encoded in sorted(done):
        part = msgspec.json.decode(zlib.decompress(encoded), type=_Batch)
        for name, table in part.tables.items():
            rows.tables[name] += decode_rows(name, table) or []
        rows.unread += part.unread
        rows.unchecked |= part.unchecked
        rows.notes += part.notes


def _in_workers(
    inventory: Inventory, batches: list[list[Owner]], rows: Rows, count: int, meanwhile: Callable[[], object]
) -> Iterator[tuple[int, bytes]]:
    def read(index: int) -> bytes:
        memo.keep_little()
        own = Rows(inventory.tree, rows.wanted)
        read_owners(inventory, batches[index], own)
        encoded = msgspec.json.encode({name: getattr(own, name) for name in _Batch.__struct_fields__})
        return zlib.compress(encoded, level=1)  # it waits in memory until the last batch is done

    for kind in {owner.kind for batch in batches for owner in batch}:
        readers_of(kind, rows.wanted)  # loaded once, before the workers part
    # The heaviest go first, so that no worker is left alone with one at the end.
    order = sorted(range(len(batches)), key=lambda index: -_work(inventory, batches[index]))
    return ((order[place], result) for place, result in in_workers(read, order, count, meanwhile))
