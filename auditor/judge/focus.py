"""`check PATH`: keeps, of the whole repository's findings, those that concern the paths.

The rules see every shared file and every frontmatter, as in a full run. So a path does not change what they find.
"""

import json

from msgspec.structs import replace

from auditor.judge.context import Context
from auditor.judge.engine import Outcome
from auditor.judge.installs import installs_of
from auditor.model.facts import Facts
from auditor.model.findings import Finding
from auditor.model.focus import EntrySpan, Focus
from auditor.model.tables import Row
from auditor.model.tables.files import Mention
from auditor.model.tables.hooks import CommandPath
from auditor.model.tables.plugins import Plugin, PluginOffer
from auditor.model.tables.routes import HiddenSkill, RouteFact
from auditor.parse.names import lineage, parent, reached_from, within


def keep_focus(
    context: Context, focus: Focus, outcomes: list[Outcome], findings: list[Finding]
) -> tuple[Facts, list[Outcome], list[Finding]]:
    """`findings` has one for each hit of the `outcomes`, in their order."""
    concern, whole = _Concern(context, focus), context.facts
    hits = [hit for outcome in outcomes for hit in outcome.hits]
    findings = [finding for hit, finding in zip(hits, findings, strict=True) if concern.has_row(hit.row)]
    outcomes = [
        outcome._replace(
            hits=[hit for hit in outcome.hits if concern.has_row(hit.row)], unread=concern.of_paths(outcome.unread)
        )
        for outcome in outcomes
    ]
    facts = replace(
        whole.keeping(lambda row: isinstance(row, RouteFact) or concern.has_row(row)),
        narrowed_by="paths",
        other_skills=[skill.folder or "." for skill in whole.skills if skill.folder not in focus.skills],
        within=sorted({*focus.within, *focus.settings}),
        unread=[each for each in whole.unread if concern.has_path(each.path)],
        left_out=concern.of_paths(whole.left_out),
        unchecked=concern.of_paths(whole.unchecked),
        uncommitted=concern.of_paths(whole.uncommitted),
        whole=whole,
    )
    return facts, outcomes, findings


class _Concern:
    """What lies at the paths, and whatever decides whether users get that: its plugin's settings, and its routes."""

    def __init__(self, context: Context, focus: Focus) -> None:
        facts, installs = context.facts, installs_of(context)
        self._focus, self._skills = focus, set(focus.skills)
        self._all_skills = {skill.folder for skill in facts.skills}
        started = {row.target for row in facts.rows(CommandPath) if row.path in focus.settings and row.target}
        named_by = {row.path: row.names for row in facts.rows(Mention)}
        self._settings = {*focus.settings, *reached_from(started, lambda path: named_by.get(path, ()))}
        ways = [[install.route for install in installs.of_skill(folder)] for folder in focus.skills]
        ways += [[each.route for each in installs.all if each.plugin_root == folder] for folder in focus.plugins]
        self._commands = {(route.path, route.line) for routes in ways for route in routes if route.kind == "command"}
        # What lies only behind failing routes gives notes, so the errors at their causes must not be left out.
        self._causes = {route.cause for routes in ways if all(each.cause for each in routes) for route in routes}

    def has_row(self, row: Row) -> bool:
        focus = self._focus
        if _lies_in(row.path, focus.paths):
            return True
        if row.folder is not None:
            return row.folder in self._skills
        if isinstance(row, HiddenSkill) and parent(row.entry) in self._skills:
            return True
        if isinstance(row, Plugin | PluginOffer):
            return row.root in focus.plugins
        if row.path in self._causes:
            return True
        if row.path in focus.marketplaces:
            entries = _entries_of(row, focus.marketplaces[row.path])
            return not entries or any(entry.in_focus for entry in entries)
        return (row.path, row.line) in self._commands or self._has_file(row.path)

    def _has_file(self, path: str) -> bool:
        skill = next((folder for folder in lineage(path) if folder in self._all_skills and folder != "."), None)
        return path in self._settings or (skill in self._skills if skill else _lies_in(path, self._focus.within))

    def has_path(self, path: str) -> bool:
        """For a gap, which may also be a folder around what is asked about."""
        focus = self._focus
        is_around = any(within(each, path) for each in (*focus.paths, *focus.skills))
        skill = next((folder for folder in lineage(path) if folder in self._all_skills), None)
        is_asked = _lies_in(path, focus.paths) or skill in self._skills
        return is_around or is_asked or path in focus.marketplaces or self._has_file(path)

    def of_paths(self, reasons: dict[str, str]) -> dict[str, str]:
        return {path: reason for path, reason in reasons.items() if self.has_path(path)}


def _lies_in(path: str, places: list[str]) -> bool:
    return any(within(path, place) for place in places)


def _entries_of(row: Row, entries: list[EntrySpan]) -> list[EntrySpan]:
    """The entries of a marketplace that a row is about; none for the marketplace itself. Some may share a line."""
    for index, entry in enumerate(entries):
        if row.subject.startswith((f"plugins[{index}]", f"plugins[{entry.name}]")):
            return [entry]
    start = max((entry.line for entry in entries if entry.line <= (row.line or 0)), default=0)
    near = [entry for entry in entries if entry.line == start]
    value = json.dumps(getattr(row, "written", None) or getattr(row, "name", ""), ensure_ascii=False)
    exact = [entry for entry in near if value in entry.text]
    return [] if value == '""' else exact or [entry for entry in near if value[1:-1] in entry.text]
