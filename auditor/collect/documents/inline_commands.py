"""The `inline_commands` rows."""

import re
from collections import Counter
from collections.abc import Iterator

from auditor.collect.documents.cues import Passage
from auditor.collect.inventory.bundle import Bundle
from auditor.collect.page import Page, each_file
from auditor.model.tables.markup import InlineCommand
from auditor.parse.fences import DOCUMENT_LANGUAGES
from auditor.parse.load_commands import inline_commands
from auditor.parse.markdown import body_start
from auditor.parse.mentions import Mention
from auditor.parse.names import join, within
from auditor.parse.text import shorten

_PLACEHOLDER = r"(?i)(?:(?:your|some|shell|bash|a)[-_ ])?(?:command|cmd)s?(?:[-_ ]here)?|\.\.\.|…|<[\w -]+>"


def _filled_in(bundle: Bundle) -> list[str]:
    if bundle.owner.kind == "skill":
        return [bundle.owner.entry]
    folder = bundle.owner.folder
    places = [join(folder, "commands"), *bundle.inventory.plugins[folder].listed("commands")]
    return [path for path in bundle.documents if any(within(path, place) for place in places)]


@each_file(InlineCommand, _filled_in)
def read_inline_commands(page: Page) -> Iterator[InlineCommand]:
    matches = [match for match in inline_commands(page.text, body_start(page.text)) if match[1].decode().strip()]
    in_region = Counter(page.document.region_at(match.start()) for match in matches)
    for match in matches:
        start, command = match.start(), " ".join(match[1].decode().split())
        row = InlineCommand(**page.at(start), command=shorten(command, 120), setting="prose")
        row.placeholder = bool(re.fullmatch(_PLACEHOLDER, command))
        region = page.document.region_at(start)
        row.others_in_block = in_region[region] - 1 if region and region.kind == "block" else 0
        if page.samples.holds(start) or (region and region.language in DOCUMENT_LANGUAGES):
            row.setting = "sample"
        elif region and region.kind != "link":
            row.setting = region.kind
        else:
            row.cue = Passage(page.document, Mention(start, match.end(), command)).cue("shows_syntax")
        yield row
