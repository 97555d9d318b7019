"""The files that an editor has open, and their audits. It knows nothing of the protocol."""

import codecs
import os
from collections.abc import Callable
from contextlib import ExitStack, suppress

from msgspec.structs import replace

from auditor.model.errors import InputError, UnreadableError
from auditor.model.findings import Finding
from auditor.model.request import Request
from auditor.parse.names import climbs, to_disk, way_to
from auditor.parse.text import encodable, normalise, read_file
from auditor.pipeline.collector import Collector
from auditor.pipeline.roots import root_of
from auditor.pipeline.rulebook import Rulebook

# The errors and warnings of each file, by its real path. An empty list takes back what was shown.
News = dict[str, list[Finding]]


class Session(ExitStack):
    def __init__(self, complain: Callable[[str], None]) -> None:
        super().__init__()
        self._complain = complain
        self._complaints: set[str] = set()
        self._collector = self.enter_context(Collector())
        # Of each open file: its root, and its text where that is not what the disk has.
        self._roots: dict[str, str] = {}
        self._unsaved: dict[str, str] = {}
        self._rulebooks: dict[str, Rulebook] = {}
        self._listing = 0
        # For each file with findings, what was audited when they were found.
        self._shown: dict[str, object] = {}

    def edited(self, path: str, text: str) -> News:
        saved = None
        with suppress(UnreadableError):
            saved = read_file(path)[0]
        text = encodable(text).removeprefix("\ufeff")
        self._unsaved.pop(path, None)
        if saved is None or normalise(saved)[0] != normalise(text.encode())[0]:
            # An editor hides the byte order mark, and saves it again.
            self._unsaved[path] = "\ufeff" * (saved or b"").startswith(codecs.BOM_UTF8) + text
        if path not in self._roots:
            self._roots[path] = root_of(os.path.dirname(path))
        return self._audit(path)

    def saved(self, path: str) -> News:
        self._unsaved.pop(path, None)
        return self.disk_changed()

    def closed(self, path: str) -> News:
        news = self.saved(path) if path in self._unsaved else {}
        self._roots.pop(path, None)
        return news

    def disk_changed(self) -> News:
        self._listing, self._rulebooks = self._listing + 1, {}
        self._roots = {path: root_of(os.path.dirname(path)) for path in self._roots}
        return {file: found for path in self._roots for file, found in self._audit(path).items()}

    def _audit(self, path: str) -> News:
        root = self._roots[path]
        unsaved = {way: text for file, text in self._unsaved.items() if not climbs(way := way_to(file, root))}
        try:
            rulebook = self._rulebook(root)
            asked = replace(rulebook.request, paths=[way_to(path, root)], unsaved=unsaved, listing=self._listing)
            rulebook.request = asked
            audit = rulebook.judge(self._collector.collect(asked))
        except InputError as error:
            self._say(error)
            if self._collector.has_ended:
                self._collector = self.enter_context(Collector())
            return {}
        audited = root, audit.skills, audit.within if not audit.skills else None
        news: News = {file: [] for file, then in self._shown.items() if then == audited} | {path: []}
        for finding in audit.standing:
            if finding.level != "note":
                news.setdefault(os.path.normpath(os.path.join(root, to_disk(finding.path))), []).append(finding)
        self._shown = {file: then for file, then in self._shown.items() if file not in news}
        self._shown |= {file: audited for file, found in news.items() if found}
        return news

    def _rulebook(self, root: str) -> Rulebook:
        if root not in self._rulebooks:
            request = Request(root=root, gates=False, house_rules=False, jobs=1)
            try:
                self._rulebooks[root] = Rulebook(request)
            except InputError as error:
                self._say(InputError(f"{error}. Until that is mended, the defaults apply."))
                self._rulebooks[root] = Rulebook(replace(request, isolated=True))
        return self._rulebooks[root]

    def _say(self, error: InputError) -> None:
        if str(error) not in self._complaints:
            self._complaints.add(str(error))
            self._complain(f"auditor: {error}")
