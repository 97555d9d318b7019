"""Markdown surfaces: an index that links to skills or spells out their paths."""

import posixpath
import re

from auditor.collect.inventory.inventory import Inventory
from auditor.collect.inventory.owners import ENTRY, Owner
from auditor.collect.surfaces.register import Register
from auditor.model import limits
from auditor.model.tables.surfaces import Listing
from auditor.parse.destinations import link_path
from auditor.parse.markdown import Document
from auditor.parse.mentions import WIDE_PUNCTUATION
from auditor.parse.names import basename, parent, resolve
from auditor.parse.text import LineIndex
from auditor.system.tree import Kind

_WORD = re.compile(rb"[\w./\x80-\xff-]+")
_FORGE_PREFIX = re.compile(r".*?/(?:tree|blob)/[^/]+/")


def read_index(inventory: Inventory, path: str, data: bytes, *, by_name: bool) -> Register:
    register, document, lines = Register(text=data), Document(data), LineIndex(data)
    here = parent(path)
    for link in document.links:
        if written := link_path(link.destination):
            target = posixpath.normpath(written.lstrip("/") if written.startswith("/") else f"{here}/{written}")
            if skill := inventory.at(target):
                register.folders.add(skill.folder)
            elif _is_missing_skill(inventory, target, written):
                register.listings.append(
                    Listing(path=path, line=lines.at(link.start), about="skill", written=written, found="nothing")
                )
    spans = [(region.start, data[region.start : region.end]) for region in document.regions if region.kind == "span"]
    words = [(match.start(), match[0]) for match in _WORD.finditer(data) if by_name or b"/" in match[0]]
    for start, word in [*words, *spans]:
        region = document.region_at(start)
        if (region and region.kind == "comment") or len(word) > limits.PATH_CHARS:
            continue
        whole = word.decode().strip("` ")
        for text in [whole] if word.isascii() else {whole, *WIDE_PUNCTUATION.split(whole)}:
            if by_name:
                names = [name.strip("_") for name in re.findall(r"[\w-]+(?:\.[\w-]+)*", text)] + [text]
                register.folders.update(skill.folder for name in names for skill in inventory.by_name.get(name, ()))
            # A top-level skill's path is a bare word, which in prose is only its name.
            if ("/" in text or word.startswith(b"`")) and (skill := _spelt_out(inventory, here, text)):
                register.folders.add(skill.folder)
    return register


def _spelt_out(inventory: Inventory, here: str, word: str) -> Owner | None:
    if word.startswith("//") and (prefix := _FORGE_PREFIX.match(word)):
        word = word[prefix.end() :]
    word = word.strip("_").rstrip(".").removesuffix("/" + ENTRY).strip("/")
    if basename(word) not in inventory.by_name and parent(word) not in inventory.parents:
        return None
    return inventory.at(posixpath.normpath(word)) or inventory.at(resolve(here, word))


def _is_missing_skill(inventory: Inventory, target: str, written: str) -> bool:
    if inventory.tree.locate(target).kind is not Kind.MISSING or re.search(r"[{}<>*$]", written):
        return False
    if basename(target) == ENTRY:
        return True
    # Beside top-level skills, a missing folder could have been anything.
    return "." not in basename(target) and parent(target) != "." and parent(target) in inventory.parents
