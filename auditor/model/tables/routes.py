"""The ways in which a repository offers its content. A narrowed audit keeps these tables whole."""

from typing import Any, Literal

from auditor.model.tables.declaration import Row, table

PartKind = Literal["skill", "command", "agent", "hook", "server"]

_OF_ROUTES: dict[str, Any] = {
    "of": "repository",
    "reader": "routes.reader:read_routes",
    "coverage": "everything",
    "always": True,
}


class RouteFact(Row, kw_only=True):
    """Levels follow from these rows, so they do not depend on which skills are audited."""


class Refusable(RouteFact, kw_only=True):
    host: str
    """The host that reads it."""
    borrowed: bool = False
    """Whether it is written for another host, and this one reads it only because a README's command says so."""
    refusal: str = ""
    """Why the host refuses it, or empty."""
    refusal_path: str = ""
    """The file that the refusal is about."""


@table("marketplaces", subject="host", **_OF_ROUTES)
class Marketplace(Refusable, kw_only=True):
    """One row per marketplace and host that is sent to it."""

    root: str
    """The folder that a user adds."""
    name: str = ""
    """Its name, which follows the `@` in an install command."""


@table("plugin_routes", subject="key", **_OF_ROUTES)
class PluginRoute(Refusable, kw_only=True):
    """One row per host and entry of a marketplace, and per host and manifest of a plugin."""

    key: str
    """What its rows in `route_parts` call it."""
    listed: bool = False
    """Whether it is an entry of the marketplace at `path`. Otherwise `path` is the plugin's manifest."""
    name: str = ""
    """The name by which it is installed."""
    prefix: str = ""
    """The name that goes before those of its parts."""
    root: str = ""
    """The folder that is copied; empty if the entry's source lies elsewhere or is missing."""
    manifest: str = ""
    """The manifest that the host reads there, or empty."""
    skills: list[str] = []
    """The folders that the host takes for skills, or searches for them."""
    inert: bool = False
    """Whether the refusal comes only when the plugin is loaded, after an install that succeeds."""


@table("route_parts", subject="name", **_OF_ROUTES)
class RoutePart(RouteFact, kw_only=True):
    """One row per command, agent, hook event and server that a plugin, or the project's own folder, gives a host."""

    kind: PartKind
    """Which it is."""
    name: str
    """Its name, by its path or its key."""
    routes: list[str] = []
    """The `key` of each row of `plugin_routes` that gives it; empty for the project's own."""


@table("skill_places", **_OF_ROUTES)
class SkillPlace(RouteFact, kw_only=True):
    """One row per folder in which a host can meet a skill, and that `skills` lacks. `path` is that folder."""

    real: str
    """The skill's own folder, which differs where a symbolic link leads to it."""
    name: str = ""
    """The name in its frontmatter, where an install command may go by that."""
