"""Reads one skill into rows."""

import codecs
import os
import re
import unicodedata
from contextlib import suppress

from auditor.collect.documents.keys import REQUIRED, key_rows
from auditor.collect.documents.mentions import BUNDLE_FOLDERS
from auditor.collect.documents.references import References
from auditor.collect.documents.resolver import Resolver
from auditor.collect.inventory.bundle import Bundle
from auditor.collect.inventory.layout import Layout
from auditor.collect.inventory.owners import Inventory, Owner
from auditor.collect.scripts.imports import Imports
from auditor.collect.scripts.modules import Modules
from auditor.model.config import Config
from auditor.model.errors import UnreadableError
from auditor.model.facts import SkillFacts, Unread
from auditor.model.tables import File, Role, Skill, Symlink
from auditor.parse.file_kinds import is_shell, kind_by_name, role_of
from auditor.parse.frontmatter import read_frontmatter
from auditor.parse.names import basename, extension, to_disk
from auditor.parse.text import count_lines, shorten, sketch
from auditor.system import git
from auditor.system.tree import Kind, Tree

# Their shells start them without the executable bit.
_WINDOWS_SCRIPTS = ("ps1", "bat", "cmd")
_NAME_LINE = re.compile(rb"\nname:.*")


class SkillReader:
    def __init__(self, inventory: Inventory, config: Config) -> None:
        self._inventory = inventory
        self._layout = Layout(inventory, config)
        self._modules = Modules(inventory)

    def weight(self, skills: list[Owner]) -> int:
        """A guess at the cost of reading them, most of which is parsing Python."""
        return sum(self._inventory.count_files(skill, ".py") for skill in skills)

    def read(self, skills: list[Owner]) -> SkillFacts:
        facts = SkillFacts.empty()
        for skill in skills:
            bundle = Bundle(self._inventory, skill)
            self._read_entry(bundle, facts)
            self._read_files(bundle, facts)
        return facts

    def _read_entry(self, bundle: Bundle, facts: SkillFacts) -> None:
        skill = bundle.skill
        row = Skill(
            path=skill.entry,
            folder=skill.folder,
            skill=self._inventory.name(skill),
            entry_name=basename(skill.entry),
            placement="root" if skill.folder == "." else "nested" if skill.nested else "top",
            scaffold=skill.scaffold,
            frontmatter=None,
            description_chars=None,
            **self._layout.fields(bundle),
        )
        facts.skills.append(row)
        try:
            content = bundle.content(skill.entry)
            row.byte_order_mark = content.raw.startswith(codecs.BOM_UTF8)
            row.sketch = sketch(_NAME_LINE.sub(b"", content.text, count=1))
            frontmatter = read_frontmatter(content.text, content.encoding)
        except UnreadableError as error:
            facts.unread.append(Unread(skill.entry, str(error), ["keys"]))
            row.byte_order_mark = row.description_comment = row.namesake = None
            return
        row.frontmatter, row.frontmatter_detail = frontmatter.state, frontmatter.detail
        row.frontmatter_line = frontmatter.line
        if frontmatter.state != "read":
            facts.unread.append(Unread(skill.entry, "its frontmatter cannot be read", ["keys"]))
            row.description_comment = row.namesake = None
            return
        name = frontmatter.values.get("name")
        if name and name.type == "number" and name.text == row.skill:
            frontmatter.values["name"] = name._replace(type="text")  # a folder may be called 2048
        row.name, row.name_line = frontmatter.text("name"), frontmatter.line_of("name")
        row.name_parts, row.name_strays = row.name.split("-"), _strays(row.name)
        row.name_is_folder = unicodedata.normalize("NFKC", row.name) == unicodedata.normalize("NFKC", row.skill)
        row.description, row.description_line = frontmatter.text("description"), frontmatter.line_of("description")
        row.description_chars = len(row.description)
        row.description_comment = frontmatter.values["description"].comment if row.description else ""
        row.plain_keys = [key for key, value in frontmatter.values.items() if value.plain and key in REQUIRED]
        facts.keys += key_rows(frontmatter, skill.entry, skill.folder, scaffold=skill.scaffold)

    def _read_files(self, bundle: Bundle, facts: SkillFacts) -> None:
        resolver = Resolver(bundle, self._modules)
        references, imports = References(bundle, resolver), Imports(bundle, resolver)
        files = []
        for path, kind in bundle.files.items():
            is_entry = path == bundle.skill.entry
            if kind is Kind.LINK:
                facts.symlinks.append(symlink_row(bundle.tree, path, bundle.skill.folder))
                if not is_entry:
                    continue
            role = _role(bundle, path)
            tables = ["files"]
            try:
                row = _file_row(bundle, path, role)
                files.append(row)
                tables = []
                if row.kind == "markdown":
                    references.read(path, role)
                elif (path.endswith(".py") and row.kind != "data") or _runs_python(row):
                    imports.read(path, role)
            except UnreadableError as error:
                markdown = kind_by_name(path) == "markdown"
                python = path.endswith(".py") or "." not in basename(path)
                tables += ["references"] if markdown else ["scripts", "imports"] if python else []
                facts.unread.append(Unread(path, str(error), tables))
        chmods = _chmod_words(bundle, files) if references.run_directly else set()
        for row in files:
            if row.path in references.run_directly and extension(row.path) not in _WINDOWS_SCRIPTS:
                row.run_from = references.run_directly[row.path]
                row.executable = row.executable or _executable_in_git(bundle.tree, row.path)
                row.made_executable = not chmods.isdisjoint([basename(row.path).encode(), b"*"])
        facts.files += files
        facts.references += references.rows
        facts.scripts += imports.scripts
        facts.imports += imports.rows


def symlink_row(tree: Tree, path: str, folder: str | None) -> Symlink:
    place, text = tree.locate(path), tree.link_text(path) or ""
    row = Symlink(
        path=path, folder=folder, points_to=f"/…/{basename(text)}" if os.path.isabs(text) else text, leads=None
    )
    if place.kind is not Kind.UNKNOWN:
        row.leads = "inside" if place.exists else "outside" if place.kind is Kind.OUTSIDE else "nowhere"
    return row


def _strays(name: str) -> str:
    # Marks are the vowels and accents of many scripts.
    allowed = ("Ll", "Lo", "Lm", "Mn", "Mc", "Nd")
    return "".join(dict.fromkeys(char for char in name if char != "-" and unicodedata.category(char) not in allowed))


def _role(bundle: Bundle, path: str) -> Role:
    if bundle.skill.scaffold:
        return "template"
    if path == bundle.skill.entry:
        return "working"
    inner = bundle.inner(path)
    role = role_of(inner)
    # Notes in capitals, and the documents of a repository that is itself a skill, are for its maintainers
    # unless SKILL.md sends the agent to them.
    for_people = inner.removesuffix(".md").isupper() and "/" not in inner
    for_people = for_people or (bundle.skill.folder == "." and inner.partition("/")[0] not in BUNDLE_FOLDERS)
    if role == "working" and for_people and inner.endswith(".md"):
        with suppress(UnreadableError):
            return (
                role if basename(inner).lower().encode() in bundle.content(bundle.skill.entry).text.lower() else "about"
            )
    return role


def _file_row(bundle: Bundle, path: str, role: Role) -> File:
    kind = kind_by_name(bundle.inner(path))
    row = File(path=path, folder=bundle.skill.folder, kind=kind or "binary", role=role)
    if kind in ("data", "binary") or (kind is None and bundle.tree.size(path) > 1024 * 1024):
        return row
    raw, mode, text, row.encoding = bundle.content(path)
    if b"\0" in text[:8192] and path != bundle.skill.entry:
        row.kind = "binary"
        return row
    if kind is None:
        row.kind = "source" if text.startswith(b"#!") else "data"
    if row.kind == "data" or (len(raw) < 1024 and bundle.is_lfs_pointer(path)):
        row.kind = "data"
        return row
    row.lines = count_lines(text)
    row.executable = bool(mode & 0o100) and os.name != "nt"
    first_line = raw[:512].partition(b"\n")[0] if raw.startswith(b"#!") else b""
    row.shell = is_shell(path, first_line)
    row.shebang = shorten(first_line.decode(errors="replace").rstrip(), 200)
    row.shebang_line = 1 if first_line else None
    if first_line.endswith(b"\r"):
        row.shebang_cr = _committed_with_cr(bundle.tree, path)
        row.executable = row.executable or bundle.tree.modes.get(path) == "100755"
    return row


def _runs_python(row: File) -> bool:
    return "." not in basename(row.path) and ("python" in row.shebang or "uv run" in row.shebang)


def _committed_with_cr(tree: Tree, path: str) -> bool:
    """A checkout on Windows may add the CR, which then does not ship."""
    committed = git.ask(tree.root, "cat-file", "blob", ":./" + to_disk(path)) if path in tree.modes else None
    return committed is None or committed.partition(b"\n")[0].endswith(b"\r")


def _executable_in_git(tree: Tree, path: str) -> bool:
    # Windows has no such bit, so there only git can tell that it is missing.
    return tree.modes.get(path, "100755" if os.name == "nt" else "") == "100755"


def _chmod_words(bundle: Bundle, files: list[File]) -> set[bytes]:
    texts = (bundle.content(row.path).text for row in files if row.kind == "markdown")
    return {
        word for text in texts for line in re.findall(rb"chmod.*", text) for word in re.findall(rb"\*|[\w.-]+\w", line)
    }
