"""The `passages` rows: text that stands in several places of the skills, the plugins and the prompts."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from auditor.collect.inventory.bundle import Bundle
from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.scope import Scope
from auditor.collect.rows import Rows
from auditor.model.tables.sizes import AlwaysLoaded, Passage
from auditor.parse.file_kinds import kind_by_name, role_of
from auditor.parse.names import join
from auditor.parse.repeats import Repeat, find_repeats
from auditor.parse.text import shorten

_FEWEST_LINES = 10


class _File(NamedTuple):
    path: str
    folder: str | None
    # The same for one file in each same-name copy of a skill.
    identity: str


def read_passages(inventory: Inventory, scope: Scope, rows: Rows) -> None:
    by_text: dict[bytes, dict[str, _File]] = {}
    for file in {file.path: file for file in _files(inventory, scope, rows)}.values():
        with rows.reading(file.path, Passage):
            if not (content := inventory.tree.content(file.path)).is_binary:
                by_text.setdefault(content.text, {}).setdefault(file.identity, file)
    texts, files = list(by_text), [list(each.values()) for each in by_text.values()]

    @lru_cache(maxsize=256)
    def lines_of(index: int) -> list[tuple[int, bytes]]:
        return [(number, line) for number, line in enumerate(texts[index].split(b"\n"), 1) if line.strip()]

    repeats = find_repeats(texts, _FEWEST_LINES)
    wider = {(place, repeat.lines) for repeat in repeats for place in repeat.places}
    whole = [Repeat(len(lines_of(index)), ((index, 0),)) for index, same in enumerate(files) if len(same) > 1]
    repeats += [each for each in whole if each.lines >= _FEWEST_LINES and (each.places[0], each.lines) not in wider]
    for number, (length, starts) in enumerate(sorted(repeats, key=lambda repeat: repeat.places)):
        first: dict[str, _File] = {}
        places = [(file, index, start) for index, start in starts for file in files[index]]
        places = [place for place in places if first.setdefault(place[0].identity, place[0]) == place[0]]
        if len(places) > 1:
            lines = [line.decode() for _, line in lines_of(starts[0][0])[starts[0][1] :][:length]]
            opening = shorten(next((line.strip() for line in lines if re.search(r"\w\w", line)), ""), 80)
            passage = Passage(
                path="", passage=number, lines=length, chars=sum(map(len, lines)) + length, opening=opening
            )
            for file, index, start in places:
                rows.add(replace(passage, path=file.path, line=lines_of(index)[start][0], folder=file.folder))


def _files(inventory: Inventory, scope: Scope, rows: Rows) -> Iterator[_File]:
    yield from (_File(row.path, None, row.path) for row in rows.tables.get(AlwaysLoaded.table, ()))
    for owner in scope.owners:
        bundle = Bundle(inventory, owner)
        if owner.kind != "skill":
            yield from (_File(path, None, path) for path in bundle.documents)
            continue
        for path in bundle.roles:
            inner = bundle.inner(path)
            is_text = kind_by_name(inner) not in ("data", "binary") and role_of(inner) not in ("about", "fixture")
            if is_text and inventory.tree.locate(path).path == path:
                yield _File(path, owner.folder, "/" + join(inventory.name(owner), inner))
