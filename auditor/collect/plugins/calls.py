"""The `called_names` rows of calls that name something of this repository in a way that its host may not take."""

import re
from collections.abc import Iterator

from auditor.collect.inventory.bundle import Bundle
from auditor.collect.inventory.plugins import HOSTS, Plugin
from auditor.collect.page import Page
from auditor.collect.plugins.offers import Offer, servers_of
from auditor.collect.plugins.sources import frontmatter_at
from auditor.model.tables.plugins import CalledName, Form
from auditor.parse.markdown import body_start

_NAME = rb"([\w-]++(?::[\w-]++)*+)(?![<{$*./])"
_AGENT = rb"""subagent_type["'`*]{0,3} ?[:=] ?["'`* ]{0,4}""" + _NAME
_FORKED = rb"""\nagent: *["']?""" + _NAME
_SKILL = rb"""Skill\((?<!\wSkill\()\{?\s*(?:["']?(?:skill|name|command)["']? ?[:=] ?)?["'`]?/?""" + _NAME
_TOOL = rb"mcp__(?!plugin_)([\w-]+?)(?:__|(?![\w-]))"


def calls_in(page: Page, offers: dict[str, Offer]) -> Iterator[CalledName]:
    """A skill in a hidden folder is the project's, whatever plugin lies around it."""
    bundle, owner, path, text = page.bundle, page.bundle.owner, page.path, page.text
    plugin = None if owner.kind == "skill" and owner.hidden else bundle.inventory.plugins.get(owner.plugin)
    if plugin and not any(HOSTS[host].get("prefixes_names") for host in plugin.hosts):
        return
    own = plugin.declared("name") if plugin else ""
    for match in re.finditer(_SKILL, text) if b"Skill(" in text else ():
        prefix, _, name = (written := match[1].decode()).rpartition(":")
        callee = _page_of(bundle, offers.get(prefix or own), name, is_bare=not prefix)
        if callee and callee not in (path, owner.entry) and match.start() >= body_start(text):
            row = CalledName(**page.at(match.start()), written=written, plugin=prefix or own, name=name, form="skill")
            row.called, row.for_users = True, frontmatter_at(bundle.tree, callee).is_for_users
            yield row
    if plugin and own:
        for start, form, written, meant in (*_agents(text, own, offers), *_tools(bundle, text, plugin, own)):
            row = CalledName(**page.at(start), written=written, plugin=own, name=written, meant=meant, form=form)
            # To be listed among the tools is a use of a tool, and no call of an agent.
            is_set = _is_a_setting(text, start)
            row.exists, row.called = False, not is_set if form == "agent" else is_set or path.endswith(".json")
            yield row


def _is_a_setting(text: bytes, start: int) -> bool:
    keys = re.findall(rb"\n([\w-]+):", text[:start]) if start < body_start(text) else []
    return bool(keys) and keys[-1].lower().endswith((b"tools", b"hooks"))


def _page_of(bundle: Bundle, offer: Offer | None, name: str, *, is_bare: bool) -> str:
    """The one skill or command that a name stands for."""
    pages = [path for path, each in offer.files.items() if each == name and name not in offer.agents] if offer else []
    pages = pages or [skill.entry for skill in bundle.inventory.by_name.get(name, ()) if is_bare]
    return pages[0] if len(pages) == 1 else ""


def _agents(text: bytes, own: str, offers: dict[str, Offer]) -> Iterator[tuple[int, Form, str, str]]:
    head = text[: body_start(text)] if b"\ncontext: fork" in text else b""
    for match in (*re.finditer(_FORKED, head), *(re.finditer(_AGENT, text) if b"subagent_type" in text else ())):
        name = match[1].decode()
        homes = [own] if name in offers[own].agents else [each for each in offers if name in offers[each].agents]
        is_hosts = any(name in host.get("own_agents", ()) for host in HOSTS.values())
        if homes and not is_hosts:
            yield match.start(1), "agent", name, f"{homes[0]}:{name}"


def _tools(bundle: Bundle, text: bytes, plugin: Plugin, own: str) -> Iterator[tuple[int, Form, str, str]]:
    """A page that has both spellings is written for both ways to get the server."""
    servers = servers_of(bundle.tree, plugin) if b"mcp__" in text else ()
    for match in re.finditer(_TOOL, text) if servers else ():
        meant = re.sub(r"[^\w-]", "_", f"mcp__plugin_{own}_{match[1].decode()}")
        if match[1].decode() in servers and meant.encode() not in text:
            yield match.start(), "tool", f"mcp__{match[1].decode()}", meant
