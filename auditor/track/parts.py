"""Subtracts the installs before a change from those after it: the parts added, removed, or changed in behaviour."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from itertools import takewhile
from operator import eq
from typing import NamedTuple, get_args

from auditor.model.review import GivenPart, PartChange, PartKind
from auditor.model.tables.review import RemovedFile
from auditor.parse.names import join, parent
from auditor.parse.secrets import redact
from auditor.parse.text import shorten
from auditor.track.sides import Side, lies_in

_KINDS = get_args(PartKind)
_PAGES = ("skill", "command", "agent")
_FILE = "file "
_LONGEST_VALUE = 100
_WORDS_BEFORE = 30
_MOST_FILES = 3


class PartChanges(NamedTuple):
    added: list[PartChange]
    removed: list[PartChange]
    changed: list[PartChange]


def parts_between(old: Side, new: Side, moved_skills: Mapping[str, str]) -> PartChanges | None:
    """None if a side does not know its parts, as a baseline does not."""
    if not (old.audit and new.audit) or old.audit.parts is None or new.audit.parts is None:
        return None
    absent = {*old.audit.unchecked, *new.audit.unchecked}
    before, after = (
        [part for part in parts if not lies_in(parent(part.path), absent)]
        for parts in (old.audit.parts, new.audit.parts)
    )
    facts = new.facts and (new.facts.whole or new.facts)
    removed = {row.path: row.moved_to for row in facts.rows(RemovedFile)} if facts else {}
    moves = {join(was, "SKILL.md"): join(now, "SKILL.md") for was, now in moved_skills.items()}
    moves |= {path: to for path, to in removed.items() if to}
    pairs, gone, come = _pair(before, after, moves)
    # A part may seem to go, come or change only because one side could not read it.
    unread_now, unread_then = new.gaps - old.gaps, old.gaps - new.gaps
    unread = unread_now | unread_then
    gone = [part for part in gone if not lies_in(part.path, unread_now)]
    come = [part for part in come if not lies_in(part.path, unread_then)]
    pairs = [(then, now) for then, now in pairs if not lies_in(now.path, unread)]

    # A plugin that a marketplace takes up is added, and one that it drops is removed, whatever its manifest offers.
    listed = {part.name for part in (*gone, *come) if part.listed}
    gone, come = (
        [p for p in parts if p.kind != "plugin" or p.listed or p.name not in listed] for parts in (gone, come)
    )
    # The files that some install gives, both where they are after the change.
    were_given = {(part.kind, moves.get(part.path, part.path)) for part in before if part.kind in _PAGES}
    are_given = {(part.kind, part.path) for part in after if part.kind in _PAGES}

    def stays(part: GivenPart) -> bool:
        return (part.kind, moves.get(part.path, part.path)) in are_given

    def fate(part: GivenPart) -> str:
        if stays(part):
            return f"no longer in the plugin {part.plugin}" + (
                f"; moved to {moves[part.path]}" if part.path in moves else ""
            )
        if part.path in moves:
            return f"moved to {moves[part.path]}"
        if part.path in removed:
            return "deleted" if part.kind in _PAGES else f"{part.path} was deleted"
        return "no longer installed" if part.kind in _PAGES else f"no longer offered by {part.path}"

    # One more way to copy a part, or one fewer, is no change in that part.
    return PartChanges(
        _listed(
            (part, _introduction(part)) for part in come if part.plugin or (part.kind, part.path) not in were_given
        ),
        _listed((part, fate(part)) for part in gone if part.plugin or not stays(part)),
        _listed((now, what) for then, now in pairs if (what := "; ".join(_differences(then, now)))),
    )


def _pair(
    before: list[GivenPart], after: list[GivenPart], moves: Mapping[str, str]
) -> tuple[list[tuple[GivenPart, GivenPart]], list[GivenPart], list[GivenPart]]:
    """The parts that both sides have, and those of only the old or the new side. The surest identity goes first."""
    identities: list[Callable[[GivenPart, str], Hashable]] = [
        lambda part, path: (part.name, part.plugin, path),
        lambda part, path: (part.name, part.plugin),
        lambda part, path: (part.name, bool(part.plugin), path),
        lambda part, path: (part.plugin, path if part.kind in _PAGES else part.name),
    ]
    pairs = []
    for identity in identities:
        waiting, unpaired = defaultdict(list), []
        for part in after:
            waiting[part.kind, part.listed, identity(part, part.path)].append(part)
        for part in before:
            if same := waiting[part.kind, part.listed, identity(part, moves.get(part.path, part.path))]:
                pairs.append((part, same.pop(0)))
            else:
                unpaired.append(part)
        before, after = unpaired, [part for parts in waiting.values() for part in parts]
    return pairs, before, after


def _listed(parts: Iterator[tuple[GivenPart, str]]) -> list[PartChange]:
    """A file that several installs give is listed once."""
    changes: dict[tuple[int, str, str, str], PartChange] = {}
    for part, what in parts:
        change = PartChange(kind=part.kind, name=part.name, path=part.path, what=what, plugin=part.plugin)
        key = _KINDS.index(part.kind), part.name, part.path, what
        if key not in changes or not changes[key].plugin:
            changes[key] = change
    return [changes[key] for key in sorted(changes)]


def _introduction(part: GivenPart) -> str:
    if source := part.values.get("source") if part.kind == "plugin" else None:
        return f"from {source}" + (f" at {pin}" if (pin := part.values.get("pin")) else ", not pinned")
    if part.listed:
        return f"listed in {part.path}"
    return f"in the plugin {part.plugin}" if part.plugin else f"in {part.path}"


def _differences(old: GivenPart, new: GivenPart) -> Iterator[str]:
    for key, then, now in (("name", old.name, new.name), ("plugin", old.plugin, new.plugin)):
        if then != now:
            yield f"{key}: {then or 'none'} → {now or 'none'}"
    if old.hosts and old.hosts != new.hosts:
        yield f"hosts: {', '.join(old.hosts)} → {', '.join(new.hosts) or 'none, until it is installed'}"
    for key in {**old.values, **new.values}:
        if old.values.get(key) != new.values.get(key):
            yield f"{key}: {_contrast(redact(old.values.get(key, '')), redact(new.values.get(key, '')))}"
    keys = [key for key in {**old.digests, **new.digests} if old.digests.get(key) != new.digests.get(key)]
    if declared := [key for key in keys if not key.startswith(_FILE)]:
        yield f"{', '.join(declared)} changed"
    if files := _changed_files(old, new):
        rest = f" and {len(files) - _MOST_FILES} more" if len(files) > _MOST_FILES else ""
        yield f"files that it reaches changed: {', '.join(files[:_MOST_FILES])}{rest}"


def _changed_files(old: GivenPart, new: GivenPart) -> list[str]:
    """A file that has only moved, with its plugin, is the same file."""
    then, now = (
        {key.removeprefix(_FILE): digest for key, digest in part.digests.items() if key.startswith(_FILE)}
        for part in (old, new)
    )
    differing = sorted({*then.items()} ^ {*now.items()})
    moved = {digest for path, digest in differing if path not in now} & {d for p, d in differing if p not in then}
    return list(dict.fromkeys(path for path, digest in differing if digest not in moved))


def _contrast(old: str, new: str) -> str:
    """Long values are shown from a little before the place where they part."""
    start = 0
    if max(len(old), len(new)) > _LONGEST_VALUE:
        shared = len(list(takewhile(bool, map(eq, old, new))))
        start = old.rfind(" ", 0, max(0, shared - _WORDS_BEFORE)) + 1
    return " → ".join(shorten("…" * bool(start) + text[start:], _LONGEST_VALUE) or "unset" for text in (old, new))
