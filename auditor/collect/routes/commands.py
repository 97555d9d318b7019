"""The `install_commands` rows."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import takewhile

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.plugins import KNOWN as PLUGINS
from auditor.collect.inventory.plugins import read_object
from auditor.collect.plugins.entries import named_entries
from auditor.collect.routes.checkout import KNOWN, Checkout
from auditor.collect.routes.copies import COPIERS, host_folders, read_clone, read_copy, with_the_user
from auditor.collect.routes.forms import read_form
from auditor.collect.routes.session import Session
from auditor.collect.rows import Rows
from auditor.model.tables.routes import InstallCommand
from auditor.parse.file_kinds import kind_by_name
from auditor.parse.knowledge import load_each
from auditor.parse.names import basename, join, within
from auditor.parse.typed_commands import Typed, typed_commands
from auditor.system.tree import Kind, Tree

# A page without one of these has no install command, and a line without one of those is not part of any.
_PAGE_SIGNS = rb"plugin|skill|extensions|install|setup|/agents|/commands|\.claude"
_LINE_SIGNS = r"plugin|skill|extension|marketplace|install|setup|link|sync|\.claude|\b(?:cd|git|cp|ln|mkdir) |\./"


def read_commands(inventory: Inventory, checkout: Checkout, rows: Rows) -> list[InstallCommand]:
    pages: dict[tuple[str, str], list[Typed]] = {}
    # A skill may be a copy from elsewhere, with its own README. One that gives this repository's address is not.
    of_skills = [folder for folder, skill in inventory.skills.items() if not skill.hidden] if checkout.stated else []
    tops = dict.fromkeys([".", *inventory.plugins, *(root for _, root in inventory.marketplaces.values())])
    for path, folder in _pages(inventory.tree, dict.fromkeys([*tops, *of_skills])):
        with rows.reading(path, InstallCommand):
            text = inventory.tree.text_at(path)
            is_ours = folder in tops or any(address.encode() in text.lower() for address in checkout.stated)
            if is_ours and re.search(_PAGE_SIGNS, text):
                pages[path, folder] = typed_commands(text, _LINE_SIGNS, tuple(PLUGINS["sample_languages"]))

    def read() -> list[InstallCommand]:
        found: list[InstallCommand] = []
        for (path, folder), typed in pages.items():
            with rows.reading(path, InstallCommand):
                on_page = _Page(inventory, checkout, path, folder).read(typed)
                found += on_page if folder in tops else filter(_names_what_it_installs, on_page)
        return found

    commands = read()
    if shown := set(_shown_by_names(commands, inventory, checkout)):
        # A marketplace in a sister repository may have the same names. Only what is cloned and copied from is surely
        # this one, and only if the pages never give its stated address.
        is_renamed = len(shown) == 1 and not any(row.repository in checkout.stated for row in commands)
        cloned = {row.repository for row in commands if row.does == "copy"}
        checkout.learnt = {repository: is_renamed and repository in cloned for repository in shown}
        commands = read()
    return [
        row for row in commands if (row.hosts or row.into) and (row.source != "other" or row.does == "add_marketplace")
    ]


def _names_what_it_installs(row: InstallCommand) -> bool:
    """A skill's README also has the commands of the skill's own work, which say nothing of how it is installed."""
    return row.does != "other" and (row.source == "this" or row.does == "install_plugin")


def _pages(tree: Tree, tops: Iterable[str]) -> Iterator[tuple[str, str]]:
    """The pages that may say how to install, each with the folder that it is about."""
    seen, is_page = set(), cache(re.compile(KNOWN["pages"]).fullmatch)
    for top in tops:
        held = tree.entries_of(top)
        for folder in (top, *(join(top, name) for name in KNOWN["page_folders"] if name in held)):
            for name in sorted(filter(is_page, tree.folders.get(folder, ()))):
                kind, real = tree.locate(join(folder, name))
                if kind is Kind.FILE and real not in seen and not tree.is_passed_over(real):
                    seen.add(real)
                    yield real, top


class _Page:
    def __init__(self, inventory: Inventory, checkout: Checkout, path: str, folder: str) -> None:
        self._inventory, self._path = inventory, path
        self._session = Session(checkout, folder)
        self._rows: list[InstallCommand] = []

    def read(self, commands: list[Typed]) -> list[InstallCommand]:
        for typed in commands:
            self._session.enter_block(typed.block)
            self._note_uses(typed)
            known = len(self._rows)
            self._read(typed)
            for row in self._rows[known:]:
                row.certain &= not typed.in_paragraph and not self._is_of_a_sample(row)
        return [*self._named_folders(), *self._rows]

    def _read(self, typed: Typed) -> None:
        session, (program, *rest) = self._session, typed.words
        row = InstallCommand(path=self._path, line=typed.line, words=list(typed.words))
        if program == "cd" and rest:
            session.change_folder(rest[0])
        elif program == "mkdir":
            session.made.update(map(session.absolute, rest))
        elif program == "rm" or (program == "mv" and not with_the_user(session.absolute(typed.words[-1]))):
            session.removed.update(map(session.absolute, rest))
        elif program == "git" and rest[:1] == ["clone"]:
            # A clone to no host's folder may still show what the repository is called. `read_commands` drops it.
            read_clone(row, session)
            self._rows.append(row)
        elif program in COPIERS:
            self._rows += [row] if read_copy(row, session, self._inventory) else []
        else:
            self._rows += list(read_form(self._path, typed, session, self._inventory)) or self._as_script(row)

    def _is_of_a_sample(self, row: InstallCommand) -> bool:
        """Whether it installs a plugin, or from a marketplace, that exists only in a sample on the page."""
        text = self._inventory.tree.text_at(self._path)
        names = row.operands[0].split("@") if row.does == "install_plugin" and row.operands else []
        return any(f'"name": "{name}"'.encode() in text and not self._session.checkout.has_name(name) for name in names)

    def _note_uses(self, typed: Typed) -> None:
        """A copy that a later command runs, copies on or hands to a host was only a first step."""
        program, *rest = typed.words
        if program == "cd" or program in KNOWN["idle_programs"] or not any(row.copies for row in self._rows):
            return
        words = rest[:-1] if program in COPIERS else typed.words
        used = [place for word in words if word[:1] != "-" and (place := with_the_user(self._session.absolute(word)))]
        for row in self._rows if used else ():
            row.staged |= any(within(path, place) for place in row.copies.values() for path in used)

    def _as_script(self, row: InstallCommand) -> list[InstallCommand]:
        tree, is_run = self._inventory.tree, row.words[0] in KNOWN["interpreters"]
        for word in row.words[1:] if is_run else row.words[:1] if "/" in row.words[0] else ():
            steps = word.split("/")
            if re.fullmatch(KNOWN["scripts"], steps[-1]) and kind_by_name(steps[-1]) in ("source", None):
                ends = ("/".join(steps[at:]) for at in range(len(steps)) if steps[at] not in ("", ".", ".."))
                paths = (*self._session.local(word).paths[:1], *ends)
                if script := next((path for path in paths if tree.locate(path).kind is Kind.FILE), ""):
                    found = list(_folders_in(tree.text_or_nothing(script)))
                    row.into = list(dict.fromkeys(place for _, place, _ in found))
                    row.hosts = list(dict.fromkeys(id for _, _, hosts in found for id in hosts))
                    row.source, row.target = "this", script
                    return [row]
        return []

    def _named_folders(self) -> Iterator[InstallCommand]:
        """Prose may say where skills go, in words that are no command."""
        text = self._inventory.tree.text_at(self._path)
        said = {place for row in self._rows if row.source != "other" for place in row.into}
        # A folder that a copy takes from is not one that skills go to.
        copying = {row.line for row in self._rows if row.copies}
        for offset, place, hosts in _folders_in(text):
            if place not in said and (line := text.count(b"\n", 0, offset) + 1) not in copying:
                said.add(place)
                yield InstallCommand(path=self._path, line=line, words=[place], hosts=hosts, into=[place])


def _folders_in(text: bytes) -> Iterator[tuple[int, str, list[str]]]:
    """Where a text names a host's folder of skills, that folder with the user, and its hosts."""
    text = text.replace(b"\\", b"/")
    for folder, (holds, hosts) in host_folders().items():
        name, at = folder.encode(), -1
        while holds == "skills" and (at := text.find(name, at + 1)) >= 0:
            if not text[at + len(name) : at + len(name) + 1].isalnum():
                before = text[max(0, at - 30) : at].decode(errors="ignore")
                yield at, f"~/{folder}" if re.search(rf"(?:{KNOWN['home']})\"?/$", before) else folder, hosts


def _shown_by_names(commands: list[InstallCommand], inventory: Inventory, checkout: Checkout) -> Iterator[str]:
    """The addresses from which the commands take plugins, skills or paths that are here."""
    doubtful = [at for at, row in enumerate(commands) if row.repository and row.repository not in checkout.stated]
    bodies = [read_object(inventory.tree, path) for path in inventory.marketplaces] if doubtful else []
    markets = {body["name"] for body in bodies if isinstance(body.get("name"), str)}
    listed = {entry["name"] for body in bodies for entry in named_entries(body).values()}
    for at in doubtful:
        row = commands[at]
        later = _following(commands, at)
        if row.does == "add_marketplace":
            plugin = next((each.operands[0] for each in later if each.does == "install_plugin"), "")
            name, _, market = plugin.partition("@")
            # Where no address is stated, a repository that is called after what it lists is this one.
            is_namesake = not checkout.stated and name in listed and basename(row.repository) in (*listed, *markets)
            is_shown = market in markets or is_namesake
        elif row.does == "add_skills":
            names = row.options.get("skills") or [basename(row.operands[0])] * (row.operands[0].count("/") > 1)
            is_shown = bool(names) and all(name in inventory.by_name for name in names)
        else:
            is_shown = row.words[0] == "git" and any(each.does == "copy" and each.copies for each in later[:1])
        if is_shown and checkout.may_be(row.repository):
            yield row.repository


def _following(commands: list[InstallCommand], at: int) -> list[InstallCommand]:
    """The rest of a command's page, down to the next one with an address of its own."""
    on_page = takewhile(lambda row: row.path == commands[at].path, commands[at + 1 :])
    return list(takewhile(lambda row: not row.repository or row.does == "install_plugin", on_page))


def borrowers(commands: list[InstallCommand]) -> list[str]:
    """The hosts that the commands install plugins for."""
    of_plugins = (row for row in commands if row.does.endswith(("_plugin", "_marketplace")) and row.source != "other")
    return [id for id in dict.fromkeys(row.hosts[0] for row in of_plugins) if "plugins" in load_each("hosts")[id]]
