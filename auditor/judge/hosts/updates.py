"""Whether an installed plugin, or a skill that an installer copied, is still what its source offers."""

import shlex

from auditor.model.installed import FoundPlugin, InstalledPlugin, Locked, LockState, Update
from auditor.model.machine import Plugins
from auditor.parse.versions import version_order


def installed_plugin(plugin: FoundPlugin, known: Plugins, chars: int) -> InstalledPlugin:
    update, reason = _update(plugin, known)
    row = InstalledPlugin(
        name=plugin.name,
        marketplace=plugin.marketplace,
        folder=plugin.folder,
        off=plugin.off,
        needs_trust=plugin.needs_trust,
        version=plugin.version,
        chars=chars,
        update=update,
        reason=reason,
    )
    if offer := plugin.offer:
        row.refreshed = offer.refreshed
        row.refresh = typed(known.commands.get("refresh", ""), plugin) if offer.refreshed else ""
        if update in ("available", "stuck"):
            row.remedy = typed(known.commands.get("reinstall" if update == "stuck" else "update", ""), plugin)
            row.diff = shlex.join(["auditor", "diff", plugin.folder, offer.folder]) if offer.folder else ""
    return row


def typed(command: str, plugin: FoundPlugin) -> str:
    """One of a host's commands, for this plugin."""
    words = {"id": plugin.id, "market": plugin.marketplace, "scope": plugin.scope}
    return command.format_map({key: shlex.quote(word) for key, word in words.items()})


def _update(plugin: FoundPlugin, known: Plugins) -> tuple[Update, str]:
    offer = plugin.offer
    if not offer:
        return "unknown", "no marketplace on this machine lists it" if plugin.folder else "it is not installed"
    if offer.folder == plugin.folder:
        return "current", "it is read in place"
    # An entry's version says nothing of files that are known to be the same, unless the host goes by it.
    is_settled = offer.differs is False and not (known.updates_by_version and offer.folder)
    if offer.version and offer.version != plugin.version and not is_settled:
        change = f"the marketplace has {offer.version}" + (plugin.version and f", and this is {plugin.version}")
        # What has no version is installed under its commit, which has no order.
        is_earlier = "." in plugin.version and version_order(offer.version) < version_order(plugin.version)
        return "unknown" if is_earlier else "available", change
    if offer.differs is None:
        return "unknown", "its files come from another place than its marketplace"
    if not offer.differs:
        return "current", ""
    if offer.version and known.updates_by_version:
        return "stuck", f"the marketplace has other content under the same version, {offer.version}"
    return "available", "the marketplace has other content"


def lock_state(locked: Locked) -> LockState | None:
    """The hash is that of the source, so an untouched copy misses it if the installer has left a file out."""
    if not locked.is_listed:
        return "missing"
    if locked.matches is None:
        return None
    if locked.matches or locked.is_untouched:
        return "intact"
    return "edited" if locked.has_later_file else "differs"
