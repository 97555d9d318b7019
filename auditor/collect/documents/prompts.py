"""The `prompts` rows."""

from auditor.model.errors import UnreadableError
from auditor.model.facts import Unread
from auditor.model.tables import Prompt
from auditor.parse.markdown import Document
from auditor.parse.text import count_lines, normalise
from auditor.system.tree import Kind, Tree


def read_prompts(tree: Tree, paths: list[str], unread: list[Unread]) -> list[Prompt]:
    prompts: dict[str, Prompt] = {}
    for path in paths:
        place = tree.locate(path)
        if (
            place.kind in (Kind.MISSING, Kind.DANGLING, Kind.FOLDER)
            or tree.is_ignored(path)
            or tree.exclude.covers(path)
        ):
            continue
        try:
            if place.kind is not Kind.FILE:
                raise UnreadableError("leads to no file of the repository")
            if place.path not in prompts:
                raw = tree.read(place.path, keep=True)[0]
                text = normalise(raw)[0]
                prompts[place.path] = Prompt(
                    path=place.path,
                    lines=count_lines(text),
                    bytes=len(text),
                    headings=[f"{'#' * level} {title}" for level, title in Document(text).titles()],
                    plain=raw.replace(b"\r", b"") == text,
                )
        except UnreadableError as error:
            unread.append(Unread(path, str(error), ["prompts", "growth"]))
            continue
        if place.path != path:
            prompts[place.path].aliases.append(path)
    return list(prompts.values())
