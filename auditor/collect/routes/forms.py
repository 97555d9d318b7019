"""Fits a command to the forms under `install.commands` in the hosts' files."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.plugins import HOSTS
from auditor.collect.routes.checkout import KNOWN, Meant, as_typed, is_placeholder
from auditor.collect.routes.session import Session
from auditor.model.tables.routes import InstallCommand
from auditor.parse.addresses import parse_address
from auditor.parse.knowledge import load_each
from auditor.parse.names import basename, parent
from auditor.parse.typed_commands import Typed

Form = dict[str, Any]
_PLUGIN_NAME = r"(?!git@[\w.-]+:)[^./\\~$@][^/\\@]*(@.*)?"


@cache
def _forms() -> list[tuple[str, str, Form]]:
    hosts = load_each("hosts").items()
    return [
        (id, name, form) for id, host in hosts for name, form in host.get("install", {}).get("commands", {}).items()
    ]


def read_form(path: str, typed: Typed, session: Session, inventory: Inventory) -> Iterator[InstallCommand]:
    """A row for each source of a command that fits a form."""
    text = " ".join(typed.words)
    # To compile every form's pattern would slow the start of a small audit.
    program = typed.words[0].lstrip("/").partition("@")[0]
    fitting = {
        host: (name, form, found[0].count(" ") + 1)
        for host, name, form in reversed(_forms())
        if program in form["starts"] and (found := re.match(rf"(?:{form['starts']})(?= |$)", text))
    }
    if not fitting:
        return
    host = _host_of_slash(path, typed, fitting, inventory) if text[0] == "/" else next(iter(fitting), "")
    if host not in fitting:
        return
    name, form, length = fitting[host]
    operands, options = _split(typed.words[length:], form)
    if not operands and "source" not in options and form.get("does", "other").endswith(("_marketplace", "_plugin")):
        return
    for own in [[each] for each in options.get("source", ())] or [operands]:
        row = InstallCommand(path=path, line=typed.line, words=list(typed.words), hosts=[host])
        row.does = form.get("does", "other")
        row.form, row.operands, row.options = name, own, dict(options)
        if own and not _names_a_plugin(row):
            _add_source(row, session, inventory)
        elif own and (market := own[0].partition("@")[2].lower()):
            named = (each for each in sorted(session.checkout.stated) if market in (each, basename(each)))
            row.repository = next(named, "")
        values = [each for role in ("skills", "agents", "marketplace") for each in options.get(role, ())]
        names = [*(own[0].split("@") if own and _names_a_plugin(row) else ()), *values]
        row.certain &= not any(is_placeholder(each) and not session.checkout.has_name(each) for each in names)
        # A release's archive may hold a manifest that the repository's CI makes.
        if form.get("needs_manifest") and row.repository and HOSTS[host].get("installs_releases"):
            row.certain &= not any(host in word for word in inventory.upkeep)
        yield row


def _host_of_slash(path: str, typed: Typed, fitting: dict[str, Any], inventory: Inventory) -> str:
    """Several agents have the same slash commands. The text above one says which is meant, or else the marketplace."""
    hosts = sorted(fitting)
    for text in (*typed.context, path):
        if named := [id for id in hosts if id in text.lower()]:
            return named[0]
        if re.search(KNOWN["other_agents"], text):
            return ""
    served = {host for host, _ in inventory.marketplaces.values()}
    return next((id for id in hosts if id in served), hosts[0] if hosts else "")


def _split(words: tuple[str, ...], form: Form) -> tuple[list[str], dict[str, list[str]]]:
    roles = {
        flag: (role, arity)
        for arity in ("flags", "values", "lists")
        for role, flags in form.get(arity, {}).items()
        for flag in flags
    }
    operands, options = list[str](), dict[str, list[str]]()
    role, arity = "", "flags"
    for word in words:
        flag, equals, value = word.partition("=")
        if word.startswith("-"):
            is_known = flag in roles and not (equals and roles[flag][1] == "lists")
            role, arity = roles[flag] if is_known else ("unknown", "flags")
            options.setdefault(role, []).extend([value] if equals else [])
            arity = "flags" if equals else arity
        elif arity == "flags":
            operands.append(word)
        else:
            options[role].append(word)
            arity = arity if arity == "lists" else "flags"
    return operands, options


def _names_a_plugin(row: InstallCommand) -> bool:
    """As `name` or `name@marketplace`, rather than by a path or an address."""
    return row.does == "install_plugin" and bool(re.fullmatch(_PLUGIN_NAME, row.operands[0]))


def _add_source(row: InstallCommand, session: Session, inventory: Inventory) -> None:
    meant = Meant("unknown")
    for word in row.operands[: 2 if row.does == "add_marketplace" else 1]:
        meant = meant if meant.source == "this" else _meant_by(word, row, session, inventory)
    row.source, row.target, row.certain = meant.source, meant.target, meant.certain
    row.exists = meant.source != "this" or bool(meant.paths)
    if len(meant.paths) == 1:
        row.target = meant.paths[0]
    if not row.exists:
        row.meant = session.checkout.moved(row.target)


def _meant_by(word: str, row: InstallCommand, session: Session, inventory: Inventory) -> Meant:
    checkout, address = session.checkout, parse_address(word.removeprefix("@"))
    if address:
        row.repository = address.repository
        is_skill = row.does == "add_skills" and address.after_at
        if is_skill:
            row.options["skills"] = [*row.options.get("skills", ()), address.after_at]
        branch = address.branch or "".join(row.options.get("revision", ())) or ("" if is_skill else address.after_at)
        path = "".join(row.options.get("path", ())) or address.path
        if row.does == "add_skills" and "://" in word and "/tree/" not in word and "path" not in row.options:
            path = "."  # the installer passes over the rest of any other web address
        remote = checkout.remote(address.repository, path, branch)
        if remote.source == "this" or address.is_full or row.does in ("add_skills", "other"):
            return remote
    elif row.does in ("add_skills", "other") and re.fullmatch(r"\w[\w-]*", word) and not checkout.has_name(word):
        return Meant("unknown" if is_placeholder(word) or row.does == "other" else "other")
    elif re.fullmatch(r"[<{][\w -]+[>}]/[\w.-]+", word) and row.does != "load_plugin":
        return Meant("unknown")  # an address whose owner is left to the reader
    elif "://" in as_typed(word):
        return Meant("other" if checkout.stated and not re.search("[<{$]", word) else "unknown")
    markets = {root for _, root in inventory.marketplaces.values()}
    local = session.local(word, markets if row.does == "add_marketplace" else inventory.plugins)
    if address and row.does == "add_marketplace":
        return remote
    if row.does == "add_marketplace" and local.target in inventory.marketplaces:
        root = inventory.marketplaces[local.target][1]
        return Meant("this", root, (root,), certain=False)
    if address and local.source != "this":
        return remote
    # From a plugin's page, `.` or `..` may be meant from anywhere.
    is_vague = not as_typed(word).strip("./") and parent(row.path) != "." and row.does == "add_marketplace"
    return local._replace(certain=local.certain and not is_vague)
