"""The `inline_commands` rows."""

import re
from collections.abc import Iterator

from auditor.collect.documents.cues import Passage
from auditor.collect.inventory.bundle import Bundle
from auditor.collect.rows import Rows
from auditor.model.tables.markup import InlineCommand
from auditor.parse.fences import DOCUMENT_LANGUAGES
from auditor.parse.load_commands import inline_commands
from auditor.parse.mentions import Mention
from auditor.parse.names import join, within
from auditor.parse.samples import Samples
from auditor.parse.text import LineIndex, shorten

_PLACEHOLDER = r"(?i)(?:(?:your|some|shell|bash|a)[-_ ])?(?:command|cmd)s?(?:[-_ ]here)?|\.\.\.|…|<[\w -]+>"


def read_inline_commands(bundle: Bundle, rows: Rows) -> None:
    owner = bundle.owner
    row_type = InlineCommand.of(owner.kind)
    for path in [owner.entry] if owner.kind == "skill" else _commands(bundle):
        with rows.reading(path, row_type):
            data = bundle.content(path).text
            if any(inline_commands(data, 0)):
                rows.add(*_inline_commands(bundle, path, row_type))


def _commands(bundle: Bundle) -> list[str]:
    folder = bundle.owner.folder
    places = [join(folder, "commands"), *bundle.inventory.plugins[folder].listed("commands")]
    return [path for path in bundle.documents if any(within(path, place) for place in places)]


def _inline_commands(bundle: Bundle, path: str, row_type: type[InlineCommand]) -> Iterator[InlineCommand]:
    document = bundle.document(path)
    data = document.data
    lines, samples = LineIndex(data), Samples(document)
    for match in inline_commands(data, document.body_start):
        start, command = match.start(), " ".join(match[1].decode().split())
        if not command:
            continue
        row = row_type(path=path, line=lines.at(start), command=shorten(command, 120), setting="prose")
        row.folder, row.role = bundle.owner.skill_folder, bundle.roles[path]
        row.placeholder = bool(re.fullmatch(_PLACEHOLDER, command))
        region = document.region_at(start)
        if samples.holds(start) or (region and region.language in DOCUMENT_LANGUAGES):
            row.setting = "sample"
        elif region and region.kind != "link":
            row.setting = region.kind
        else:
            row.cue = Passage(document, Mention(start, match.end(), command)).cue("shows_syntax")
        yield row
