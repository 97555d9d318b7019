"""One self-contained HTML page for the person who adjudicates. It ends at Human Adjudication."""

from base64 import b64encode
from collections.abc import Container
from hashlib import sha256

from auditor.judge.context import Context
from auditor.model.findings import Audit
from auditor.report.cost import about_tokens
from auditor.report.page.cost import cost_figures
from auditor.report.page.data import page_data
from auditor.report.page.hosts import host_rows
from auditor.report.page.origin import origin_of
from auditor.report.page.values import page_values
from auditor.report.powers import power_totals, unreached_addresses
from auditor.report.review import noun_of, part_entries, part_groups
from auditor.report.routes import route_entries
from auditor.report.summary import HOW_TO_ANSWER, checked, not_checked, not_in_git, verdict
from auditor.report.templates import render, source

_MOST_NAMED = 20


def render_page(audit: Audit, context: Context, *, notes: Container[str] | None, archive: str | None) -> str:
    """`notes` are the rules whose notes are listed, or None for all."""
    style, script = source("page.css"), source("page.js")
    origin, values = origin_of(context.request.root, archive), page_values(audit, context)
    word, counts = verdict(audit)
    return render(
        "page.html",
        policy=f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}",
        style=style,
        script=script,
        data=page_data(audit, values, origin, notes),
        audit=audit,
        values=values,
        origin=origin,
        word=word,
        counts=counts,
        checked=checked(audit),
        gaps=list(filter(None, [not_in_git(audit, _MOST_NAMED), *not_checked(audit, _MOST_NAMED)])),
        changed_parts={verb: part_entries(verb, parts, verbose=False) for verb, parts in part_groups(audit).items()},
        noun_of=noun_of,
        power_totals="".join(power_totals(audit.powers or [])),
        unreached=unreached_addresses(audit.powers or []),
        unreached_gained=unreached_addresses(audit.powers_added, "new "),
        routes=route_entries(values.hosts.routes),
        host_rows=host_rows(values.hosts, audit.skills),
        figures=cost_figures(values.cost, is_narrowed=values.is_narrowed) if values.cost else [],
        about_tokens=about_tokens,
        how_to_answer=HOW_TO_ANSWER,
    )


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
