"""The `references` rows of one Markdown file: its links and named paths, unless they simply work."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from auditor.collect.documents.cues import Cue, Passage
from auditor.collect.documents.intent import Intent, supplied_by_page, use_of
from auditor.collect.documents.resolver import Resolver, Target
from auditor.collect.inventory.bundle import Bundle
from auditor.model.tables.documents import Form, Reference
from auditor.model.tables.files import Role
from auditor.parse.file_kinds import kind_by_name
from auditor.parse.markdown import Document, check_marks, link_candidates
from auditor.parse.mentions import Mention, find_mentions, starts_command, usage_of
from auditor.parse.names import basename, grep_escape, relative
from auditor.parse.samples import Samples
from auditor.parse.text import LineIndex

_MOST_PATTERNS = 200


class References:
    def __init__(self, bundle: Bundle, row_type: type[Reference]) -> None:
        self.bundle = bundle
        self.row_type = row_type
        self.resolver = Resolver(bundle)
        # Each file that is run without an interpreter, and the first place that does so.
        self.run_directly: dict[str, str] = {}

    @cached_property
    def intent(self) -> Intent:
        return Intent(self.bundle)

    def read(self, path: str, role: Role) -> list[Reference]:
        _, _, data, encoding = self.bundle.content(path)
        check_marks(data)
        named = self._named(data, path)
        targets: dict[str, Target | None] = {}

        def link(destination: str) -> Target | None:
            if destination not in targets:
                targets[destination] = self.resolver.link(destination, path)
            return targets[destination]

        # Most files have nothing that could become a row, and are not parsed; the rest only as far as needed.
        places = [
            offset
            for offset, written in link_candidates(data)
            if written is None or ((target := link(written)) and not target.is_portable)
        ]
        if not named and not places:
            return []
        since = 0 if places else named[0][0].start
        document = Document(data, max(places + [mention.end for mention, _ in named]), since)
        page = _Page(self, path, role, document, encoding == "utf-8" and len(places) + len(named) <= _MOST_PATTERNS)
        links = [(Mention(*each), target) for each in document.links if (target := link(each.destination))]
        rows = [page.link_row(mention, target) for mention, target in links if not target.is_portable]
        return sorted([*rows, *page.path_rows(named)], key=lambda row: row.line or 0)

    def _named(self, data: bytes, path: str) -> list[tuple[Mention, Target]]:
        """The words worth parsing the file for: paths that are not simply portable, and scripts that may be run."""
        targets: dict[str, Target | None] = {}
        named, intent = [], self.intent
        for mention in find_mentions(data, intent.own_folders):
            written = mention.written
            if written not in targets:
                target = self.resolver.mention(written, path) if intent.may_be_file(written, path) else None
                targets[written] = target if target and intent.names_file(written, path, target) else None
            target = targets[written]
            if target and (not target.is_portable or _may_be_run_directly(data, mention)):
                named.append((mention, target))
        return named


def _may_be_run_directly(data: bytes, mention: Mention) -> bool:
    return (
        "/" in mention.written and kind_by_name(mention.written) in ("source", None) and starts_command(data, mention)
    )


class _Page:
    def __init__(self, references: References, path: str, role: Role, document: Document, searchable: bool) -> None:
        self._references = references
        self._path = path
        self._role = role
        self._document = document
        self._searchable = searchable
        self._lines = LineIndex(document.data)
        self._samples = Samples(document)

    def link_row(self, link: Mention, target: Target) -> Reference:
        row = self._row(link, "link", target)
        passage = self._passage(link)
        row.use = use_of(passage, None)
        _set_aside(row, self._references.intent.link_aside(row, passage, self._samples))
        row.pattern = _link_pattern(self._document.data, link) if self._searchable else None
        return row

    def path_rows(self, named: list[tuple[Mention, Target]]) -> Iterator[Reference]:
        """One row per path, at the place that means it most."""
        rows: dict[str, Reference] = {}
        uses: dict[str, list[Mention]] = {}
        for mention, target in named:
            written, usage = mention.written, usage_of(self._document, mention)
            if usage is None or (not target.exists and self._is_part_of_a_path(mention)):
                continue
            if usage.run_directly and target.leads == "own" and self._role == "working":
                self._references.run_directly.setdefault(target.path, f"{self._path}:{self._lines.at(mention.start)}")
            if target.is_portable:
                continue
            uses.setdefault(written, []).append(mention)
            if written not in rows or _weight(rows[written]) < 2:
                row, passage = self._row(mention, usage.form, target), self._passage(mention)
                row.use = use_of(passage, usage)
                _set_aside(row, self._references.intent.path_aside(row, usage, passage, self._samples))
                rows[written] = max(rows.get(written, row), row, key=_weight)
        # A document that gives one file by several install paths is searching for it, not assuming where it is.
        installs = Counter(row.near_path for row in rows.values() if row.base == "home" and row.leads == "own")
        for written, row in rows.items():
            if row.base == "home" and installs[row.near_path] > 1:
                _set_aside(row, Cue("one_of_several_places"))
            elif not row.target_exists and not row.illustrative and row.near == "none":
                _set_aside(row, next(filter(None, map(supplied_by_page, map(self._passage, uses[written]))), None))
            row.pattern = _mention_pattern(self._document.data, uses[written]) if self._searchable else None
            yield row

    def _passage(self, mention: Mention) -> Passage:
        return Passage(self._document, basename(self._path), mention)

    def _is_part_of_a_path(self, mention: Mention) -> bool:
        """A space ends a word, but not a file's name in a code span."""
        region = self._document.region_at(mention.start)
        if region is None or region.kind != "span" or region.end - region.start > 300:
            return False
        written = self._document.data[mention.start : region.end].decode().rstrip("`'\" ")
        whole = self._references.resolver.mention(written, self._path) if written != mention.written else None
        return whole is not None and whole.exists

    def _row(self, mention: Mention, form: Form, target: Target) -> Reference:
        references = self._references
        owner, inventory = references.bundle.owner, references.bundle.inventory
        other = inventory.skill_of(inventory.tree.locate(target.path).path) if target.leads == "other_skill" else None
        return references.row_type(
            path=self._path,
            line=self._lines.at(mention.start),
            folder=owner.skill_folder,
            form=form,
            written=mention.written,
            target=target.path,
            base=target.base,
            leads=target.leads,
            target_exists=target.exists,
            target_skill=inventory.name(other) if other else "",
            ships=target.ships,
            near=target.near,
            near_path=target.near_path,
            alternative=target.alternative,
            in_entry=self._path == owner.entry,
            role=self._role,
            in_place=owner.hidden,
            installed=references.resolver.is_installed(target),
            from_plugin=relative(target.path, owner.plugin) if owner.plugin and owner.installs(target.path) else "",
            meant="" if target.exists else references.resolver.meant(mention.written, self._path, target),
        )


def _weight(row: Reference) -> int:
    """A missing file is reported where it is first meant; one that exists, where it is first needed."""
    return 0 if row.illustrative else 1 if row.target_exists and row.use == "mention" else 2


def _set_aside(row: Reference, cue: Cue | None) -> None:
    if cue:
        row.illustrative, row.set_aside, row.cue = True, *cue


def _link_pattern(data: bytes, link: Mention) -> str | None:
    for spelling in (f"]({link.written})", f'="{link.written}"'):
        text = spelling.encode()
        if text in data[link.start : link.end] and data.count(text) == 1 and link.written.isprintable():
            return grep_escape(spelling)
    return None


def _mention_pattern(data: bytes, uses: list[Mention]) -> str | None:
    """Each use with the byte on either side, so that a longer, mended path no longer matches."""
    spellings: Counter[bytes] = Counter()
    for start, end, _ in uses:
        stop = end + 1 + (data[end : end + 1] == b".")
        spellings[data[max(0, start - 1) : stop]] += 1
    if len(spellings) > 3 or any(not text.isascii() or data.count(text) != uses for text, uses in spellings.items()):
        return None
    patterns = [grep_escape(text.decode()) for text in spellings]
    return "|".join(
        re.sub(r"\n+\Z", "[[:space:]]*$", pattern.replace("\n", "^", pattern[0] == "\n")) for pattern in patterns
    )
