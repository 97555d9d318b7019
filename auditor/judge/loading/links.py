"""The `lost_links` rows."""

from msgspec.structs import asdict

from auditor.judge.context import Context
from auditor.judge.hosts.profile import load_hosts
from auditor.judge.loading.places import Places
from auditor.model.tables import Coverage
from auditor.model.tables.hosts import LinkPlace, LostLink
from auditor.model.tables.plugins import Plugin
from auditor.parse.names import relative


def join_lost_links(context: Context) -> tuple[list[LostLink], Coverage]:
    hosts, places = load_hosts(), Places(context)
    plugins = {plugin.root: plugin.hosts for plugin in context.facts.rows(Plugin)}
    rows = []
    for link in context.facts.rows(LinkPlace):
        shelf = places.shelf(link.path)
        if shelf and shelf.own:
            losers = [id for id in shelf.hosts if link.stands_for == "entry" and not hosts[id].file.linked]
        elif relative(link.path, link.plugin or ".").startswith("."):
            continue  # another tool's folder
        else:
            installers = {*plugins[link.plugin], *places.delivery.chosen} if link.plugin in plugins else set()
            losers = [id for id, host in hosts.items() if id in installers and host.install.symbolic_links == "dropped"]
        if losers:
            serious = not set(losers).isdisjoint(places.delivery.served(link.path))
            in_place = bool(shelf and shelf.own)
            rows.append(
                LostLink(**asdict(link), lost_by="search" if in_place else "install", hosts=losers, serious=serious)
            )
    return rows, Coverage()
