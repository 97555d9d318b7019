"""The `@path` imports of a prompt file, as Claude Code reads them."""

import re

from auditor.parse.markdown import Document, Link

# An import opens a word or a run of emphasis or link text, and ends with it. Other punctuation is part of the path.
_IMPORT = re.compile(rb"(?<!\S)(?P<opening>[*_\[]*+)@(?P<path>(?:[\w.-]|~/|/(?=\S))(?:[^\s\\`<]|\\ )*+)")


def imports_of(document: Document) -> list[Link]:
    """Each destination is from the importing file's folder, unless it starts with `/` or `~/`.

    A handle such as `@octocat` is among them: Claude Code looks for that file too, and says nothing if there is none.
    """
    imports = []
    for match in _IMPORT.finditer(document.data, document.body_start):
        start, path = match.end("opening"), match["path"]
        region = document.region_at(start)
        if region and region.kind != "link":
            continue
        if opening := match["opening"]:
            path = path.partition(b"]" if opening.endswith(b"[") else opening[::-1])[0]
        written = path.partition(b"#")[0]
        imports.append(Link(start, start + 1 + len(written), written.replace(b"\\ ", b" ").decode()))
    return imports
