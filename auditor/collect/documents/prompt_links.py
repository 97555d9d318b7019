"""The `prompt_links` rows."""

import posixpath
import re
from collections.abc import Iterator
from typing import Literal

from auditor.collect.documents.cues import Passage
from auditor.collect.documents.ignoring import would_be_ignored
from auditor.collect.documents.resolver import Resolver, Target
from auditor.collect.inventory.bundle import Bundle
from auditor.collect.page import Page
from auditor.collect.rows import Rows
from auditor.model.tables.prompt_contents import PromptLink
from auditor.parse.commands import COMMANDS
from auditor.parse.destinations import is_made_up, is_placeholder, link_path
from auditor.parse.file_kinds import kind_by_name
from auditor.parse.markdown import Link
from auditor.parse.mentions import Mention, find_mentions, line_around, usage_of
from auditor.parse.names import climbs, extension, parent, relative, resolve
from auditor.parse.prompt_imports import imports_of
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


class _Page(Page):
    def __init__(self, bundle: Bundle, path: str) -> None:
        super().__init__(bundle, path)
        self._tree, self._resolver = bundle.tree, Resolver(bundle)

    def links(self) -> Iterator[PromptLink]:
        for link in self.document.links:
            written, path = link.destination, link_path(link.destination) or ""
            target = self._resolver.link(written, self.path)
            if target is None and path.startswith("/") and extension(path) == "md":
                target = self._resolver.link(relative(".", parent(self.path)) + path, self.path)
            elif target and not target.exists and path:
                # An agent works from the root, and finds what a nested prompt names from there.
                from_root = self._resolver.link(f"/{path}", self.path)
                target = from_root if from_root and from_root.exists else target
            if target and target.base not in ("skill", "plugin"):
                yield self._row("link", link, target)

    def imports(self) -> Iterator[PromptLink]:
        for link in imports_of(self.document):
            written = link.destination.rstrip(_CLOSING_MARKS)
            if not written or is_placeholder(written):
                continue
            is_home = written.startswith(("/", "~"))
            path = written if is_home else resolve(parent(self.path), written)
            outside = is_home or climbs(path)
            exists = not outside and self._tree.locate(path).kind not in (Kind.MISSING, Kind.DANGLING)
            before, after = line_around(self.text, link.start, link.end)
            alone = not (before.strip(" \t-*+") or after.strip())
            if exists or self._is_a_path(written, alone):
                target = Target("outside" if outside else "own", path, exists=exists)
                yield self._row("import", link._replace(destination=written), target, alone=alone)

    def _is_a_path(self, written: str, alone: bool) -> bool:
        """Rather than somebody's handle, a package such as @types/node, or a decorator."""
        if re.match(r"\.\.?/|~/", written) or kind_by_name(written) in ("markdown", "text"):
            return "@" not in written
        first, slash, _ = written.partition("/")
        is_ours = bool(slash) and any(first in (self._tree.entries(each) or ()) for each in (parent(self.path), "."))
        return (is_ours and (alone or bool(extension(written)))) or extension(written) in _DATA

    def scripts(self) -> Iterator[PromptLink]:
        """The scripts that its commands run, and whatever else it names that a change has removed."""
        for mention in find_mentions(self.text, self._resolver.path_signs):
            usage, written = usage_of(self.document, mention), mention.written
            if usage is None or is_placeholder(written) or written.startswith(("/", "~", "../")):
                continue
            paths = [resolve(start, written) for start in (parent(self.path), ".")]
            gone = next((path for path in paths if path in self._tree.removed), "")
            is_run = usage.needed and (usage.form == "command" or written.startswith("./"))
            is_script = extension(written) in COMMANDS["script_endings"] and "/" in written.removeprefix("./")
            if gone or (is_run and is_script):
                there = next((path for path in paths if self._tree.locate(path).kind is not Kind.MISSING), "")
                yield self._row("path", Link(*mention), Target("own", there or gone or paths[0], exists=bool(there)))

    def _row(
        self, form: Literal["link", "import", "path"], link: Link, target: Target, alone: bool = False
    ) -> PromptLink:
        tree, is_outside = self._tree, target.leads == "outside"
        meant = "" if target.exists or is_outside else self._meant(target.path, link_path(link.destination) or "")
        return PromptLink(
            path=self.path,
            form=form,
            written=link.destination,
            alone=alone,
            line=self.lines.at(link.start),
            target=target.path,
            exists=target.exists,
            outside=is_outside,
            ignored=not is_outside and would_be_ignored(tree, target.path),
            illustrative=not target.exists and (self.samples.holds(link.start) or is_made_up(link.destination)),
            meant=meant,
            folder_exists=not is_outside and bool(tree.entries_of(parent(target.path))),
            sends=not target.exists and any(map(Passage(self.document, Mention(*link)).cue, ("sends", "reads"))),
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
            found = tree.namesake(target, parent(target), ".") or tree.namesake(target, ".")
        return relative(found, parent(self.path)) if found not in ("", self.path) else ""
