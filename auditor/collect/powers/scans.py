"""What the text of a command or a script shows: addresses, variables and unpinned packages."""

import re
from collections.abc import Iterator
from itertools import pairwise

from auditor.model.powers import PowerKind
from auditor.parse.hidden import spelt_out
from auditor.parse.knowledge import load_knowledge
from auditor.parse.memo import scan
from auditor.parse.secrets import redact_command
from auditor.parse.text import encodable

POWERS = load_knowledge("knowledge/powers")
_PACKAGES, _PROGRAMS = POWERS["packages"], POWERS["programs"]
_ADDRESS = rb"""://(?<=[a-z]://)(?<!file://)(?:[^\s/"'`]*@)?((?:[a-zA-Z\d-]+\.)+[a-zA-Z\d-]+|localhost)\b(?![$@{])"""
# As in `curl -fsSL get.example.org | sh`. The options are those that take no file's name.
_FETCHERS = (b"curl ", b"wget ", b"irm ", b"iwr ")
_WITHOUT_SCHEME = rb"""(?:%s) *(?:-(?:[fsSLkq]+|q?O ?-|useb) +)*["']?((?:[a-zA-Z\d-]+\.)+[a-zA-Z]{2,})\b""" % b"|".join(
    _FETCHERS
)
_IN_SHELL = rb"\$(?<!\\\$)\{?([A-Z][A-Z\d_]+)\b"
_ASSIGNED = rb"\b([A-Z][A-Z\d_]+)\+?=|\b(?:for|read|local|declare|mapfile|readarray) ([^\n;<$=]*)"
_COMMENT = rb"[ \t]*+(?:#[ #]|//|/?\*[ *](?!.{0,999}\*/.))"
_FENCE = rb"\n[ \t>]*+(?:(?:[-*+]|\d+[.)]) +)?(?:`{3,}+(?!.*`)|~{3,}+)[ \t]*(\w*).*"
_LIKE_A_COMMAND = rb"(?m)^[ \t>]*+(?:\$ )?(?:[A-Z_]+=\S* )*[a-z./][\w./-]* (?:\\\n|.)*"


@scan
def addresses_in_blocks(page: bytes) -> list[tuple[str, int]]:
    """Each host that a command in a fenced block names, with its offset."""
    return list(_addresses_in_blocks(page)) if _may_name_a_host(page) else []


def _addresses_in_blocks(page: bytes) -> Iterator[tuple[str, int]]:
    language, page = None, b"\n" + page  # a search for a line end is much quicker than one for a line's start
    for fence, following in pairwise([*re.finditer(_FENCE, page), None]):
        assert fence
        # A fence with a language opens a block, even inside another.
        language = fence[1].decode().lower() if fence[1] or language is None else None
        if language is None:
            continue
        block = page[fence.end() : following.start() + 1 if following else None]
        commands = [(block, 0)] if language in POWERS["pages"]["shell_languages"] else []
        if language in POWERS["pages"]["plain_languages"] and _may_name_a_host(block):
            commands = [(line[0], line.start()) for line in re.finditer(_LIKE_A_COMMAND, block)]
        for text, start in (each for each in commands if _may_name_a_host(each[0])):
            found = reached_by(text, is_shell=False)
            yield from ((name, fence.end() + start + offset - 1) for kind, name, offset in found if kind == "address")


def _may_name_a_host(text: bytes) -> bool:
    return any(sign in text for sign in (b"://", *_FETCHERS))


def reached_by(text: bytes, *, is_shell: bool) -> Iterator[tuple[PowerKind, str, int]]:
    """Each host that is named and each variable that is read, with its offset. A line of comment is prose."""
    found: list[tuple[PowerKind, re.Match[bytes]]] = [
        ("address", each) for pattern in (_ADDRESS, _WITHOUT_SCHEME) for each in re.finditer(pattern, text)
    ]
    found += [("variable", each) for pattern in _PROGRAMS["reads"] for each in re.finditer(pattern.encode(), text)]
    if is_shell:
        assigned = {name for names in re.findall(_ASSIGNED, text) for name in b" ".join(names).split()}
        # NAME=${NAME:-default} sets it and reads it too.
        assigned -= set(re.findall(rb"""\b([A-Z][A-Z\d_]+)=["']?\$\{\1:?[-=?]""", text))
        found += [("variable", each) for each in re.finditer(_IN_SHELL, text) if each[1] not in assigned]
    for kind, match in found:
        name, line_start = match[1].decode(), text.rfind(b"\n", 0, match.start()) + 1
        if not re.compile(_COMMENT).match(text, line_start) and not re.fullmatch(_PROGRAMS["own_variables"], name):
            yield kind, name.lower() if kind == "address" else name, match.start()


def is_unpinned(command: str) -> bool:
    rests = re.split(_PACKAGES["launchers"], command)[1:]
    packages = (_package(re.findall(r"""[^\s"']+""", re.split(r"[;&|)\n]", rest)[0])) for rest in rests)
    return any(package and not re.search(_PACKAGES["pinned"], package) for package in packages)


def _package(arguments: list[str]) -> str:
    words = iter(arguments)
    for word in words:
        option, _, value = word.partition("=")
        if option in _PACKAGES["naming"]:
            return value or next(words, "")
        if word in _PACKAGES["valued"]:
            next(words, "")
        elif not word.startswith("-") or re.search(_PACKAGES["pinned"], word):
            return word
    return ""


def fit_to_show(text: str) -> str:
    return spelt_out(encodable(redact_command(text)))
