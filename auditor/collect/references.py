"""The `references` rows of one Markdown file."""

import re
from collections import Counter

from auditor.collect.bundle import Bundle
from auditor.collect.cues import Cues
from auditor.collect.mentions import BUNDLE_FOLDERS, Mention, Setting, find_mentions, setting_of
from auditor.collect.resolver import Lead, Resolver
from auditor.model.tables import Form, Reference, Role
from auditor.read.markdown import Document
from auditor.read.names import basename, extension, grep_escape, join, parent
from auditor.read.text import LineIndex

# Quick tests for a link to anything but an address. Most files have none, and are then not parsed.
_INLINE_LINK = re.compile(
    rb"\](?:\(\s*+<?(?!https?:|#|mailto:)|:[ \t]*+\n?[ \t]*+<?(?!https?:|#)\S+[ \t]*+(?:$|[\"'(]))", re.M
)
_HTML_LINK = re.compile(rb"=(?i:(?<=href=)|(?<=src=)|(?<= =))[ \t]*+[\"']?+(?!https?:|#|[{/])")
_FILE_EXTENSION = re.compile(r"[a-z][a-z0-9]{0,9}")
_MOST_PATTERNS = 200
_PROJECT_FILES = re.compile(
    r"(?:skill|readme|agents|claude|changelog|contributing|license|security|design|architecture|todo|plan|spec)\.md"
)


class References:
    def __init__(self, bundle: Bundle, resolver: Resolver) -> None:
        self._bundle = bundle
        self._resolver = resolver
        self.rows: list[Reference] = []
        # Each file that is run without an interpreter, and the first place that does so.
        self.run_directly: dict[str, str] = {}
        inner = [bundle.inner(path) for path in bundle.files]
        self._is_about_skills = not {"skill", "skills", "plugin"}.isdisjoint(
            basename(bundle.skill.folder).split("-")[:-1]
        )
        self._folders = {path.partition("/")[0] for path in inner if "/" in path}

    def read(self, path: str, role: Role) -> None:
        content = self._bundle.content(path)
        data = content.text
        named = self._named(data, path)
        if not named and not _INLINE_LINK.search(data) and not _HTML_LINK.search(data):
            return
        document, lines = Document(data), LineIndex(data)
        links = [(link, self._resolver.link(link.destination, path)) for link in document.links]
        searchable = content.encoding == "utf-8" and len(links) + len(named) <= _MOST_PATTERNS
        rows = []
        for link, lead in links:
            if lead:
                row = self._row(path, lines.at(link.start), "link", link.destination, lead, role)
                if searchable and not _at_home(row):
                    row.pattern = _link_pattern(data, link.destination)
                rows.append(row)
        cues = Cues(document)
        uses: dict[str, list[Mention]] = {}
        kept: dict[str, Reference] = {}
        for mention, lead in named:
            setting = setting_of(document, mention)
            if setting is None:
                continue
            row = self._row(path, lines.at(mention.start), setting.form, mention.written, lead, role)
            if not _at_home(row):
                row.illustrative = self._is_illustrative(row, mention, setting, cues)
            elif setting.run_directly and "/" in mention.written and role in ("working", "about"):
                self.run_directly.setdefault(lead.target, f"{path}:{row.line}")
            uses.setdefault(mention.written, []).append(mention)
            # One row per file named, at the first place that means it in earnest.
            if mention.written not in kept or (kept[mention.written].illustrative and not row.illustrative):
                kept[mention.written] = row
        # A document that gives one file by several install paths is searching for it, not assuming where it is.
        installs = Counter(
            row.near_path for row in kept.values() if row.base in ("root", "home") and row.leads == "own"
        )
        for written, row in kept.items():
            row.illustrative = row.illustrative or (row.base == "home" and installs[row.near_path] > 1)
            if searchable and not _at_home(row):
                row.pattern = _mention_pattern(data, uses[written])
        self.rows += sorted([*rows, *kept.values()], key=lambda row: row.line or 0)

    def _is_illustrative(self, row: Reference, mention: Mention, setting: Setting, cues: Cues) -> bool:
        first = row.written.removeprefix("./").partition("/")[0]
        if cues.is_example(mention):
            return True
        if row.ships == "ignored":
            # Secrets, caches and state are ignored on purpose.
            made_here = "/." in "/" + self._bundle.inner(row.target) or not extension(row.target)
            bundled = first in BUNDLE_FOLDERS or extension(row.target) in ("md", "py", "sh")
            return made_here or not bundled or not setting.needed or cues.is_no_promise(mention)
        if row.target_exists:
            return False
        if row.near in ("case", "extension") and "/" in row.written:
            return not setting.needed and row.near == "extension" and bool(extension(row.written))
        if not setting.needed or self._is_about_skills or cues.teaches_authoring or cues.is_no_promise(mention):
            return True
        if row.near == "none" and not self._is_its_kind(row, offered=cues.is_offered(mention)):
            return True
        return self._is_credited(row, cues.words_around(mention))

    def _is_its_kind(self, row: Reference, *, offered: bool) -> bool:
        """Whether a missing file is more likely the skill's than the project's in which the skill is used."""
        first = row.written.split("/")[1 if row.base != "relative" or row.written.startswith("./") else 0]
        if first in self._folders:
            return True
        if row.base != "relative":  # some authors take the variable for the project's folder
            return first in BUNDLE_FOLDERS or row.form == "command" or extension(row.written) in ("md", "py", "sh")
        if first in ("scripts", "assets"):
            return offered and not row.written.startswith("./")
        return first not in ("templates", "examples")

    def _is_credited(self, row: Reference, words: set[str]) -> bool:
        """Whether the words around it name another skill, and that skill has the file."""
        catalogue, own = self._bundle.catalogue, self._bundle.catalogue.name(self._bundle.skill)
        others = [skill for word in words - {own} for skill in catalogue.by_name.get(word, ())]
        return any(catalogue.tree.locate(join(skill.folder, row.written)).exists for skill in others)

    def _named(self, data: bytes, path: str) -> list[tuple[Mention, Lead]]:
        leads: dict[str, Lead | None] = {}
        named = []
        for mention in find_mentions(data, self._folders.difference(BUNDLE_FOLDERS)):
            if mention.written not in leads:
                leads[mention.written] = self._lead(mention.written, path)
            if lead := leads[mention.written]:
                named.append((mention, lead))
        return named

    def _lead(self, written: str, path: str) -> Lead | None:
        """Where a word leads, if it names something of this repository or a file that the skill should hold."""
        bundle = self._bundle
        if "/" not in written and written.lower() not in bundle.by_name:
            places = (join(parent(path), written), join(bundle.skill.folder, written))
            if bundle.tree.ignored.isdisjoint(places):
                return None
        lead = self._resolver.mention(written, path)
        if lead is None or lead.target == path or not written.strip("./"):
            return None
        if lead.exists:
            return lead
        first = written.removeprefix("./").partition("/")[0]
        if "/" not in written.removeprefix("./"):
            # A bare name may be anybody's file, and these ones usually are the project's.
            common = _PROJECT_FILES.fullmatch(written.lower().removeprefix("./"))
            return lead if lead.near == "case" and not common else None
        bundled = lead.base != "relative" or first in BUNDLE_FOLDERS or first in self._folders
        if lead.near != "none":
            return lead if bundled or lead.near == "case" else None
        return lead if bundled and _FILE_EXTENSION.fullmatch(extension(written)) else None

    def _row(self, path: str, line: int, form: Form, written: str, lead: Lead, role: Role) -> Reference:
        bundle = self._bundle
        row = Reference(
            path=path,
            line=line,
            folder=bundle.skill.folder,
            form=form,
            written=written,
            target=lead.target,
            base=lead.base,
            leads=lead.leads,
            target_exists=lead.exists,
            near=lead.near,
            near_path=lead.near_path,
            alternative=lead.alternative,
            in_entry=path == bundle.skill.entry,
            role=role,
            in_place=bundle.skill.hidden,
        )
        if lead.leads == "other_skill":
            owner = bundle.catalogue.owner(bundle.tree.locate(lead.target).path)
            row.target_skill = bundle.catalogue.name(owner) if owner else ""
        elif lead.leads == "own":
            real = bundle.tree.locate(lead.target).path
            if bundle.tree.is_ignored(real):
                row.ships = "ignored"
            elif bundle.is_lfs_pointer(real):
                row.ships = "lfs_pointer"
        return row


def _at_home(row: Reference) -> bool:
    return row.leads == "own" and row.ships == "yes" and row.base not in ("root", "home")


def _link_pattern(data: bytes, destination: str) -> str | None:
    for spelling in (f"]({destination})", f'="{destination}"'):
        if data.count(spelling.encode()) == 1 and destination.isprintable():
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
