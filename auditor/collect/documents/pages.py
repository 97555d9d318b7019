"""The `lines` and `links` rows: all that a skill's Markdown holds, healthy or not."""

from collections.abc import Iterator

from auditor.collect.documents.resolver import Resolver
from auditor.collect.inventory.bundle import Bundle
from auditor.collect.rows import Rows
from auditor.model.tables.documents import Line, Link
from auditor.parse.destinations import link_path
from auditor.parse.text import LineIndex


def read_lines(bundle: Bundle, rows: Rows) -> None:
    for path in bundle.documents:
        with rows.reading(path, Line):
            rows.add(*_lines(bundle, path))


def _lines(bundle: Bundle, path: str) -> Iterator[Line]:
    document, owner, end = bundle.document(path), bundle.owner, -1
    for number, text in enumerate(document.data.split(b"\n"), 1):
        end += len(text) + 1
        if text.strip():
            region = document.region_at(end - 1)
            yield Line(
                path=path,
                line=number,
                folder=owner.folder,
                text=text.decode(),
                in_code=region is not None and region.kind == "block",
                in_frontmatter=end <= document.body_start,
                in_entry=path == owner.entry,
                role=bundle.roles[path],
            )


def read_links(bundle: Bundle, rows: Rows) -> None:
    resolver = Resolver(bundle)
    for path in bundle.documents:
        with rows.reading(path, Link):
            rows.add(*_links(bundle, resolver, path))


def _links(bundle: Bundle, resolver: Resolver, path: str) -> Iterator[Link]:
    document, owner = bundle.document(path), bundle.owner
    lines = LineIndex(document.data)
    for start, _, written in sorted([*document.links, *document.addresses()]):
        row = Link(path=path, line=lines.at(start), folder=owner.folder, written=written, leads="unresolved")
        row.in_entry, row.role = path == owner.entry, bundle.roles[path]
        if target := resolver.link(written, path):
            row.leads, row.target, row.exists = target.leads, target.path, target.exists
            row.installed = target.exists and resolver.is_installed(target)
        elif written.startswith("#"):
            row.leads = "fragment"
        elif written and link_path(written) is None:
            row.leads = "address"
        yield row
