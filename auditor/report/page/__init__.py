"""One self-contained HTML page for the person who adjudicates. It ends at Human Adjudication."""

import re
from base64 import b64encode
from collections.abc import Container
from hashlib import sha256
from importlib.resources import files

from auditor.model.findings import Audit, GateResult
from auditor.report.page.cost import cost_section
from auditor.report.page.data import page_data
from auditor.report.page.hosts import hosts_section
from auditor.report.page.markup import spans, text
from auditor.report.page.origin import name_and_commit
from auditor.report.summary import HOW_TO_ANSWER, checked, not_checked, not_in_git, verdict


def render_page(audit: Audit, listing_chars: int, *, notes: Container[str] | None = (), root: str = "") -> str:
    """`notes` are the rules whose notes are listed, or None for all. `root` is the audited folder."""
    skeleton, style, script = (
        files(__name__).joinpath(f"page.{end}").read_text("utf-8") for end in ("html", "css", "js")
    )
    word, counts = verdict(audit)
    name, commit = name_and_commit(root)
    gaps = filter(None, [not_in_git(audit, 20), *not_checked(audit, 20)])
    slots = {
        "policy": f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}",
        "style": style,
        "script": script,
        "data": page_data(audit, notes),
        "name": text(name or "Skills audit"),
        "commit": commit and f" on commit {commit}",
        "word": word,
        "tone": word.split()[0].lower(),
        "counts": text(counts),
        "checked": "".join(f"<dt>{what}</dt><dd>{text(value)}</dd>" for what, value in checked(audit).items()),
        "unchecked": "".join(f"<li>{spans(gap)}</li>" for gap in gaps) or "<li>Nothing that could hide a defect.</li>",
        "hosts": hosts_section(audit),
        "cost": cost_section(audit, listing_chars),
        "tails": "".join(_tail(gate) for gate in audit.gates or () if not gate.passed),
        "answer": spans(HOW_TO_ANSWER),
    }
    return re.sub(r"\{\{(\w+)\}\}", lambda slot: slots[slot[1]], skeleton)


def _tail(gate: GateResult) -> str:
    output = "&#10;".join(map(text, gate.tail.split("\n")))
    return f"<h3>Gate {text(gate.name)} {text(gate.outcome)}</h3><pre>{output}</pre>"


def _digest(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
