"""Keeps each owner's rows from one revision to the next, for as long as all that their reader asked is unchanged."""

import pickle
from collections.abc import Callable
from functools import cache, cached_property
from typing import NamedTuple

from auditor.collect.inventory.bundle import Bundle
from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.owners import Owner
from auditor.collect.parts import Part
from auditor.collect.questions import Notebook, Question
from auditor.collect.readers import readers_of
from auditor.collect.rows import Rows

Reader = Callable[..., None]


class _Reading(NamedTuple):
    # They are put again in order, up to the first other answer, so none is put that the reader would not put.
    asked: list[Question]
    # Pickled, because rows are filled in further after they are read.
    rows: bytes


class _Revision(NamedTuple):
    wanted: frozenset[str]
    answers: dict[Question, object]
    # None for a reader whose questions could not be followed.
    readings: dict[tuple[Owner, Reader], _Reading | None]


class Memory:
    def __init__(self) -> None:
        self._last = _Revision(frozenset(), {}, {})

    def read(self, inventory: Inventory, owners: list[Owner], rows: Rows) -> None:
        notebook, last = Notebook(inventory), self._last
        earlier, now = last.readings if rows.wanted == last.wanted else {}, _Revision(rows.wanted, notebook.answers, {})
        still_holds = cache(lambda question: notebook.gives(question, last.answers[question]))
        for owner in owners:
            anew = _Rereading(inventory, notebook, owner, rows)
            for reader in readers_of(owner.kind, rows.wanted):
                kept = earlier.get((owner, reader))
                if kept and all(map(still_holds, kept.asked)):
                    pickle.loads(kept.rows).add_to(rows)
                elif kept or (owner, reader) not in earlier:
                    kept = anew.watched(reader)
                else:
                    reader(anew.bundle, rows)
                now.readings[owner, reader] = kept
        self._last = now


class _Rereading:
    """Readers share a bundle, and so each depends on what those before it have asked."""

    def __init__(self, inventory: Inventory, notebook: Notebook, owner: Owner, rows: Rows) -> None:
        self._inventory, self._notebook, self._owner, self._rows = inventory, notebook, owner, rows
        self._watched: Bundle | None = None
        self._asked: dict[Question, None] = {}

    @cached_property
    def bundle(self) -> Bundle:
        return Bundle(self._inventory, self._owner)

    def watched(self, reader: Reader) -> _Reading | None:
        notebook, own = self._notebook, Rows(self._rows.tree, self._rows.wanted)
        notebook.asked = self._asked
        self._watched = self._watched or Bundle(notebook.watched, self._owner)
        reader(self._watched, own)
        part = Part(own.tables, own.unread, own.unchecked, own.notes)
        part.add_to(self._rows)
        asked, notebook.asked = notebook.asked, None
        if asked is None:
            self._watched, self._asked = None, {}
            return None
        return _Reading(list(asked), pickle.dumps(part))


# A collector's process serves many revisions of a history.
MEMORY = Memory()
