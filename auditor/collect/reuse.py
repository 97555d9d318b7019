"""Keeps each owner's rows from one revision to the next, for as long as all that their reader asked is unchanged."""

import pickle
from collections.abc import Callable
from functools import cache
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


class Memory:
    def __init__(self) -> None:
        self._wanted: frozenset[str] = frozenset()
        self._answers: dict[Question, object] = {}
        self._readings: dict[tuple[Owner, Reader], _Reading] = {}

    def read(self, inventory: Inventory, owners: list[Owner], rows: Rows) -> None:
        notebook, answers = Notebook(inventory), self._answers
        earlier = self._readings if rows.wanted == self._wanted else {}
        self._wanted, self._answers, self._readings = rows.wanted, notebook.answers, {}
        still_holds = cache(lambda question: notebook.gives(question, answers[question]))
        for owner in owners:
            for reader in readers_of(owner.kind, rows.wanted):
                kept = earlier.get((owner, reader))
                if kept and all(map(still_holds, kept.asked)):
                    self._readings[owner, reader] = kept
                    pickle.loads(kept.rows).add_to(rows)
                else:
                    self._read_anew(notebook, owner, reader, rows)

    def _read_anew(self, notebook: Notebook, owner: Owner, reader: Reader, rows: Rows) -> None:
        own, notebook.asked = Rows(rows.tree, rows.wanted), {}
        reader(Bundle(notebook.watched, owner), own)
        part = Part(own.tables, own.unread, own.unchecked, own.notes)
        asked, notebook.asked = notebook.asked, None
        if asked is not None:
            self._readings[owner, reader] = _Reading(list(asked), pickle.dumps(part))
        part.add_to(rows)


# The collector's process serves every revision of a history.
MEMORY = Memory()
