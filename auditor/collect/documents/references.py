"""The `references` rows of one Markdown file: its links and named paths, unless they simply work."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial

from msgspec.structs import replace

from auditor.collect.documents.cues import Passage
from auditor.collect.documents.explanations import credited_skill, explanation
from auditor.collect.documents.patterns import link_pattern, mention_pattern
from auditor.collect.documents.resolver import Resolver, Target, first_folder
from auditor.collect.inventory.bundle import Bundle
from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.owners import ENTRY, Owner
from auditor.collect.page import Page
from auditor.model.tables.documents import Position, Reference, Use
from auditor.parse.destinations import is_made_up
from auditor.parse.file_kinds import kind_by_name
from auditor.parse.markdown import Document, check_marks, link_candidates, parse_page
from auditor.parse.mentions import BUNDLE_FOLDERS, Mention, Usage, find_mentions, line_around, starts_command, usage_of
from auditor.parse.names import basename, grep_escape, join, parent, relative, resolve, to_disk
from auditor.parse.samples import shows_content
from auditor.parse.shell_effects import made_by_commands, may_make, with_variables_filled
from auditor.system import git

_MOST_PATTERNS = 200
_LINK = Usage("link", True)
_ITEM = re.compile(r"[>\s]*(?:[-*+]|\d+[.)]|#+)\s+(?:.*[:→]\s*)?[\s*`\[]*")


class References:
    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        self.resolver = Resolver(bundle)
        # Each file that is run without an interpreter, and the first place that does so.
        self.run_directly: dict[str, str] = {}

    def read(self, path: str) -> list[Reference]:
        _, _, data, encoding = self.bundle.content(path)
        check_marks(data)
        named, link = self._named(data, path), cache(partial(self._link, page=path))
        # Most files have nothing that could become a row, and are not parsed; the rest only as far as needed.
        places = [
            offset
            for offset, written in link_candidates(data)
            if written is None or ((target := link(written)) and not target.is_portable)
        ]
        if not named and not places:
            return []
        # What a dead link means may be told by a command further down.
        document = parse_page(data) if places else parse_page(data, named[-1][0].end, named[0][0].start)
        is_as_on_disk = encoding == "utf-8" and not self.bundle.tree.elsewhere
        page = _Page(self, path, document, is_as_on_disk and len(places) + len(named) <= _MOST_PATTERNS)
        links = [(Mention(*each), target) for each in document.links if (target := link(each.destination))]
        doubtful = [(mention, target) for mention, target in links if not target.is_portable]
        rows = [page.link_row(each, target) for each, target in doubtful if not page.is_made(each.written, target)]
        return sorted([*rows, *page.path_rows(named)], key=lambda row: row.line or 0)

    def _link(self, destination: str, page: str) -> Target | None:
        return self._as_in_git(self.resolver.link(destination, page), page)

    def _as_in_git(self, target: Target | None, page: str) -> Target | None:
        tree = self.bundle.tree
        if target and target.ships == "yes" and target.exists and page in tree.modes and tree.is_unadded(target.path):
            return target._replace(ships="unadded")
        return target

    def _named(self, data: bytes, path: str) -> list[tuple[Mention, Target]]:
        """The words worth parsing the file for: paths that are not simply portable, and scripts that may be run."""
        mentions = find_mentions(data, self.resolver.path_signs)
        target_of = cache(lambda written: self._as_in_git(self.resolver.named_file(written, path), path))
        named = [
            (mention, target)
            for mention in mentions
            if (target := target_of(with_variables_filled(data, mention.written, mention.start) or mention.written))
            and (not target.is_portable or _may_be_run_directly(data, mention))
        ]
        for name, gone in self.resolver.removed_by_other_names.items():
            named += [(mention, gone) for mention in self._mentions_of(name, data)]
        return sorted(named, key=lambda each: each[0])

    def _mentions_of(self, name: str, data: bytes) -> list[Mention]:
        """A space does not show where a name starts, so the listing tells whether it is the end of a longer one."""
        longer = tuple(inner.encode() for inner in map(self.bundle.inner, self.bundle.files) if inner.endswith(name))
        places = re.finditer(
            rb"(?:(?<![\w./-])|(?<=\}/)|(?<=[^.]\./))%s(?![\w-]|\.\w)" % re.escape(name.encode()), data
        )
        return [Mention(*place.span(), name) for place in places if not data.endswith(longer, 0, place.end())]


def _may_be_run_directly(data: bytes, mention: Mention) -> bool:
    return (
        "/" in mention.written and kind_by_name(mention.written) in ("source", None) and starts_command(data, mention)
    )


class _Page(Page):
    def __init__(self, references: References, path: str, document: Document, searchable: bool) -> None:
        super().__init__(references.bundle, path)
        self._resolver, self._run_directly = references.resolver, references.run_directly
        self.document, self._searchable = document, searchable

    def link_row(self, link: Mention, target: Target) -> Reference:
        return self._row(link, _LINK, target, link_pattern(self.text, link) if self._searchable else None)

    def path_rows(self, named: list[tuple[Mention, Target]]) -> Iterator[Reference]:
        """One row per path, at the place that means it most."""
        data = self.text
        uses: dict[tuple[str, Target], list[tuple[Mention, Usage]]] = {}
        for mention, target in named:
            if usage := self._usage(mention, target):
                if (
                    target.leads == "own"
                    and self.bundle.roles[self.path] == "working"
                    and self._is_run_directly(mention, usage)
                ):
                    self._run_directly.setdefault(target.path, f"{self.path}:{self.lines.at(mention.start)}")
                if not target.is_portable:
                    uses.setdefault((mention.written, target), []).append((mention, usage))
        # A page that gives one file by several install paths is searching for it, not assuming where it is.
        installs = Counter(target.path for _, target in uses if target.base == "home")
        for (written, target), places in uses.items():
            if self.is_made(written, target):
                continue
            mentions = [mention for mention, _ in places]
            reason = "one_of_several_places" if target.base == "home" and installs[target.path] > 1 else ""
            if not target.exists and target.near == "none" and any(map(self._is_caption, mentions)):
                reason = "caption"
            pattern = mention_pattern(data, mentions) if self._searchable else None
            rows = (self._row(mention, usage, target, pattern, reason) for mention, usage in places[:_MOST_PATTERNS])
            yield max(rows, key=lambda row: (not row.illustrative, row.use != "mention"))

    def is_made(self, written: str, target: Target) -> bool:
        """Whether it is not there because the commands of this page, or of SKILL.md, have yet to make it."""
        if target.exists:
            return False
        entry = self.bundle.owner.entry if self.bundle.owner.kind == "skill" else self.path
        has_folder = any(self.bundle.tree.entries_of(parent(path)) for path in (target.path, target.alternative))
        may_be_new = not (has_folder or target.removed) and target.near == "none"
        texts = map(self.bundle.text_or_nothing, dict.fromkeys([self.path, entry]))
        made = (made_by_commands(text) for text in texts if may_make(text, written))
        return any(each.holds(written) or (may_be_new and each.holds_folder_of(written)) for each in made)

    def _usage(self, mention: Mention, target: Target) -> Usage | None:
        region = self.document.region_at(mention.start)
        if not target.exists and region and region.kind == "span" and region.end - region.start <= 300:
            # A space ends a word, but not a file's name in a code span.
            written = self.text[mention.start : region.end].decode().rstrip("`'\" ")
            whole = self._resolver.mention(written, self.path) if written != mention.written else None
            if whole and whole.exists:
                return None
        usage = usage_of(self.document, mention)
        if usage is None and target.removed and (region is None or region.kind == "block"):
            return Usage("span", True)
        return usage

    def _is_run_directly(self, mention: Mention, usage: Usage) -> bool:
        return usage.run_directly or (
            usage.form != "command" and mention.written.startswith("./") and self._use(mention, usage) == "run"
        )

    def _is_caption(self, mention: Mention) -> bool:
        """The page shows the file here, so its other mentions need no file either."""
        if not shows_content(self.text, mention):
            return False
        passage = Passage(self.document, mention)
        return len(re.findall(r"\w+", passage.before)) <= 2 and not passage.cue("sends")

    def _use(self, mention: Mention, usage: Usage) -> Use:
        if usage.form == "command":
            return "run" if usage.needed else "mention"
        passage = Passage(self.document, mention)
        return "run" if passage.cue("runs") else "read" if passage.cue("sends") or passage.cue("reads") else "mention"

    def _position(self, mention: Mention, usage: Usage) -> Position:
        before = line_around(self.text, mention.start, mention.end)[0]
        if usage.form == "command":
            return "command"
        return "table" if before.lstrip().startswith("|") else "item" if _ITEM.fullmatch(before) else "prose"

    def _from_its_start(self, meant: str, written: str) -> str:
        """Only a link starts at its page. A skill names a file from its folder, and a plugin from its variable."""
        owner = self.bundle.owner
        if not meant or written.startswith("../"):
            return meant
        way = relative(resolve(parent(self.path), meant), owner.folder)
        if owner.kind == "plugin":
            return f"${{CLAUDE_PLUGIN_ROOT}}/{way}"
        return way if owner.kind == "skill" and "/" in written else meant

    def _outside_the_skill(self, meant: str) -> str:
        """Another skill's SKILL.md is of no use as a copy."""
        file = self._resolver.mention(meant, self.path) if meant and self.bundle.owner.kind == "skill" else None
        is_outside = file and file.exists and file.leads != "own" and basename(file.path) != ENTRY
        return file.path if file and is_outside and not self.bundle.owner.hidden else ""

    def _row(self, mention: Mention, usage: Usage, target: Target, pattern: str | None, reason: str = "") -> Reference:
        bundle, data, written = self.bundle, self.text, mention.written
        owner, inventory, tree = bundle.owner, bundle.inventory, bundle.tree
        other = inventory.skill_of(tree.locate(target.path).path) if target.leads == "other_skill" else None
        has_folder, is_bundled = first_folder(written) != "", first_folder(written) in BUNDLE_FOLDERS
        folder_exists = has_folder and any(tree.entries_of(parent(path)) for path in (target.path, target.alternative))
        in_a_form = not (folder_exists or is_bundled) and usage is _LINK and mention.start > self.samples.form_start
        paragraph = max(data.rfind(b"\n\n", 0, mention.start), self.document.body_start)
        meant, elsewhere = ("", "") if target.exists else self._resolver.meant(written, self.path, target)
        row = Reference(
            **self.at(mention.start),
            form=usage.form,
            written=written,
            target=target.path,
            base=target.base,
            leads=target.leads,
            target_exists=target.exists,
            target_skill=inventory.name(other) if other else "",
            ships=target.ships,
            ignored_by=git.ignoring_file(tree.root, to_disk(target.path)) if target.ships == "ignored" else "",
            near="none" if elsewhere else target.near,
            near_path="" if elsewhere else target.near_path,
            alternative=target.alternative,
            in_entry=self.path == owner.entry,
            in_place=owner.hidden,
            pattern=pattern or (grep_escape(written) if target.removed else None),
            use=self._use(mention, usage),
            installed=self._resolver.is_installed(target),
            from_plugin=relative(target.path, owner.plugin) if owner.plugin and owner.installs(target.path) else "",
            meant=meant if usage is _LINK or target.base != "relative" else self._from_its_start(meant, written),
            elsewhere=elsewhere,
            meant_outside=self._outside_the_skill(meant),
            position=self._position(mention, usage),
            sends=bool(Passage(self.document, mention).cue("sends")),
            argument=not usage.needed,
            folder_exists=folder_exists,
            bundle_folder=is_bundled,
            placeholder=not target.exists and is_made_up(written),
            in_sample=in_a_form or self.samples.is_a_template or self.samples.holds(mention.start),
            in_guide=self.samples.teach_authoring,
            copied_or_entered=usage.reader in ("cp", "cd"),
            between_tags=data[paragraph : paragraph + 8].lstrip().startswith(b"<"),
            in_plugin=bool(owner.plugin),
            nested=owner.nested and not _is_part_of_its_plugin(inventory, owner),
            old_name=target.old_name,
            removed=target.removed,
        )
        credited = "" if target.exists or usage is _LINK else credited_skill(bundle, written, data, mention)
        reason = reason or explanation(bundle, row, self.document, mention) or ("another_skills" if credited else "")
        doubt = "" if row.removed else reason or _first_doubt(row)
        return replace(row, explained_by=reason, set_aside=doubt, illustrative=bool(doubt), cue=credited)


def _is_part_of_its_plugin(inventory: Inventory, skill: Owner) -> bool:
    plugin = inventory.plugins.get(skill.plugin)
    searched = [join(plugin.folder, "skills"), *plugin.listed("skills")] if plugin else []
    return skill.folder in searched or parent(skill.folder) in searched


def _first_doubt(row: Reference) -> str:
    is_path, is_lost = row.form != "link", not row.target_exists and row.near == "none"
    is_own = row.folder_exists or row.base != "relative" or (row.bundle_folder and row.position != "command")
    doubts = {
        "in_a_sample": row.in_sample and (is_lost or row.ships in ("ignored", "unadded")),
        "argument": row.argument,
        "made_up_name": is_path and row.placeholder,
        "guide_to_writing_skills": is_lost and row.in_guide and not (row.in_entry and row.sends),
        "not_evidently_its_own": is_path and is_lost and not is_own,
    }
    return next((name for name, holds in doubts.items() if holds), "")
