"""The `lines` and `links` rows: all that a skill's Markdown holds, healthy or not."""

from collections.abc import Iterator

from auditor.collect.documents.resolver import Resolver
from auditor.collect.page import Page, each_file
from auditor.model.tables.documents import Line, Link
from auditor.parse.destinations import link_path


@each_file(Line)
def read_lines(page: Page) -> Iterator[Line]:
    end = -1
    for number, text in enumerate(page.text.split(b"\n"), 1):
        end += len(text) + 1
        if text.strip():
            region = page.document.region_at(end - 1)
            yield Line(
                **page.on(number),
                text=text.decode(),
                in_code=region is not None and region.kind == "block",
                in_frontmatter=end <= page.document.body_start,
                in_entry=page.path == page.bundle.owner.entry,
            )


@each_file(Link)
def read_links(page: Page) -> Iterator[Link]:
    resolver = Resolver(page.bundle)
    for start, _, written in sorted([*page.document.links, *page.document.addresses()]):
        row = Link(**page.at(start), written=written, leads="unresolved", in_entry=page.path == page.bundle.owner.entry)
        if target := resolver.link(written, page.path):
            row.leads, row.target, row.exists = target.leads, target.path, target.exists
            row.installed = target.exists and resolver.is_installed(target)
        elif written.startswith("#"):
            row.leads = "fragment"
        elif written and link_path(written) is None:
            row.leads = "address"
        yield row
