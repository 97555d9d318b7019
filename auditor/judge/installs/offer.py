"""All that a repository's installs give, in the form in which two revisions are compared."""

from collections import defaultdict

from auditor.judge.context import Context
from auditor.judge.installs.install import Install
from auditor.judge.installs.installs import installs_of
from auditor.model.review import GivenPart, PartKind
from auditor.model.tables.review import Trait
from auditor.model.tables.routes import Marketplace


def offered(context: Context) -> list[Install]:
    """The installs that deliver, but not those of a plugin that the repository's own marketplace leaves out."""
    with_marketplace = {row.host for row in context.facts.rows(Marketplace) if row.root == "." and not row.borrowed}
    installs = (install for install in installs_of(context).all if install.delivers)
    return [each for each in installs if each.route.kind != "manifest" or with_marketplace.isdisjoint(each.hosts)]


def given_parts(context: Context) -> list[GivenPart] | None:
    """None if the facts lack the parts' traits, or hold those of some skills only."""
    facts = context.facts.whole or context.facts
    if not facts.has(Trait.table) or facts.narrowed_by:
        return None
    traits: dict[tuple[str, ...], list[Trait]] = defaultdict(list)
    for row in facts.rows(Trait):
        traits[row.kind, row.path, row.name].append(row)
    parts: dict[tuple[str, ...], GivenPart] = {}

    def add(kind: PartKind, name: str, path: str, install: Install) -> None:
        plugin = "" if kind in ("plugin", "route") else install.plugin
        # A plugin is one part, however many hosts have a manifest of it.
        key = (kind, name) if kind == "plugin" else (kind, name, path, plugin)
        if key not in parts:
            rows = traits.get((kind, path, name)) or traits.get((kind, path, ""), [])
            values, digests = {r.key: r.value for r in rows if r.value}, {r.key: r.digest for r in rows if r.digest}
            parts[key] = GivenPart(kind=kind, name=name, path=path, plugin=plugin, values=values, digests=digests)
        parts[key].listed |= kind == "plugin" and install.route.kind == "entry"
        if install.route.kind != "command" and (kind == "plugin" or install.route.kind == "folder"):
            parts[key].hosts = sorted({*parts[key].hosts, *install.hosts})

    for install in offered(context._replace(facts=facts)):
        route = install.route
        if route.kind in ("entry", "manifest"):
            add("plugin", route.name or install.plugin, route.path, install)
        elif route.kind == "command" and not install.is_presumed:
            add("route", route.command, route.path, install)
        for part in install.parts:
            add(*part, install)
    return [parts[key] for key in sorted(parts)]
