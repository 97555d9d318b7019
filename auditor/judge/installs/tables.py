"""The `routes`, `routed_skills` and `hidden_skills` rows."""

from msgspec.structs import asdict

from auditor.judge.context import Context
from auditor.judge.coverage import of_skills
from auditor.judge.installs.delivery import Delivery
from auditor.judge.installs.hiding import hidden_skills
from auditor.judge.installs.installs import Installs, installs_of
from auditor.model.tables import Coverage
from auditor.model.tables.hosts import RoutedSkill
from auditor.model.tables.routes import HiddenSkill, RehearsedCommand, RoutePart


def join_routes(context: Context) -> tuple[list[RehearsedCommand], Coverage]:
    chosen = {*(context.request.hosts or context.config.hosts or ())}
    rows = [
        RehearsedCommand(
            path=route.path,
            line=route.line,
            command=route.command,
            hosts=list(install.hosts),
            state=route.state,
            reason=route.reason,
            fault=route.fault,
            instead=route.instead,
            served=not chosen or not chosen.isdisjoint(install.hosts),
        )
        for install in installs_of(context).all
        if (route := install.route).kind == "command" and context.facts.covers(route.path)
    ]
    return rows, Coverage()


def join_routed_skills(context: Context) -> tuple[list[RoutedSkill], Coverage]:
    delivery = Delivery(context)
    rows = [RoutedSkill(**asdict(skill)) for skill in context.facts.skills]
    for row in rows:
        folder = row.folder or "."
        row.unrouted, row.offered_apart = not delivery.installs_with(folder), delivery.is_offered_apart(folder)
        add_plugins(row, installs_of(context))
    return rows, of_skills(context.facts)


def add_plugins(row: RoutedSkill, installs: Installs) -> None:
    folder = row.folder or "."
    plugins = installs.plugins_with(folder)
    row.searched_from = max((each.search_around(folder) for each in plugins), key=len, default="")
    row.given_by = sorted({each.route.name for each in plugins if folder not in each.passed_over})


def join_hidden_skills(context: Context) -> tuple[list[HiddenSkill], Coverage]:
    facts, rows = context.facts, {}
    audited = {skill.path: skill for skill in facts.skills}
    sizes = {row.path: row.text_bytes for row in facts.rows(RoutePart)}
    for install in installs_of(context).all:
        for loser, winner in hidden_skills(install).items():
            skill, first = audited.get(loser.path), audited.get(winner.path)
            if facts.covers(winner.path) or skill:
                row = HiddenSkill(
                    path=winner.path, kind=winner.kind, name=loser.name, entry=loser.path, hosts=list(install.hosts)
                )
                row.command_bytes = sizes.get(winner.path, 0)
                row.command_percent = 100 * row.command_bytes // max(skill.entry_bytes, 1) if skill else 0
                row.is_a_copy = bool(skill and first and skill.description == first.description)
                rows[winner.path, loser.path] = row
    return list(rows.values()), Coverage()
