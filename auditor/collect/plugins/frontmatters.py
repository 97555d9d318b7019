"""Finds the frontmatter of skills and agents that a host holds to a shape."""

from collections.abc import Iterator
from contextlib import suppress

from auditor.collect.inventory.bundle import Bundle
from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.plugins import HOSTS, KNOWN
from auditor.collect.inventory.scope import Scope
from auditor.collect.plugins.commands import Origin
from auditor.collect.plugins.parts import is_note, pages_of
from auditor.collect.plugins.shapes import settings_of
from auditor.collect.plugins.sources import frontmatter_file
from auditor.model.errors import MalformedError, UnreadableError
from auditor.parse.data import Located
from auditor.parse.frontmatter import head_of, read_frontmatter
from auditor.parse.names import within

Found = tuple[Origin, Located, str]


def of_skill(bundle: Bundle) -> Iterator[Found]:
    skill, host = bundle.owner, KNOWN["project"]["host"]
    plugin = None if skill.hidden else bundle.inventory.plugins.get(skill.plugin)
    is_read = host in plugin.hosts if plugin else not skill.hidden or within(skill.folder, KNOWN["project"]["skills"])
    if is_read and not skill.scaffold:
        folder = plugin.folder if plugin else skill.folder
        origin = Origin(skill.entry, host, folder, skill=skill.folder, copied=not plugin)
        yield from _with_signs(origin, bundle.text_or_nothing(skill.entry), HOSTS[host]["skill"])


def of_agents(inventory: Inventory, scope: Scope) -> Iterator[Found]:
    """What cannot be read is for the table of agents to say."""
    for plugin in inventory.plugins.values():
        for host in (host for host in plugin.hosts if "agent" in HOSTS[host]):
            for path, name in pages_of(inventory.tree, plugin, "agents", host).items():
                if scope.covers(path) and ":" not in name and not is_note(path):
                    with suppress(UnreadableError):
                        origin = Origin(path, host, plugin.folder)
                        yield from _with_signs(origin, inventory.tree.text_at(path), HOSTS[host]["agent"])


def _with_signs(origin: Origin, text: bytes, shape: str) -> Iterator[Found]:
    head = head_of(text)
    if any(sign in head for sign in settings_of(shape).get("signs", [""])):
        frontmatter = read_frontmatter(head.encode())
        # A repair makes text of the faulty value, which does no harm to a description.
        is_sound = frontmatter.is_read and frontmatter.line in (None, frontmatter.line_of("description"))
        if is_sound or (frontmatter.state == "absent" and head.strip()):
            with suppress(MalformedError):
                yield origin, frontmatter_file(origin.path, frontmatter.source), shape
