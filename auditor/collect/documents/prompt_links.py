"""The `prompt_links` rows."""

import posixpath
import re
from collections.abc import Iterator

from msgspec.structs import replace

from auditor.collect.documents.cues import Passage
from auditor.collect.documents.ignoring import would_be_ignored
from auditor.collect.documents.resolver import Resolver, Target
from auditor.collect.inventory.bundle import Bundle
from auditor.collect.rows import Rows
from auditor.model.tables.prompt_contents import PromptLink
from auditor.parse.commands import COMMANDS
from auditor.parse.destinations import is_made_up, is_placeholder, link_path
from auditor.parse.file_kinds import kind_by_name
from auditor.parse.markdown import Link
from auditor.parse.mentions import Mention, find_mentions, line_around, usage_of
from auditor.parse.names import basename, climbs, extension, join, parent, relative
from auditor.parse.prompt_imports import imports_of
from auditor.parse.samples import Samples
from auditor.parse.text import LineIndex
from auditor.system.tree import Kind

_DATA = ("json", "yaml", "yml", "toml")
_CLOSING_MARKS = ".,;:!?)]*\"'"


def read_prompt_links(bundle: Bundle, rows: Rows) -> None:
    prompts = {prompt.entry for prompt in bundle.inventory.prompts}
    paths = [bundle.owner.entry]
    for path in paths:
        with rows.reading(path, PromptLink):
            page = _Page(bundle, path)
            imports = list(page.imports())
            imported = {(row.line, row.target) for row in imports}
            named = (row for row in page.scripts() if (row.line, row.target) not in imported)
            found = [*imports, *((*page.links(), *named) if path in prompts else ())]
            rows.add(*sorted(found, key=lambda row: row.line or 0))
            for kind, real in (bundle.tree.locate(row.target) for row in imports if row.exists and not row.ignored):
                is_page = kind is Kind.FILE and kind_by_name(real) == "markdown"
                if is_page and real not in paths and real not in prompts and not bundle.tree.is_passed_over(real):
                    paths.append(real)


class _Page:
    def __init__(self, bundle: Bundle, path: str) -> None:
        self._bundle = bundle
        self._tree = bundle.tree
        self._path = path
        self._resolver = Resolver(bundle)
        self._document = bundle.document(path)
        self._lines = LineIndex(self._document.data)
        self._samples = Samples(self._document)

    def links(self) -> Iterator[PromptLink]:
        for link in self._document.links:
            written, path = link.destination, link_path(link.destination) or ""
            target = self._resolver.link(written, self._path)
            if target is None and path.startswith("/") and extension(path) == "md":
                target = self._resolver.link(relative(".", parent(self._path)) + path, self._path)
            elif target and not target.exists and path:
                # An agent works from the root, and finds what a nested prompt names from there.
                from_root = self._resolver.link(f"/{path}", self._path)
                target = from_root if from_root and from_root.exists else target
            if target and target.base not in ("skill", "plugin"):
                row = PromptLink(path=self._path, form="link", written=written, target=target.path, exists=True)
                yield self._completed(row, link, target)

    def imports(self) -> Iterator[PromptLink]:
        for link in imports_of(self._document):
            written = link.destination.rstrip(_CLOSING_MARKS)
            if not written or is_placeholder(written):
                continue
            is_home = written.startswith(("/", "~"))
            path = written if is_home else posixpath.normpath(join(parent(self._path), written))
            outside = is_home or climbs(path)
            exists = not outside and self._tree.locate(path).kind not in (Kind.MISSING, Kind.DANGLING)
            before, after = line_around(self._document.data, link.start, link.end)
            alone = not (before.strip(" \t-*+") or after.strip())
            if exists or self._is_a_path(written, alone):
                row = PromptLink(path=self._path, form="import", written=written, target=path, exists=exists)
                row.alone = alone
                yield self._completed(row, link, Target("outside" if outside else "own", path, exists=exists))

    def _is_a_path(self, written: str, alone: bool) -> bool:
        """Rather than somebody's handle, a package such as @types/node, or a decorator."""
        if re.match(r"\.\.?/|~/", written) or kind_by_name(written) in ("markdown", "text"):
            return "@" not in written
        first, slash, _ = written.partition("/")
        is_ours = bool(slash) and any(first in (self._tree.entries(each) or ()) for each in (parent(self._path), "."))
        return (is_ours and (alone or bool(extension(written)))) or extension(written) in _DATA

    def scripts(self) -> Iterator[PromptLink]:
        """The scripts that its commands run, and whatever else it names that a change has removed."""
        for mention in find_mentions(self._document.data, self._resolver.telling_parts):
            usage, written = usage_of(self._document, mention), mention.written
            if usage is None or is_placeholder(written) or written.startswith(("/", "~", "../")):
                continue
            paths = [posixpath.normpath(join(start, written)) for start in (parent(self._path), ".")]
            gone = next((path for path in paths if path in self._tree.removed), "")
            is_run = usage.needed and (usage.form == "command" or written.startswith("./"))
            is_script = extension(written) in COMMANDS["script_endings"] and "/" in written.removeprefix("./")
            if gone or (is_run and is_script):
                there = next((path for path in paths if self._tree.locate(path).kind is not Kind.MISSING), "")
                row = PromptLink(path=self._path, form="path", written=written, target="", exists=True)
                yield self._completed(row, Link(*mention), Target("own", there or gone or paths[0], exists=bool(there)))

    def _completed(self, row: PromptLink, link: Link, target: Target) -> PromptLink:
        tree, is_outside = self._tree, target.leads == "outside"
        meant = "" if target.exists or is_outside else self._meant(target.path, link_path(row.written) or "")
        return replace(
            row,
            line=self._lines.at(link.start),
            target=target.path,
            exists=target.exists,
            outside=is_outside,
            ignored=not is_outside and would_be_ignored(tree, target.path),
            illustrative=not target.exists and (self._samples.holds(link.start) or is_made_up(row.written)),
            meant=meant,
            folder_exists=not is_outside and bool(tree.entries_of(parent(target.path))),
            sends=not target.exists and any(map(Passage(self._document, Mention(*link)).cue, ("sends", "reads"))),
            removed=target.path in tree.removed,
        )

    def _meant(self, target: str, written: str) -> str:
        """Its new name, the file that the same words give from the root, or else the only one of that name."""
        tree, from_root = self._tree, posixpath.normpath(written)
        if target in tree.removed:
            found = tree.removed[target]
        elif not climbs(from_root) and tree.locate(from_root).exists:
            found = from_root
        else:
            found = tree.only_one_called(basename(target), parent(target)) or tree.only_one_called(
                basename(target), "."
            )
        return relative(found, parent(self._path)) if found not in ("", self._path) else ""
