"""The `command_paths` and `started_files` rows: where the paths in a hook's or server's command lead."""

import posixpath
import re
from typing import Any, Literal, NamedTuple

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.plugins import HOSTS, KNOWN, read_object
from auditor.collect.plugins.invocation import Use, uses_in
from auditor.collect.rows import Rows
from auditor.collect.scripts.starting import WINDOWS_SCRIPTS, shebang_fields
from auditor.model.tables.files import File
from auditor.model.tables.hooks import CommandPath, Start, StartedFile
from auditor.parse.file_kinds import role_of
from auditor.parse.knowledge import load_knowledge
from auditor.parse.names import basename, climbs, extension, join, parent, relative, resolve, within
from auditor.parse.shell_words import Word
from auditor.parse.text import Content
from auditor.system.tree import Kind

_WORDS = load_knowledge("knowledge/commands")
# The endings of the scripts that `plugin_files` holds.
_READ = ("py", "sh", "bash", "")


class Origin(NamedTuple):
    path: str
    host: str
    # The plugin's, the marketplace's or the project's.
    folder: str
    in_plugin: bool = True
    # The skill whose frontmatter it is. One in no plugin is `copied` to a place that its commands may well name.
    skill: str | None = None
    copied: bool = False


class Commands:
    def __init__(self, inventory: Inventory, rows: Rows) -> None:
        self._inventory, self._tree, self._rows = inventory, inventory.tree, rows
        self._started: set[str] = set()

    def read(self, origin: Origin, line: int, kind: Literal["hook", "server"], settings: dict[str, Any]) -> list[str]:
        """Gives the files of the repository that the command runs."""
        uses, scripts = list(uses_in(kind, settings)), []
        tested = {use.word.text for use in uses if use.role == "tested"}
        for use in uses:
            base, rest = _start(origin, use.word)
            runs = use.role in ("program", "script")
            if base == "relative" and use.folder:
                base, above = _start(origin, use.folder)
                base, rest = base if runs and base in ("plugin", "project") else None, posixpath.join(above, rest)
            is_file = "/" in use.word.text or use.role == "script"
            if base is None or (not (runs and is_file) and (base in ("relative", "home") or not _is_rooted(use.word))):
                continue
            if origin.copied and base in ("home", "project"):
                continue
            row = CommandPath(
                folder=origin.skill,
                path=origin.path,
                line=line,
                host=origin.host,
                kind=kind,
                in_plugin=origin.in_plugin,
                written=use.word.text,
                base=base,
                runs=runs,
                optional=use.word.text in tested,
            )
            if not HOSTS[origin.host].get("fills_variables"):
                _add_quoting(row, use)
            if base == "unset" and f"{row.variable}=" in str(settings.get("command")):
                continue
            if base == "home" and (inside := self._in_the_marketplace_s_clone(origin, rest)):
                row.target = inside
            elif not re.search(r"[$*?`{]", rest):
                self._follow(row, origin, resolve(origin.folder, rest.replace("\\", "/")))
            if row.runs and (row.exists is False or row.ignored):
                row.built = self._is_built(origin, row.target, settings)
            if row.meant or base == "unset":
                row.instead = _instead(row, row.meant or rest, in_shell=use.in_shell)
            self._rows.add(row)
            if runs and row.target and row.exists and not row.ignored:
                scripts.append(self._tree.locate(row.target).path)
                if use.role == "program":
                    is_alone = sum(each.role == "program" for each in uses) == 1
                    by_sh = kind == "hook" and is_alone and HOSTS[origin.host].get("hooks_run_in_sh", False)
                    self._add_started(scripts[-1], origin, str(settings.get("command")), by_sh=by_sh)
        return scripts

    def _in_the_marketplace_s_clone(self, origin: Origin, from_home: str) -> str:
        """The file of this repository that a path reaches through the host's clone of its marketplace, or empty."""
        plugin, clones = self._inventory.plugins.get(origin.folder), HOSTS[origin.host].get("marketplace_clones")
        if not (clones and plugin and origin.in_plugin and origin.host in plugin.marketplaces):
            return ""
        clone = f"{clones}/{read_object(self._tree, plugin.marketplaces[origin.host]).get('name')}/"
        path = from_home.removeprefix(clone)
        return path if path != from_home and self._tree.locate(path).exists else ""

    def _follow(self, row: CommandPath, origin: Origin, target: str) -> None:
        tree = self._tree
        if row.base not in (("plugin",) if origin.in_plugin else ("project", "relative")):
            if row.runs and (row.base != "relative" or HOSTS[origin.host].get("starts_in") == "project"):
                row.meant = self._own_file(row, origin, target)
            return
        made = _WORDS["installed_folders"] + ([] if origin.in_plugin else _WORDS["built_folders"])
        row.optional = row.optional or any(name in made for name in target.split("/"))
        row.target, row.installed = target, not climbs(target) and within(target, origin.folder)
        place = tree.locate(target)
        row.exists = None if place.kind is Kind.UNKNOWN else place.exists
        row.ignored = place.exists and tree.is_ignored(place.path)
        if row.exists is False and row.runs:
            namesake = tree.namesake(target, origin.folder)
            # What a build has yet to make is not some other file of that name.
            built = set(relative(target, origin.folder).split("/")).intersection(_WORDS["built_folders"])
            row.meant = namesake if built.issubset(namesake.split("/")) else ""

    def _is_built(self, origin: Origin, target: str, settings: dict[str, Any]) -> bool:
        """By the command itself, or by a hook of its plugin or a script that such a hook names."""
        tree, name = self._tree, basename(target)
        if re.search(KNOWN["builds"], f"{settings.get('command')} {settings.get('args', '')}".rpartition(name)[0]):
            return True
        is_output = not set(target.split("/")).isdisjoint(_WORDS["built_folders"])
        if not origin.in_plugin or (is_output and HOSTS[origin.host].get("installs_releases")):
            return origin.in_plugin
        files = [origin.path, *(join(origin.folder, path) for path in HOSTS[origin.host]["parts"]["hooks"])]
        hooks = "\n".join(tree.text_at(path).decode() for path in files if path.endswith(".json"))
        named = (join(origin.folder, path) for path in re.findall(r'ROOT\}?\\?"?/([\w./-]+)', hooks))
        scripts = [tree.text_at(path).decode() for path in named if tree.size(path) < 1 << 20 and path != target]
        texts = [hooks, *scripts] if is_output else [script for script in scripts if name in script]
        return any(re.search(KNOWN["builds"], text) for text in texts)

    def _own_file(self, row: CommandPath, origin: Origin, target: str) -> str:
        """The file of the plugin that a path on the user's machine seems to stand for."""
        tree, may_be_users = self._tree, row.base in ("relative", "project")
        if within(target, origin.folder) and tree.locate(target).kind is Kind.FILE:
            found = relative(target, origin.folder)
        elif origin.copied and may_be_users:
            return ""
        else:
            found = tree.namesake(target, origin.folder)
            is_beside = parent(join(origin.folder, found)) == parent(origin.path) and parent(target) == origin.folder
            if may_be_users and not is_beside and not ("/" in found and target.endswith("/" + found)):
                return ""
        # A template is there to be copied into the user's project.
        return found if role_of(found) == "working" else ""

    def _add_started(self, path: str, origin: Origin, command: str, *, by_sh: bool) -> None:
        """`by_sh` says that `sh` starts it on every system, with no other command to fall back on."""
        tree, inventory = self._tree, self._inventory
        if path in self._started or tree.locate(path).kind is not Kind.FILE or tree.is_passed_over(path):
            return
        self._started.add(path)
        with self._rows.reading(path, StartedFile):
            is_script = extension(path) in _WORDS["script_endings"] or tree.size(path) < 1 << 20
            content = tree.content(path) if is_script else Content(b"", 0o755, b"", "utf-8")
            file = File(path=path, kind="source", **shebang_fields(tree, path, content))
            # A batch file that is a shell script too starts, remarks apart, with a line that both pass over.
            for_windows = extension(path) in WINDOWS_SCRIPTS and not (
                by_sh and re.match(rb"#!|(?:#.*\n)*(?::(?!:)|::;)", content.text)
            )
            self._rows.add(
                StartedFile(
                    path=path,
                    started_from=origin.path,
                    executable=file.executable or for_windows or "chmod " in command,
                    windows_only=for_windows and by_sh,
                    shebang=file.shebang,
                    shebang_cr=file.shebang_cr,
                    before_shebang=file.before_shebang,
                    in_files=bool(inventory.skill_of(path) or (inventory.plugin_of(path) and extension(path) in _READ)),
                )
            )


def _instead(row: CommandPath, path: str, *, in_shell: bool) -> str:
    """How to name a file of the plugin or project. Without a shell, a project's command starts in the project."""
    own = HOSTS[row.host]["root_variables"] if row.in_plugin else KNOWN["project"]["variables"]
    start = f"${{{row.variable if row.variable in own else own[0]}}}" if row.in_plugin or in_shell else "."
    word = f"{start}/{path}".removesuffix("/")
    return f'"{word}"' if in_shell else word


def _is_rooted(word: Word) -> bool:
    return bool(word.variables) or bool(re.match(_WORDS["someones_home"], word.text))


def _start(origin: Origin, word: Word) -> tuple[Start | None, str]:
    """What a word starts from, if that can be told, and the rest of it."""
    text, host = word.text, HOSTS[origin.host]
    if re.match(_WORDS["someones_home"], text):
        return "someones_home", text.replace("\\", "/").rpartition("/")[2]
    if text.startswith("~/"):
        return "home", text[2:]
    if not word.variables or word.variables[0].start:
        return None if re.match(r"[/~%-]|\w:|.*[$`]", text) else "relative", text
    variable = word.variables[0]
    rest = text[variable.end :].lstrip("/\\")
    if variable.name in host["root_variables"] and origin.in_plugin:
        return "plugin", rest
    if variable.name in KNOWN["project"]["variables"]:
        return "project", rest
    if variable.name == "HOME":
        return "home", rest
    is_for_plugin = re.search(r"(?i)(plugin|skill)_?(root|dir|path)", variable.name) and not variable.has_default
    return "unset" if is_for_plugin and "starts_in" in host else None, rest


def _add_quoting(row: CommandPath, use: Use) -> None:
    if use.word.variables and not use.word.variables[0].start:
        variable = use.word.variables[0]
        row.variable = variable.name
        if use.role == "tested" and variable.quoting == "none":
            return  # it may be within [[ ]], and is written again where it is run
        if use.in_shell:
            row.quoting = "safe" if variable.quoting == "double" else variable.quoting
        elif not variable.braced:
            row.quoting = "no_braces"
