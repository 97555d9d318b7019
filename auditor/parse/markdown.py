"""What CommonMark makes of a document: its links, headings, and the stretches that are not prose."""

import re
from bisect import bisect_right
from typing import Any, Literal, NamedTuple

import pyromark

from auditor.model import limits
from auditor.model.errors import UnreadableError
from auditor.parse.memo import scan

_OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_FOOTNOTES
_TOO_DEEP = re.compile(rb"\n(?:[ \t]*+(?:>|[-*+][ \t]|\d\.[ \t])){%d}" % limits.MARKDOWN_DEPTH)
# The memory that a document takes grows with these, and hardly with other text.
_MARKS = b"\n*_`[]<>|+-\\&#.)"
_HTML_PART = re.compile(
    rb"(<!--)|(<(pre|code|script|style)\b[^<>]*+>.*?(?:</\3>|\Z))|<[a-z][a-z0-9]*+\s(?:[^<>\"']++|\"[^\"]*+\"|'[^']*+')*+>",
    re.DOTALL | re.IGNORECASE,
)
_ATTRIBUTE = re.compile(rb"""\s([\w:-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"'>]++))""")
_INLINE_LINK = re.compile(rb"\]\(\s*+(?!<?(?:https?:|#|mailto:)|\))(?:([^\s()<>\\&]{1,999}+)\))?")
_HTML_LINK = re.compile(rb"=(?i:(?<=href=)|(?<=src=)|(?<=href =)|(?<=src =))\s*+[\"']?+(?!https?:|#|\{(?!baseDir))")
# CommonMark makes no link of these, but the author meant one and an agent reads one.
_SPACED_LINK = re.compile(rb"\]\(((?![a-z]+://)[^\s()<>\"'`]++(?: [^\s()<>\"'`]++)++(?<=\w))\)")
_ADDRESS = re.compile(rb"(?i:https?|ftp)://[^\s<>\"'`]*[^\s<>\"'`.,;:!?)\]*_]")
_LABEL_END = re.compile(rb"\]:")
_DEFINITION = re.compile(rb"\n[ \t>*+-]*+\[[^]]{1,999}+\]:\s*+<?+(?!https?:|#|mailto:)")
_PLAIN_BLOCK = re.compile(rb"\n```[^`\n]*+\n(?:[^`]++|`(?!``))*+(?<=\n)```(?=\n)")
# Any other fence, a link definition, and HTML, which can hide a fence or go on past a blank line.
_FAR_REACHING = (b"```", b"~~~", b"]:", b"<")
# A tag that starts a line makes HTML of all down to the next blank line, but an agent still reads Markdown there.
_WRAPPING_TAG = re.compile(
    rb"(?i)\n( {0,3})<(?=/?(?!pre|code|script|style|textarea)[a-z](?:(?!href|src)[^<>\n])*+>(?!.*<(?:!--|pre)))"
)
_FRONTMATTER = re.compile(rb"---[ \t]*\n(?:.*\n)*?---[ \t]*(?:\n|\Z)")


def check_marks(data: bytes) -> None:
    if len(data) > limits.MARKDOWN_MARKS and len(data) - len(data.translate(None, _MARKS)) > limits.MARKDOWN_MARKS:
        raise UnreadableError(f"Markdown with more than the limit of {limits.MARKDOWN_MARKS} marks and line ends")


def body_start(data: bytes) -> int:
    """The offset after the frontmatter."""
    fenced = _FRONTMATTER.match(data)
    return fenced.end() if fenced else 0


@scan
def link_candidates(data: bytes) -> list[tuple[int, str | None]]:
    """Without parsing: each place that may link to anything but an address, and where to if that is plain to see."""
    places = [(match.end(), match[1].decode() if match[1] else None) for match in _INLINE_LINK.finditer(data)]
    if _HTML_LINK.search(data) or (_LABEL_END.search(data) and _DEFINITION.search(b"\n" + data)):
        places.append((len(data), None))
    return places


def _fresh_start(data: bytes, body_start: int, offset: int) -> int:
    """The last heading before `offset`, if it is plain that nothing above reaches past it; else the body's start."""
    heading = data.rfind(b"\n\n#", body_start, offset)
    above = b"\n" + data[body_start : max(body_start, heading + 1)]
    prose = b"\n".join(_PLAIN_BLOCK.split(above))
    return heading + 2 if heading > 0 and not any(mark in prose for mark in _FAR_REACHING) else body_start


class Link(NamedTuple):
    start: int
    end: int
    destination: str


class Region(NamedTuple):
    start: int
    end: int
    kind: Literal["block", "span", "comment", "link"]
    language: str = ""


class Heading(NamedTuple):
    start: int
    end: int
    level: int


class Document:
    """Offsets are into `data`, which is UTF-8 with LF line ends. Frontmatter holds no Markdown."""

    def __init__(self, data: bytes, until: int | None = None, since: int = 0) -> None:
        """What starts after the offset `until` is left out, and what ends before `since` may be."""
        self.data = data
        self.links: list[Link] = []
        self.headings: list[Heading] = []
        self.regions: list[Region] = []
        self.body_start = body_start(data)
        end = self._until = len(data) if until is None else until
        # No span or link crosses a blank line, but a definition further down can make a link of what is above.
        stop = data.find(b"\n\n", end)
        start = _fresh_start(data, self.body_start, since)
        body = data[start : None if stop < 0 or _LABEL_END.search(data, stop) else stop + 1]
        if _TOO_DEEP.search(b"\n" + body):
            raise UnreadableError(f"Markdown nested deeper than the limit of {limits.MARKDOWN_DEPTH}")
        check_marks(body)
        self._parse(_WRAPPING_TAG.sub(rb"\n\1'", b"\n" + body)[1:].decode(), start, end)
        self._starts = [region.start for region in self.regions]
        self._add_spaced_links(start, start + len(body))

    def _add_spaced_links(self, first: int, end: int) -> None:
        spaced = [
            Link(match.start(), match.end(), match[1].decode())
            for match in _SPACED_LINK.finditer(self.data, first, min(end, self._until + 4096))
            if match.start() <= self._until and re.search(rb"\.[a-z]{1,5}(?:#\S*)?$", match[1])
            if not self.region_at(match.start())
        ]
        if spaced:
            self.links = sorted([*self.links, *spaced])
            self.regions = sorted([*self.regions, *(Region(start, stop, "link") for start, stop, _ in spaced)])
            self._starts = [region.start for region in self.regions]

    def addresses(self) -> list[Link]:
        """The web addresses that stand in prose, bare or between angle brackets."""
        found = [(match, self.region_at(match.start())) for match in _ADDRESS.finditer(self.data, self.body_start)]
        return [
            Link(match.start(), match.end(), match[0].decode())
            for match, region in found
            if region is None or (region.kind == "link" and self.data[region.start : match.start()] == b"<")
        ]

    def _parse(self, body: str, shift: int, until: int) -> None:
        events: Any = pyromark.events_with_range(body, options=_OPTIONS, merge_text=True)
        for event, span in events:
            if "Text" in event or "End" in event:
                continue
            start = span["start"] + shift
            if start > until:
                return
            if "Code" in event:
                self._mark(Region(start, span["end"] + shift, "span"))
            elif "Start" in event:
                tag = event["Start"]
                if type(tag) is dict:
                    self._open(tag, start, span["end"] + shift)
                elif tag == "HtmlBlock":
                    self._html(start, span["end"] + shift)
            elif "InlineHtml" in event:
                self._html(start, span["end"] + shift)

    def _open(self, tag: dict[str, Any], start: int, end: int) -> None:
        if "CodeBlock" in tag:
            block = tag["CodeBlock"]
            words = block["Fenced"].lower().split() if isinstance(block, dict) else []
            self._mark(Region(start, end, "block", words[0] if words else ""))
        elif "Heading" in tag:
            self.headings.append(Heading(start, end, int(tag["Heading"]["level"][1])))
        elif link := tag.get("Link") or tag.get("Image"):
            self._mark(Region(start, end, "link"))
            if link["link_type"] not in ("Autolink", "Email") and not self._is_commented(start):
                self.links.append(Link(start, end, link["dest_url"]))

    def _html(self, start: int, end: int) -> None:
        for part in _HTML_PART.finditer(self.data, start, end):
            is_component = part[0][1:2].isupper() and part[0][2:3].islower()  # JSX, such as <Image>
            if self._is_commented(part.start()) or part[2] or is_component:
                continue
            if part[1]:
                # To a browser it goes on past a blank line, even where Markdown starts again.
                closing = self.data.find(b"-->", part.start() + 2)
                self._mark(Region(part.start(), len(self.data) if closing < 0 else closing + 3, "comment"))
                continue
            for attribute in _ATTRIBUTE.finditer(self.data, part.start(), part.end()):
                if attribute[1].lower() in (b"href", b"src"):
                    from html import unescape

                    self._mark(Region(attribute.start(), attribute.end(), "link"))
                    value = attribute[2] or attribute[3] or attribute[4] or b""
                    self.links.append(Link(attribute.start() + 1, attribute.end(), unescape(value.decode())))

    def _is_commented(self, offset: int) -> bool:
        return bool(self.regions) and self.regions[-1].kind == "comment" and offset < self.regions[-1].end

    def _mark(self, region: Region) -> None:
        if not self.regions or region.start >= self.regions[-1].end:
            self.regions.append(region)

    def region_at(self, offset: int) -> Region | None:
        """The outermost code, comment or link around `offset`; None in prose."""
        index = bisect_right(self._starts, offset) - 1
        return self.regions[index] if index >= 0 and offset < self.regions[index].end else None

    def titles(self) -> list[tuple[int, str]]:
        """Each heading's level and plain text, white space folded."""
        return [(level, plain_text(self.data[start:end].decode())) for start, end, level in self.headings]


@scan
def parse_page(data: bytes, until: int | None = None, since: int = 0) -> Document:
    return Document(data, until, since)


def plain_text(heading: str, *, fold: bool = True) -> str:
    # A lone heading such as "3. Quality" must stay a heading, so its marks are parsed with it.
    events: Any = pyromark.events(heading)
    pieces = [event.get("Text") or event.get("Code") or "" if isinstance(event, dict) else " " for event in events]
    return " ".join("".join(pieces).split()) if fold else "".join(pieces).strip()
