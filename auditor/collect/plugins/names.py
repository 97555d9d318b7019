"""The `called_names` rows: where a document names a skill, agent or command of one of this repository's plugins."""

import re
from collections.abc import Iterator
from functools import cache, partial

from auditor.collect.inventory.bundle import Bundle
from auditor.collect.inventory.plugins import KNOWN
from auditor.collect.plugins.calls import calls_in
from auditor.collect.plugins.offers import Offer, offers_of
from auditor.collect.plugins.shapes import closest
from auditor.collect.rows import Rows
from auditor.model.tables.plugins import CalledName
from auditor.parse.markdown import Document
from auditor.parse.names import join
from auditor.parse.text import LineIndex

# Up to this many, a search for each name is quicker than one for every colon.
_FEW_PLUGINS = 4
_END = rb"(?![\w/*<{$@=\[:-]|\.\w)"
# Both start with a fixed byte, which makes the search of a large repository quick.
_AFTER_COLON = rb":(?<=[a-z0-9]:)([a-z][a-z0-9_-]*+(?::[a-z][a-z0-9_-]*+)*+)(?<![_-])" + _END
_AFTER_SLASH = rb"/(?<=[`\s(]/)(%s[a-z0-9-]++)(?<!-)" + _END
_BEFORE_COLON = rb"(?<![\w./:@$-])(/?)([a-z0-9][a-z0-9_-]*)\Z"
_CALL_BEFORE = rb"(?i)(?:skills?|agents?|commands?|subagent_type)\W{1,8}\Z"
_CALL_AFTER = rb"(?i)\W{1,5}(?:skill|(?:sub-?)?agent|command)\b"


def read_called_names(bundle: Bundle, rows: Rows) -> None:
    owner, offers = bundle.owner, offers_of(bundle.inventory)
    row_type = CalledName.of(owner.kind)
    own = bundle.inventory.plugins[owner.plugin].declared("name") if owner.plugin else ""
    # A hook's matcher names tools too.
    hooks = [
        path for path in [join(owner.folder, "hooks/hooks.json")] if owner.kind == "plugin" and path in bundle.roles
    ]
    for path in [*bundle.documents, *hooks] if offers else [owner.entry]:
        with rows.reading(path, row_type):
            text, found = bundle.content(path).text, dict[str, CalledName]()
            lines, parsed = LineIndex(text), cache(partial(Document, text))
            names = [] if path in hooks else [*_qualified(text, offers), *_bare(text, own, offers)]
            for start, end, plugin, name in sorted(names):
                written = text[start:end].decode()
                before, after = text[max(0, start - 40) : start].rpartition(b"\n")[2], text[end : end + 20]
                called = bool(written[0] == "/" or re.search(_CALL_BEFORE, before) or re.match(_CALL_AFTER, after))
                first = found.get(key := f"{plugin}:{name}")
                if first is None or first.set_aside or (called and not first.called):
                    row = row_type(path=path, line=lines.at(start), folder=owner.skill_folder, written=written)
                    row.plugin, row.name, row.called, row.role = plugin, name, called, bundle.roles[path]
                    _look_up(row, offers, is_span=before.endswith(b"`") and after.startswith(b"`"))
                    row.set_aside = "" if row.exists else _why_no_call(parsed(), start, name)
                    found[key] = row
            for start, row in calls_in(bundle, path, offers):
                row.line, row.folder, row.role = lines.at(start), owner.skill_folder, bundle.roles[path]
                first = found.get(key := f"{row.form} {row.written}")
                found[key] = first if first and first.called >= row.called else row
            rows.add(*found.values())


def _qualified(text: bytes, offers: dict[str, Offer]) -> Iterator[tuple[int, int, str, str]]:
    if len(offers) <= _FEW_PLUGINS and not any(f"{name}:".encode() in text for name in offers):
        return
    for name in re.finditer(_AFTER_COLON, text):
        near = text[max(0, name.start() - 80) : name.start()]
        last = near[len(near.rstrip(b"abcdefghijklmnopqrstuvwxyz0123456789_-")) :].decode()
        if last in offers and (plugin := re.search(_BEFORE_COLON, near)):
            yield name.start() - len(plugin[0]), name.end(), last, name[1].decode()


def _bare(text: bytes, own: str, offers: dict[str, Offer]) -> Iterator[tuple[int, int, str, str]]:
    """Any other `/name` may be the host's, another plugin's or a route."""
    if own and (prefix := offers[own].prefix):
        for name in re.finditer(_AFTER_SLASH % re.escape(prefix.encode()), text):
            yield name.start(), name.end(), own, name[1].decode()


def _why_no_call(page: Document, start: int, name: str) -> str:
    if re.fullmatch(KNOWN["made_up_names"], name):
        return "made_up_name"
    region = page.region_at(start)
    return "sample" if region and (region.kind == "comment" or region.language in KNOWN["sample_languages"]) else ""


def _look_up(row: CalledName, offers: dict[str, Offer], *, is_span: bool) -> None:
    if offers[row.plugin].has(row.name):
        return
    known = sorted(offers[row.plugin].names)
    homes = [name for name, offer in offers.items() if row.name in offer.names]
    row.exists = bool(homes) and ":" not in row.written
    row.elsewhere = is_span and len(homes) == 1 and not row.exists
    if row.elsewhere or (len(homes) == 1 and "-" in row.name):  # many plugins have a `setup`
        row.meant = f"{homes[0]}:{row.name}"
    elif near := closest(row.name, known) or next((each for each in known if each.endswith("-" + row.name)), ""):
        row.meant = f"{row.plugin}:{near}"
