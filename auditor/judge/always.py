"""What is in every conversation beside the prompts: each host's listing, and what each plugin adds for its users."""

from collections.abc import Iterable, Iterator

from auditor.judge.context import Context
from auditor.judge.hosts import load_hosts
from auditor.judge.loading.listings import Kit, Listings, entries
from auditor.judge.loading.states import host_table
from auditor.model.cost import HostListing, PluginListing
from auditor.model.tables.powers import Power
from auditor.model.tables.sizes import Introduction
from auditor.model.tables.skills import Skill
from auditor.parse.knowledge import load_knowledge


class Always:
    def __init__(self, context: Context) -> None:
        self._context, self._listings = context, Listings(context)
        self._kits = self._listings.kits()
        events = tuple(load_knowledge("knowledge/context")["always"]["hook_events"])
        powers = context.facts.rows(Power)
        self._hooks = [row for row in powers if row.kind == "hook" and row.value.lower().startswith(events)]

    def hosts(self) -> Iterator[HostListing]:
        facts, table, chosen = self._context.facts, host_table(self._context), self._listings.places.delivery.chosen
        states = {skill.path: table.states(skill.folder or ".") for skill in facts.skills}
        for id, host in load_hosts().items():
            if not host.installer and id in (chosen or [id]):
                skills = [s for s in self._given_to(id) if states[s.path][id].state not in ("hidden", "dropped")]
                shown = {skill.path for skill in skills}
                built_in = sum(host.listing.built_in.values())
                prefixes = sum(
                    len(f"{kit.name}:")
                    * len(list(entries(host, (s for s in kit.skills if s.path in shown), kit.others)))
                    for kit in self._kits
                    if kit.is_plugin and host.listing.prefixes
                )
                yield HostListing(
                    host=id,
                    skills=len(skills),
                    chars=built_in + sum(entry.chars for entry in entries(host, skills, facts.rows(Introduction))),
                    budget=host.listing_budget or None,
                    past_budget=host.listing.past_budget if host.listing_budget else "",
                    built_in_chars=built_in,
                    prefix_chars=prefixes,
                )

    def _given_to(self, id: str) -> list[Skill]:
        """A host that no route is for is taken to get what the others get. A route that fails counts as mended."""
        delivery, skills = self._listings.places.delivery, self._context.facts.skills
        installs = {skill.path: delivery.installs_with(skill.folder or ".") for skill in skills}
        offered = (each for each in self._listings.places.installs.all if each.route.kind != "folder")
        is_served = any(id in each.hosts and each.names("skill") for each in offered)

        def is_given(skill: Skill) -> bool:
            if readers := self._readers(skill):
                return id in readers or any(each.plugin and id in each.hosts for each in installs[skill.path])
            return skill.asked_for or any(not is_served or id in (each.hosts or [id]) for each in installs[skill.path])

        return list(filter(is_given, skills))

    def _readers(self, skill: Skill) -> list[str]:
        """The hosts that read the skill where it lies, if that is in their own folders and nowhere else."""
        shelves = [self._listings.places.shelf(path) for path in (skill.folder or ".", *skill.aliases)]
        own = [shelf for shelf in shelves if shelf and shelf.own]
        return [id for shelf in own for id in shelf.hosts] if len(own) == len(shelves) else []

    def plugins(self) -> Iterator[PluginListing]:
        is_about_skills = self._context.facts.narrowed_by == "--skills"
        for kit in (kit for kit in self._kits if kit.skills or not is_about_skills):
            row = self._listings.of(kit)
            if kit.is_plugin or row.fullest:
                yield PluginListing(
                    folder=kit.root,
                    host=row.fullest,
                    percent=row.percent,
                    name=kit.name,
                    is_plugin=kit.is_plugin,
                    always_chars=self._of_kit(kit, row.meant_for),
                    not_counted=self.hooks("plugin", kit.root),
                )

    def _of_kit(self, kit: Kit, meant_for: list[str]) -> int:
        hosts = [id for id in meant_for if id in load_hosts()] or list(load_hosts())
        shown = {skill.path: skill for id in hosts for skill in self._listings.listed(kit, id)}
        return _chars(shown.values(), kit.others, kit.prefix and f"{kit.prefix}:")

    def project_chars(self) -> int:
        facts = self._context.facts
        skills = [skill for kit in self._kits if not kit.is_plugin for skill in kit.skills]
        return _chars(skills, (row for row in facts.rows(Introduction) if not row.plugin))

    def loose_chars(self) -> int:
        in_kits = {skill.path for kit in self._kits for skill in kit.skills}
        return _chars((skill for skill in self._context.facts.skills if skill.path not in in_kits), ())

    def hooks(self, owner_kind: str, owner: str) -> list[str]:
        """What such a hook prints is put into the context, and cannot be known without running it."""
        own = (row for row in self._hooks if (row.owner_kind, row.owner) == (owner_kind, owner))
        return sorted({f"a {row.value.split()[0].rstrip(':')} hook in {row.path}" for row in own})


def _chars(skills: Iterable[Skill], others: Iterable[Introduction], prefix: str = "") -> int:
    named = [(skill.name or skill.skill, skill.description_chars or 0) for skill in skills]
    named += [(row.name, row.description_chars) for row in others]
    return sum(len(prefix + name) + chars for name, chars in named)
