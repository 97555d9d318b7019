"""A skill's SKILL.md: its `skills` row, and the rows of its frontmatter."""

import codecs
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress

from auditor.collect.documents.keys import REQUIRED, key_rows, value_rows
from auditor.collect.inventory.bundle import Bundle
from auditor.collect.inventory.layout import layout_fields
from auditor.collect.inventory.shipping import why_unshipped
from auditor.collect.page import Page
from auditor.collect.rows import Rows
from auditor.model.errors import MalformedError, UnreadableError
from auditor.model.tables.skills import Key, Skill, Value
from auditor.parse.frontmatter import Frontmatter, head_of, read_frontmatter
from auditor.parse.names import basename, join
from auditor.parse.text import Content, sketch
from auditor.parse.yaml_nodes import parse_yaml
from auditor.system.tree import Kind

_NAME_LINE = re.compile(rb"\nname:.*")
SETTINGS_FILE = re.compile(r"agents/[^/]+\.ya?ml")


def read_entry(bundle: Bundle, rows: Rows) -> None:
    skill = bundle.owner
    row = Skill.unread(
        path=skill.entry,
        folder=skill.folder,
        skill=bundle.inventory.name(skill),
        entry_name=basename(skill.entry),
        placement="root" if skill.folder == "." else "nested" if skill.nested else "top",
        scaffold=skill.scaffold,
        set_aside=any(map(why_unshipped, f"/{skill.folder}".rpartition("/skills/")[2].split("/")[:-1])),
        plugin=skill.plugin,
        entry_is_link=bundle.files.get(skill.entry) is Kind.LINK,
        aliases=bundle.inventory.links_by_target.get(skill.folder, []),
        asked_for=bundle.inventory.is_named(skill.folder),
        **layout_fields(bundle),
    )
    with rows.reading(skill.entry, Key, Value):
        content = bundle.content(skill.entry)
        row.sketch = sketch(_NAME_LINE.sub(b"", content.text, count=1))
        frontmatter = describe_entry(row, content)
        if frontmatter.is_read:
            _add_keys(row, frontmatter, rows)
        else:
            rows.lacks(skill.entry, "its frontmatter cannot be read", Key, Value)
    if join(skill.folder, "agents") in bundle.tree.folders:
        row.settings = list(settings_of(bundle))
    if rows.wants(Skill, "headings"):
        with rows.reading(skill.entry):
            row.headings = [title for _, title in Page(bundle, skill.entry).document.titles()]
    rows.add(row)


def describe_entry(row: Skill, content: Content) -> Frontmatter:
    """Fills in what the file's bytes say."""
    row.byte_order_mark = content.raw.startswith(codecs.BOM_UTF8)
    row.encoding, row.entry_bytes = content.encoding, len(content.raw)
    row.crlf = content.raw.startswith(b"\r\n", content.raw.find(b"\n") - 1)
    frontmatter = read_frontmatter(content.text, content.encoding)
    row.disputed = frontmatter.disputed
    row.head = head_of(content.text) if row.disputed or len(frontmatter.values) > len(REQUIRED) else ""
    row.frontmatter, row.frontmatter_detail = frontmatter.state, frontmatter.detail
    row.frontmatter_line = frontmatter.line
    if (name := frontmatter.values.get("name")) and name.type == "number" and name.text == row.skill:
        # A folder may be called 2048.
        frontmatter = frontmatter._replace(values=frontmatter.values | {"name": name._replace(type="text")})
    if frontmatter.is_read:
        _add_values(row, frontmatter)
    return frontmatter


def _add_values(row: Skill, frontmatter: Frontmatter) -> None:
    row.name, row.name_line, row.namesake = frontmatter.text("name"), frontmatter.line_of("name"), ""
    row.name_parts, row.name_strays = row.name.split("-"), _strays(row.name)
    row.name_is_folder = unicodedata.normalize("NFKC", row.name) == unicodedata.normalize("NFKC", row.skill)
    row.description, row.description_line = frontmatter.text("description"), frontmatter.line_of("description")
    row.description_chars = len(row.description)
    row.description_comment = frontmatter.values["description"].comment if row.description else ""
    row.plain_keys = [key for key, value in frontmatter.values.items() if value.plain and key in REQUIRED]


def _add_keys(row: Skill, frontmatter: Frontmatter, rows: Rows) -> None:
    rows.add(*key_rows(frontmatter, row.path, row.folder or ".", scaffold=row.scaffold))
    if rows.wants(Skill, "keys"):
        row.keys = list(frontmatter.values)
    if rows.wants(Value):
        rows.add(*value_rows(frontmatter, row.path, row.folder or "."))


def settings_of(bundle: Bundle) -> Iterator[str]:
    for path in bundle.files:
        if SETTINGS_FILE.fullmatch(inner := bundle.inner(path)):
            yield from turned_off(inner, bundle.text_or_nothing(path))


def turned_off(file: str, text: bytes) -> Iterator[str]:
    # A host ignores settings that it cannot read.
    with suppress(MalformedError, UnreadableError):
        tables = parse_yaml(text.decode()) if b"false" in text.lower() else None
        for name, table in tables.items() if isinstance(tables, dict) else ():
            if isinstance(table, dict):
                yield from (f"{file}:{name}.{key}=false" for key in table if table[key] is False)


def _strays(name: str) -> str:
    # Marks are the vowels and accents of many scripts.
    allowed = ("Ll", "Lo", "Lm", "Mn", "Mc", "Nd")
    return "".join(dict.fromkeys(char for char in name if char != "-" and unicodedata.category(char) not in allowed))
