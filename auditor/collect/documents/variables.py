"""The `variables` rows."""

import re
from collections.abc import Iterator
from typing import Literal

from auditor.collect.inventory.bundle import Bundle
from auditor.collect.page import Page, each_file
from auditor.model.tables.markup import Variable
from auditor.parse.knowledge import load_knowledge
from auditor.parse.search import first_of

_KNOWN = load_knowledge("knowledge/installed")["variables"]
_USE = re.compile(
    rf"\$\{{?((?:{'|'.join(_KNOWN['prefixes'])})_(?:CODE_)?({'|'.join(_KNOWN['meant'])})S?"
    r"(?:_[A-Z]+)?_(?:ROOT|DIR|DIRECTORY|PATH|HOME|FOLDER|BASE|DATA))\b(:?[-=+])?".encode()
)
_STARTS = tuple(f"{mark}{prefix}_".encode() for mark in ("$", "${") for prefix in _KNOWN["prefixes"])
_MOST_USES = 20


@each_file(Variable, lambda bundle: [*bundle.documents, *bundle.ending(".sh", ".bash")])
def read_variables(page: Page) -> Iterator[Variable]:
    data, by_name = page.text, dict[str, list[re.Match[bytes]]]()
    for use in _USE.finditer(data, start) if (start := first_of(data, _STARTS)) >= 0 else ():
        by_name.setdefault(use[1].decode(), []).append(use)
    for name, same in by_name.items():
        set_by, has_default = _set_by(page.bundle, name), any(use[3] for use in same)
        if set_by == "host":
            yield Variable(**page.at(same[0].start()), name=name, set_by=set_by, has_default=has_default)
            continue
        meant = [use for use in same[:_MOST_USES] if not _is_example(page, use)]
        yield Variable(
            **page.at((meant or same)[0].start()),
            name=name,
            set_by=set_by,
            has_default=has_default or bool(re.search(rb"""-[nzd] ["']?\$\{?%s\b""" % name.encode(), data)),
            meant=_KNOWN["meant"][same[0][2].decode()],
            illustrative=not meant,
        )


def _set_by(bundle: Bundle, name: str) -> Literal["host", "owner", "nobody"]:
    if name in _KNOWN["set"]:
        return "host"
    assignment = rb"""(?<![${])\b%s["'\]]*(?: ?=|: )|\b(?i:set|export) `?\$?\{?%s\b""" % (name.encode(), name.encode())
    texts = map(bundle.text_or_nothing, bundle.of_kinds("markdown", "source", "configuration"))
    return "owner" if any(name.encode() in text and re.search(assignment, text) for text in texts) else "nobody"


def _is_example(page: Page, use: re.Match[bytes]) -> bool:
    if page.path not in page.bundle.documents:
        return use.string[use.string.rfind(b"\n", 0, use.start()) + 1 : use.start()].lstrip().startswith(b"#")
    region = page.document.region_at(use.start())
    # A variable that starts no path is talked about, not used.
    starts_a_path = re.match(rb"""\}?["']?/""", use.string[use.end() : use.end() + 3])
    return not (starts_a_path or (region and region.kind == "block")) or page.samples.holds(use.start())
