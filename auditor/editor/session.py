"""The files that an editor has open, and their audits. It knows nothing of the protocol."""

import codecs
import os
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import NamedTuple

from msgspec.structs import replace

from auditor.model.errors import InputError, UnreadableError
from auditor.model.findings import Finding
from auditor.model.request import Request
from auditor.parse.names import climbs, to_disk, way_to
from auditor.parse.secrets import redact
from auditor.parse.text import encodable, normalise, read_file
from auditor.pipeline.collector import Collector
from auditor.pipeline.roots import root_of
from auditor.pipeline.rulebook import Rulebook

# The errors and warnings of each file, by its real path. An empty list takes back what was shown.
News = dict[str, list[Finding]]


class _Result(NamedTuple):
    # Equal for the files of one skill, whose audits replace each other.
    scope: object
    findings: News


class Session(ExitStack):
    def __init__(self, complain: Callable[[str], None]) -> None:
        super().__init__()
        self._complain = complain
        self._complaints: set[str] = set()
        self._collector = self.enter_context(Collector())
        self._rulebooks: dict[str, Rulebook] = {}
        self._listing = 0
        # These three are by open file: its text, that text if the disk has another, and its last audit.
        self._buffers: dict[str, str] = {}
        self._unsaved: dict[str, str] = {}
        self._results: dict[str, _Result] = {}
        # The repository of each folder that has an open file.
        self._roots: dict[str, str] = {}
        self._shown: News = {}

    def text_of(self, path: str) -> str:
        """As the editor has it, or would have once it opens the file."""
        return self._buffers[path] if path in self._buffers else normalise(_saved(path) or b"")[0].decode()

    def edited(self, path: str, text: str) -> News:
        saved = _saved(path)
        text = self._buffers[path] = encodable(text).removeprefix("\ufeff")
        self._unsaved.pop(path, None)
        if saved is None or normalise(saved)[0] != normalise(text.encode())[0]:
            # An editor hides the byte order mark, and saves it again.
            self._unsaved[path] = "\ufeff" * (saved or b"").startswith(codecs.BOM_UTF8) + text
        self._audit(path)
        return {path: self._shown.get(path, [])} | self._news()

    def saved(self, path: str) -> News:
        self._unsaved.pop(path, None)
        return self.disk_changed()

    def closed(self, path: str) -> News:
        self._buffers.pop(path, None)
        self._results.pop(path, None)
        return self.saved(path) if path in self._unsaved else self._news()

    def disk_changed(self) -> News:
        self._listing, self._rulebooks, self._roots = self._listing + 1, {}, {}
        for path in self._buffers:
            self._audit(path)
        return self._news()

    def _news(self) -> News:
        """What is shown is what the audits of the open files found. Where two speak of one file, the later counts."""
        before = self._shown
        self._shown = {file: found for result in self._results.values() for file, found in result.findings.items()}
        changed = [file for file in before | self._shown if before.get(file, []) != self._shown.get(file, [])]
        return {file: self._shown.get(file, []) for file in changed}

    def _audit(self, path: str) -> None:
        self._results.pop(path, None)
        folder = os.path.dirname(path)
        if not os.path.isdir(folder):
            return
        root = self._roots[folder] = self._roots.get(folder) or root_of(folder)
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
            return
        result = _Result((root, audit.skills, None if audit.skills else audit.within), {path: []})
        for finding in audit.standing:
            if finding.level != "note":
                file = os.path.normpath(os.path.join(root, to_disk(finding.path)))
                result.findings.setdefault(file, []).append(finding)
        outdated = [file for file, earlier in self._results.items() if earlier.scope == result.scope]
        self._results |= dict.fromkeys([*outdated, path], result)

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
            self._complain(redact(f"auditor: {error}"))


def _saved(path: str) -> bytes | None:
    with suppress(UnreadableError):
        return read_file(path)[0]
    return None
