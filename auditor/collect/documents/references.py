"""The `references` rows of one Markdown file."""

import re
from collections import Counter

from auditor.collect.documents.cues import Cues
from auditor.collect.documents.intent import Intent
from auditor.collect.documents.mentions import Mention, find_mentions, starts_command, usage_of
from auditor.collect.documents.resolver import Resolver, Target
from auditor.collect.inventory.bundle import Bundle
from auditor.model.tables import Form, Reference, Role
from auditor.parse.file_kinds import kind_by_name
from auditor.parse.markdown import Document, link_candidates
from auditor.parse.names import grep_escape
from auditor.parse.text import LineIndex

_MOST_PATTERNS = 200


class References:
    def __init__(self, bundle: Bundle, resolver: Resolver) -> None:
        self._bundle = bundle
        self._resolver = resolver
        self._intent = Intent(bundle)
        self.rows: list[Reference] = []
        # Each file that is run without an interpreter, and the first place that does so.
        self.run_directly: dict[str, str] = {}

    def read(self, path: str, role: Role) -> None:
        _, _, data, encoding = self._bundle.content(path)
        named, leads = self._named(data, path), dict[str, Target | None]()

        def astray(destination: str) -> Target | None:
            if destination not in leads:
                lead = self._resolver.link(destination, path)
                leads[destination] = lead if lead and not lead.is_portable else None
            return leads[destination]

        # Most files have nothing that could become a row, and are not parsed; the rest only as far as needed.
        places = [offset for offset, destination in link_candidates(data) if destination is None or astray(destination)]
        if not named and not places:
            return
        document = Document(data, max(places + [mention.end for mention, _ in named]))
        lines = LineIndex(data)
        searchable = encoding == "utf-8" and len(places) + len(named) <= _MOST_PATTERNS
        rows, cues = list[Reference](), Cues(document)
        for start, end, destination in document.links:
            if lead := astray(destination):
                row = self._row(path, lines.at(start), "link", destination, lead, role)
                row.illustrative = self._intent.is_borrowed(row, start, cues)
                if searchable and len(rows) < _MOST_PATTERNS:
                    row.pattern = _link_pattern(data, data[start:end], destination)
                rows.append(row)
        for row, uses in self._mention_rows(document, cues, path, role, named):
            row.pattern = _mention_pattern(data, uses) if searchable else None
            rows.append(row)
        self.rows += sorted(rows, key=lambda row: row.line or 0)

    def _named(self, data: bytes, path: str) -> list[tuple[Mention, Target]]:
        """The words worth parsing the file for: paths that are not simply at home, and scripts that may be run."""
        leads: dict[str, Target | None] = {}
        named = []
        for mention in find_mentions(data, self._intent.own_folders):
            written = mention.written
            if written not in leads:
                lead = self._resolver.mention(written, path) if self._intent.may_be_file(written, path) else None
                leads[written] = lead if lead and self._intent.names_file(written, path, lead) else None
            lead = leads[written]
            if lead and (
                not lead.is_portable
                or ("/" in written and kind_by_name(written) in ("source", None) and starts_command(data, mention))
            ):
                named.append((mention, lead))
        return named

    def _mention_rows(
        self, document: Document, cues: Cues, path: str, role: Role, named: list[tuple[Mention, Target]]
    ) -> list[tuple[Reference, list[Mention]]]:
        """One row per path, at the first place that means it in earnest, with all of its uses."""
        lines = LineIndex(document.data)
        rows: dict[str, Reference] = {}
        uses: dict[str, list[Mention]] = {}
        for mention, lead in named:
            written, setting = mention.written, usage_of(document, mention)
            if setting is None or (not lead.exists and self._is_part_of_a_path(document, mention, path)):
                continue
            if setting.run_directly and lead.leads == "own" and role in ("working", "about"):
                self.run_directly.setdefault(lead.target, f"{path}:{lines.at(mention.start)}")
            if lead.is_portable:
                continue
            uses.setdefault(written, []).append(mention)
            if written not in rows or rows[written].illustrative:
                row = self._row(path, lines.at(mention.start), setting.form, written, lead, role)
                row.illustrative = self._intent.is_illustrative(row, mention, setting, cues)
                if written not in rows or not row.illustrative:
                    rows[written] = row
        # A document that gives one file by several install paths is searching for it, not assuming where it is.
        installs = Counter(row.near_path for row in rows.values() if row.base == "home" and row.leads == "own")
        for row in rows.values():
            row.illustrative = row.illustrative or (row.base == "home" and installs[row.near_path] > 1)
        return [(row, uses[written]) for written, row in rows.items()]

    def _is_part_of_a_path(self, document: Document, mention: Mention, path: str) -> bool:
        """A space ends a word, but not a file's name in a code span."""
        region = document.region_at(mention.start)
        if region is None or region.kind != "span" or region.end - region.start > 300:
            return False
        whole = self._resolver.mention(document.data[mention.start : region.end].decode().rstrip("`'\" "), path)
        return whole is not None and whole.exists

    def _row(self, path: str, line: int, form: Form, written: str, lead: Target, role: Role) -> Reference:
        skill, inventory = self._bundle.skill, self._bundle.inventory
        other = inventory.owner(inventory.tree.locate(lead.target).path) if lead.leads == "other_skill" else None
        return Reference(
            path=path,
            line=line,
            folder=skill.folder,
            form=form,
            written=written,
            target=lead.target,
            base=lead.base,
            leads=lead.leads,
            target_exists=lead.exists,
            target_skill=inventory.name(other) if other else "",
            ships=lead.ships,
            near=lead.near,
            near_path=lead.near_path,
            alternative=lead.alternative,
            in_entry=path == skill.entry,
            role=role,
            in_place=skill.hidden,
        )


def _link_pattern(data: bytes, link: bytes, destination: str) -> str | None:
    for spelling in (f"]({destination})", f'="{destination}"'):
        if spelling.encode() in link and data.count(spelling.encode()) == 1 and destination.isprintable():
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
