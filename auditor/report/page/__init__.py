"""One self-contained HTML page for the person who adjudicates. It ends at Human Adjudication."""

import re
from base64 import b64encode
from hashlib import sha256
from html import escape
from importlib.resources import files

import msgspec

from auditor.model.findings import Audit, Finding, GateResult
from auditor.parse.text import visible
from auditor.report.page.cost import cost_section
from auditor.report.page.hosts import hosts_section
from auditor.report.summary import HOW_TO_ANSWER, by_cause, checked, is_convention, not_checked, verdict


def render_page(audit: Audit, listing_chars: int) -> str:
    skeleton, style, script = (
        files(__name__).joinpath(f"page.{end}").read_text("utf-8") for end in ("html", "css", "js")
    )
    word, counts = verdict(audit)
    data = {
        "skills": [visible(folder) for folder in audit.skills],
        "rules": {rule.id: visible(rule.title) for rule in audit.rules},
        "findings": [_finding(each, cause) for cause, group in enumerate(by_cause(audit.findings)) for each in group],
    }
    tails = [_tail(gate) for gate in audit.gates or () if not gate.passed]
    hosts, cost = hosts_section(audit), cost_section(audit, listing_chars)
    sections = [("findings-heading", "Findings", True), ("hosts", "Hosts", hosts), ("cost", "Cost", cost)]
    slots = {
        "policy": f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}",
        "style": style,
        "script": script,
        "data": msgspec.json.encode(data).decode().replace("<", "\\u003c"),
        "word": word,
        "tone": word.split()[0].lower(),
        "counts": _text(counts),
        "checked": "".join(f"<dt>{name}</dt><dd>{_text(value)}</dd>" for name, value in checked(audit).items()),
        "unchecked": "".join(f"<li>{_text(gap)}</li>" for gap in not_checked(audit, 20))
        or "<li>Nothing was left out.</li>",
        "hosts": hosts,
        "cost": cost,
        "contents": "".join(f'<a href="#{id}">{name}</a>' for id, name, shown in sections if shown),
        "tails": "".join(tails),
        "answer": re.sub("`(.*?)`", r"<code>\1</code>", HOW_TO_ANSWER),
    }
    return re.sub(r"\{\{(\w+)\}\}", lambda slot: slots[slot[1]], skeleton)


def _text(text: str) -> str:
    return escape(visible(text))


def _tail(gate: GateResult) -> str:
    output = "&#10;".join(map(_text, gate.tail.split("\n")))
    return f"<h3>Gate {_text(gate.name)} {_text(gate.outcome)}</h3><pre>{output}</pre>"


def _digest(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _finding(finding: Finding, cause: int) -> dict[str, str | int]:
    shown = (
        "id",
        "criterion",
        "severity",
        "status",
        "anchor",
        "observed",
        "expected",
        "remedy",
        "excerpt",
        "evidence_cmd",
    )
    fields = {name: getattr(finding, name) for name in shown}
    fields["place"] = f"{finding.path}:{finding.line}" if finding.line else finding.path
    fields["folder"] = finding.folder or "(outside the skills)"
    fields["clause"] = finding.rule or ""
    fields["reason"] = finding.dismissal.reason if finding.dismissal else ""
    fields["kind"] = "House rules" if is_convention(finding) else "Broken"
    fields["hosts"] = ", ".join(finding.hosts)
    fields["mark"] = "upheld" if finding.upheld else "pending" if finding.pending else ""
    return {name: visible(value) for name, value in fields.items()} | {"cause": cause}
