"""Finds the words of a Markdown file that may name a file, and how each is set: in a span, command or sentence."""

import re
import string
from typing import NamedTuple

from auditor.model.tables.documents import Form
from auditor.parse.commands import COMMANDS, INTERPRETER, SHELLS, UNLABELLED
from auditor.parse.file_kinds import FOLDERS
from auditor.parse.markdown import Document, Region
from auditor.parse.memo import scan

BUNDLE_FOLDERS = tuple(FOLDERS["bundle"])

_REACH = 256
_WORD_BYTES = (string.ascii_letters + string.digits + "_-./\\~$@%+{}<>*[]").encode() + bytes(range(0x80, 0x100))
_WORD_REST = re.compile(b"[%s]{0,%d}" % (re.escape(_WORD_BYTES), _REACH))
# Both start with a literal byte, which the regular expression engine finds quickly.
_BEFORE_SLASH = [*BUNDLE_FOLDERS, "skills", r"\.", r"Dir\}", r"DIR\}", "_DIR", r"ROOT\}", "_ROOT"]
_SLASH = re.compile(("/(?<=[se.}RT]/)(?:" + "|".join(f"(?<={word}/)" for word in _BEFORE_SLASH) + ")").encode())
_EXTENSION = re.compile(rb"\.(?:md|py|sh)\b")
WIDE_PUNCTUATION = re.compile(r"[^\x00-\x7f\w]")
_UNSPACED_TAIL = re.compile(r"(\.[A-Za-z]{1,5})[^\x00-\x7f].*")

_COMMAND_START = re.compile(r"(?:^|&&|\|\|?|;|\$\()\s*(?:[$>!]\s+)?(?:sudo\s+|exec\s+|[A-Z_]+=\S*\s+)*[\"']?$")
_INTERPRETED = re.compile(rf"(?:^|[\s(/;&|]){INTERPRETER}$")
_READ = re.compile(rf"(?:^|[\s(;&|])({'|'.join(COMMANDS['readers'])})(?: +-\w+)* +[\"']?$")
_DEFINITION = re.compile(r"^\s*\[[^]]+\]:\s*<?$")


class Mention(NamedTuple):
    start: int
    end: int
    written: str


class Usage(NamedTuple):
    form: Form
    # It stands alone or is what a command runs, rather than an argument that the command may well create.
    needed: bool
    run_directly: bool = False
    # The program, if that is one which only reads it.
    reader: str = ""


@scan
def find_mentions(data: bytes, parts: frozenset[str]) -> list[Mention]:
    """The path-like words of `data`, and the words that hold one of `parts`."""
    offsets = [match.start() for pattern in (_SLASH, _EXTENSION) for match in pattern.finditer(data)]
    for needle in map(str.encode, parts):
        offset = data.find(needle)
        while offset >= 0:
            offsets.append(offset)
            offset = data.find(needle, offset + len(needle))
    mentions, end = [], 0
    for offset in sorted(offsets):
        if offset >= end:
            window = max(0, offset - _REACH)
            start = window + len(data[window:offset].rstrip(_WORD_BYTES))
            rest = _WORD_REST.match(data, offset)
            end = rest.end() if rest else offset
            if offset - start < _REACH and end - offset < _REACH and data[start - 1 : start + 2] != b"://":
                mentions.append(_trimmed(data, start, end, offset))
    return [mention for mention in mentions if mention.written]


def _trimmed(data: bytes, start: int, end: int, offset: int) -> Mention:
    word = data[start:end]
    if not word.isascii():
        head = WIDE_PUNCTUATION.split(data[start:offset].decode())[-1]
        tail = _UNSPACED_TAIL.sub(r"\1", WIDE_PUNCTUATION.split(data[offset:end].decode())[0])
        start, word = offset - len(head.encode()), (head + tail).encode()
    opened = word.lstrip(b"*@[")
    closed = opened.rstrip(b".*]\\" if len(opened) < len(word) else b".\\")
    if closed.endswith(b"**") and not closed.endswith(b"/**"):
        closed = closed[:-2].rstrip(b".")
    start += len(word) - len(opened)
    is_call = data[end : end + 2] == b"()"
    return Mention(start, start + len(closed), "" if is_call else closed.decode().replace("\\_", "_"))


def line_around(data: bytes, start: int, end: int, floor: int = 0, ceiling: int | None = None) -> tuple[str, str]:
    before = data[max(floor, start - _REACH) : start].rpartition(b"\n")[2]
    after = data[end : min(end + _REACH, ceiling or len(data))].partition(b"\n")[0]
    return before.decode(errors="ignore"), after.decode(errors="ignore")


def starts_command(data: bytes, mention: Mention) -> bool:
    """Whether a path may be the program of a command line, as far as can be told without parsing."""
    before = line_around(data, mention.start, mention.end)[0].rpartition("`")[2]
    return mention.written.startswith("./") or bool(_COMMAND_START.search(before))


def usage_of(document: Document, mention: Mention) -> Usage | None:
    """None where a path is not the skill's own word: in a link, a comment, or a sample of some other language."""
    data, region = document.data, document.region_at(mention.start)
    if region is None:
        if _DEFINITION.search(line_around(data, mention.start, mention.end)[0]) or mention.start == 0:
            return None  # that of a reference-style link, or a symbolic link saved as text
        return Usage("sentence", True) if mention.start >= document.body_start else None
    if region.kind in ("link", "comment"):
        return None
    before, after = line_around(data, mention.start, mention.end, region.start, region.end)
    if region.kind == "span":
        before, after = before.lstrip("` "), after.rstrip("` ")
        if not before.strip("\"'") and not after.lstrip("\"'").startswith(" "):
            return Usage("span", True)
    elif (region.language not in SHELLS and region.language not in UNLABELLED) or before.lstrip().startswith("#"):
        return None
    return _in_a_command(data, mention, region, before, after)


def _in_a_command(data: bytes, mention: Mention, region: Region, before: str, after: str) -> Usage | None:
    if (read := _READ.search(before)) or _INTERPRETED.search(before):
        return Usage("command", True, reader=read[1] if read else "")
    first = bool(_COMMAND_START.search(before))
    explicit = mention.written.startswith(("./", "$", "{"))
    if region.kind == "block" and region.language in UNLABELLED:
        # Unlabelled blocks also hold trees, lists and sample output.
        is_only_shown = not after.strip() and not mention.written.startswith("./")
        return Usage("command", True, not is_only_shown) if first and explicit else None
    line_start = mention.start - len(before.encode())
    first = first and not (region.kind == "block" and data[line_start - 2 : line_start] == b"\\\n")
    # In a span, `scripts/x.py FILE` is shorthand, and an agent supplies the interpreter.
    return Usage("command", first, first and (explicit or region.kind == "block"))
