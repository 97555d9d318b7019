"""Why a host refuses a manifest or a marketplace as a whole, rather than one value in it."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.plugins import HOSTS, KNOWN
from auditor.collect.plugins.reserved import unless_reserved
from auditor.collect.plugins.shapes import Part, parts_of, settings_of, spelt
from auditor.collect.plugins.walked import WalkedFile, walked_file
from auditor.model.errors import MalformedError, UnreadableError
from auditor.parse.data import Pointer, parse_json
from auditor.parse.text import read_content

_NOT_JSON = "it is not valid JSON"
_NOT_UTF_8 = "it is not plain UTF-8"


class Reading(NamedTuple):
    body: dict[str, Any]
    # By the index of the marketplace's entry that is refused, or by None for the whole file.
    refusals: dict[int | None, str]
    file: WalkedFile | None = None


def read_as(inventory: Inventory, path: str, host: str, shape: str) -> Reading:
    try:
        file = walked_file(inventory, path, shape)
    except MalformedError:
        return Reading({}, {None: _NOT_JSON})
    except UnreadableError:
        return Reading({}, {})
    body = file.body if isinstance(file.body, dict) else {}
    refusals: dict[int | None, str] = {}
    if _is_misencoded(file.encoding, shape, has_mark=file.has_mark):
        refusals[None] = _NOT_UTF_8
    for entry, reason in _misfits(file.body, file.parts, host, shape):
        refusals.setdefault(entry, reason)
    return Reading(body, refusals, file)


def refusal_of_manifest(path: str, host: str) -> str:
    """For a plugin's manifest on disk, outside any repository. Empty if the host takes it, or it cannot be read."""
    shape = HOSTS[host]["plugin"]
    try:
        content = read_content(path)
        body = parse_json(content.text.decode())
        misfits = list(_misfits(body, parts_of(body, shape), host, shape))
    except MalformedError:
        return _NOT_JSON
    except UnreadableError:
        return ""
    if _is_misencoded(content.encoding, shape, has_mark=content.raw.startswith(BOM_UTF8)):
        return _NOT_UTF_8
    return misfits[0][1] if misfits else ""


def _is_misencoded(encoding: str, shape: str, *, has_mark: bool) -> bool:
    return encoding.startswith(("utf-16", "utf-32")) or bool(has_mark and settings_of(shape).get("refuses_mark"))


def _misfits(body: Any, parts: Iterable[Part], host: str, shape: str) -> Iterator[tuple[int | None, str]]:
    is_marketplace = shape == HOSTS[host].get("marketplace")
    for part in parts:
        if is_marketplace and part.pointer == ("name",) and not part.found:
            part = unless_reserved(part, body, HOSTS[host])
        # Of a host that was not measured, only this is sure: it needs an object.
        is_unproved = bool(part.pointer) and host in KNOWN["unmeasured"]
        if not part.found or part.tolerated or part.found == "ignored" or is_unproved:
            continue
        is_of_entry = is_marketplace and len(part.pointer) > 1 and part.pointer[0] == "plugins"
        keys = part.pointer[2:] if is_of_entry else part.pointer
        if _is_refused_for(part, keys, HOSTS[host], is_marketplace=is_marketplace):
            yield int(part.pointer[1]) if is_of_entry else None, f"{spelt(part.pointer)} is {part.found}"


def _is_refused_for(part: Part, keys: Pointer, host: dict[str, Any], *, is_marketplace: bool) -> bool:
    """`keys` lead to the value from the manifest, or from the marketplace's entry."""
    if "path" in part.shape:
        return is_marketplace or not host.get("passes_over_missing")
    if len(keys) > 1 and keys[0] in KNOWN["families"]:
        # Text that only cannot work, such as a command with its arguments, has the type that the host asks for.
        return "pattern" not in part.shape and bool(re.fullmatch(host.get("refuses_inline", "(?!)"), spelt(keys)))
    return not (is_marketplace and keys and keys[0] in host.get("installs_despite", ()))
