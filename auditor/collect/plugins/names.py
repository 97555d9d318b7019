"""The `called_names` rows: where a document names a skill, agent or command of one of this repository's plugins."""

import re
from collections.abc import Iterable, Iterator

from auditor.collect.inventory.bundle import Bundle
from auditor.collect.inventory.plugins import KNOWN
from auditor.collect.page import Page, each_file
from auditor.collect.plugins.calls import calls_in
from auditor.collect.plugins.offers import Offer, offers_of
from auditor.model.errors import closest
from auditor.model.tables.plugins import CalledName
from auditor.parse.markdown import Document
from auditor.parse.names import join

# Up to this many, a search for each name is quicker than one for every colon.
_FEW_PLUGINS = 4
_END = rb"(?![\w/*<{$@=\[:-]|\.\w)"
# Both start with a fixed byte, which makes the search of a large repository quick.
_AFTER_COLON = rb":(?<=[a-z0-9]:)([a-z][a-z0-9_-]*+(?::[a-z][a-z0-9_-]*+)*+)(?<![_-])" + _END
_AFTER_SLASH = rb"/(?<=[`\s(]/)(%s[a-z0-9-]++)(?<!-)" + _END
_BEFORE_COLON = rb"(?<![\w./:@$<-])(/?)([a-z0-9][a-z0-9_-]*)\Z"
_CALL_BEFORE = rb"(?i)(?:skills?|agents?|commands?|subagent_type)\W{1,8}\Z"
_ITEM_BEFORE = rb"(?:^\s*[-*+]|\|) +[*`[]*\Z"
_CALL_AFTER = rb"(?i)\W{1,5}(?:skill|(?:sub-?)?agent|command)\b"


def _files(bundle: Bundle) -> list[str]:
    """A hook's matcher names tools too."""
    hooks = (
        bundle.roles.keys() & {join(bundle.owner.folder, "hooks/hooks.json")} if bundle.owner.kind == "plugin" else ()
    )
    return [*bundle.documents, *hooks] if offers_of(bundle.inventory) else [bundle.owner.entry]


@each_file(CalledName, _files)
def read_called_names(page: Page) -> Iterable[CalledName]:
    text, owner, inventory = page.text, page.bundle.owner, page.bundle.inventory
    own = inventory.plugins[owner.plugin].declared("name") if owner.plugin else ""
    offers, found = offers_of(inventory), dict[str, CalledName]()
    names = [] if page.path.endswith("hooks.json") else [*_qualified(text, offers), *_bare(text, own, offers)]
    for start, end, plugin, name in sorted(names):
        written = text[start:end].decode()
        before, after = text[max(0, start - 40) : start].rpartition(b"\n")[2], text[end : end + 20]
        called = bool(written[0] == "/" or re.search(_CALL_BEFORE, before) or re.match(_CALL_AFTER, after))
        first = found.get(key := f"{plugin}:{name}")
        if first is None or first.set_aside or (called and not first.called):
            row = found[key] = CalledName(**page.at(start), written=written, plugin=plugin, name=name, called=called)
            row.in_a_list = bool(re.search(_ITEM_BEFORE, before))
            _look_up(row, offers, is_span=before.endswith(b"`") and after.startswith(b"`"))
            row.set_aside = "" if row.exists else _why_no_call(page.document, start, name)
    for row in calls_in(page, offers):
        first = found.get(key := f"{row.form} {row.written}")
        found[key] = first if first and first.called >= row.called else row
    return found.values()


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
    row.removed = offers[row.plugin].removed_page(row.name)
    row.elsewhere = is_span and len(homes) == 1 and not row.exists
    if row.elsewhere or (len(homes) == 1 and "-" in row.name):  # many plugins have a `setup`
        row.meant = f"{homes[0]}:{row.name}"
    elif near := closest(row.name, known, 0.75) or next((each for each in known if each.endswith("-" + row.name)), ""):
        row.meant = f"{row.plugin}:{near}"
