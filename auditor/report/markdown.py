"""The Markdown report: what is broken, the house rules, what was checked. It ends at Human Adjudication."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable

from auditor.model.findings import LAST_HEADING, RANK, Audit, Finding
from auditor.parse.text import counted
from auditor.report.escapes import code, prose, quoted_block, with_spans
from auditor.report.review import review_sections
from auditor.report.summary import (
    HOW_TO_ANSWER,
    by_cause,
    checked,
    gravity,
    is_convention,
    not_checked,
    not_in_git,
    upgrade_notice,
    verdict,
)
from auditor.track.adjudication import record_of

# Of one rule, the causes that are given in full; of one cause or house rule, the findings that get a line each.
_MOST = 10


def render_report(audit: Audit) -> str:
    word, counts = verdict(audit)
    titles = {rule.id: prose(rule.title) for rule in audit.rules}
    lines = ["# Skills audit", "", f"**{word}**: {counts}."]
    lines += ["", f"{prose(text)}."] if (text := not_in_git(audit)) else []
    lines += ["", f"{text}."] if (text := upgrade_notice(audit)) else []
    blockers = [finding for finding in audit.findings if finding.severity == "BLOCKER"]
    others = [finding for finding in audit.findings if finding.severity != "BLOCKER" and not finding.house]
    lines += review_sections(audit)
    lines += ["", "## Blockers", *(_broken(blockers, titles) or ["", "None."]), *_failed_gates(audit)]
    lines += ["", "## Findings", *(_broken(others, titles) or ["", "None."])]
    if house := list(filter(is_convention, audit.findings)):
        lines += ["", "## House rules", "", *_house_rules(house, titles)]
    lines += _coverage(audit)
    lines += [
        "",
        "## How to answer",
        "",
        "Each evidence command runs from the root and exits 0 while its defect stands.",
    ]
    lines += ["", HOW_TO_ANSWER, ""]
    lines += ["".join(map(record_of, group)) for group in _grouped(audit.findings, lambda f: f.criterion)]
    return "\n".join([*lines, *([""] if audit.findings else []), LAST_HEADING, ""])


def _grouped(findings: Iterable[Finding], key: Callable[[Finding], Hashable]) -> list[list[Finding]]:
    groups: dict[Hashable, list[Finding]] = {}
    for finding in findings:
        groups.setdefault(key(finding), []).append(finding)
    return list(groups.values())


def _broken(findings: list[Finding], titles: dict[str, str]) -> list[str]:
    lines = []
    news_first = sorted(findings, key=lambda f: (f.status == "dismissed", f.status == "known"))
    rules = _grouped(news_first, lambda f: (gravity(f), f.criterion))
    # Within a severity the rare comes first: it is the likeliest to be news.
    for group in sorted(rules, key=lambda group: (gravity(group[0]), len(group), group[0].criterion)):
        rule = f"{group[0].level} ({group[0].severity}) · {group[0].criterion} {titles[group[0].criterion]}"
        causes = by_cause(group)
        for first, *rest in causes[:_MOST]:
            lines += ["", f"### {first.id} · {rule}", "", *_in_full(first), *_same_cause(rest, "- ")]
        if causes[_MOST:]:
            lines += ["", f"### {sum(map(len, causes[_MOST:]))} more · {rule}", ""]
        for first, *rest in causes[_MOST:]:
            lines += [f"- {_in_a_line(first)}", *_same_cause(rest, "  - ")]
    return lines


def _same_cause(rest: list[Finding], bullet: str) -> list[str]:
    if not rest:
        return []
    return [f"{bullet}One cause in {len(rest) + 1} places. The others:", *_listed(rest, f"  {bullet}")]


def _house_rules(findings: list[Finding], titles: dict[str, str]) -> list[str]:
    lines = []
    for group in sorted(_grouped(findings, lambda f: f.criterion), key=lambda g: (RANK[g[0].severity], g[0].criterion)):
        first = group[0]
        remedy = _remedy(first) if all(finding.remedy == first.remedy for finding in group) else ""
        rule = f"**{first.severity} {first.criterion} {titles[first.criterion]}**"
        clause = f" Clause: {code(first.rule)}" if first.rule else ""
        lines += [f"- {rule}: {counted(len(group), 'finding')}. {remedy}".rstrip() + clause, *_listed(group, "  - ")]
    return lines


def _listed(findings: list[Finding], bullet: str) -> list[str]:
    """A line each; or, for a crowd, a line for each status, folded, with every number and place."""
    if len(findings) <= _MOST:
        return [bullet + _in_a_line(finding) for finding in findings]
    lines, indent = [], " " * len(bullet)
    for group in _grouped(findings, _status):
        places = ", ".join(f"{finding.id} {code(_place(finding))}" for finding in group)
        lines += [
            f"{bullet}<details><summary>{counted(len(group), 'place')}</summary>",
            "",
            f"{indent}{_status(group[0])}: {places}",
            "",
        ]
        lines.append(f"{indent}</details>")
    return lines


def _place(finding: Finding) -> str:
    """A finding that is anchored in a list of skills is told from the others by its skill."""
    return f"{finding.anchor} {finding.subject}" if finding.subject == finding.folder else finding.anchor


def _status(finding: Finding) -> str:
    status: str = finding.status
    if finding.dismissal:
        until = f" until {finding.dismissal.until}" if finding.dismissal.until else ""
        status += f"{until}: {prose(finding.dismissal.reason)}"
    return status + (", upheld" if finding.upheld else "")


def _remedy(finding: Finding) -> str:
    """The rule's own code spans are kept, unless the repository may have supplied a backtick."""
    return (prose if "`" in finding.observed + finding.path else with_spans)(finding.remedy)


def _in_a_line(finding: Finding) -> str:
    place = f"{finding.id} ({_status(finding)}) {code(finding.anchor)}"
    return f"{place}: {prose(finding.observed)}. Evidence: {code(finding.evidence_cmd)}"


def _in_full(finding: Finding) -> list[str]:
    fields = {
        "Anchor": code(finding.anchor),
        "Clause": finding.rule and code(finding.rule),
        "Observed": prose(finding.observed),
        "Expected": prose(finding.expected),
        "Remedy": _remedy(finding),
        "Evidence": code(finding.evidence_cmd),
        "Status": _status(finding),
    }
    return [f"- {name}: {value}" for name, value in fields.items() if value]


def _failed_gates(audit: Audit) -> list[str]:
    lines = []
    for gate in audit.gates or ():
        if not gate.passed:
            lines += ["", f"Gate {code(gate.name)} {prose(gate.outcome)}. The end of its output:", ""]
            lines += quoted_block("\n".join(f"| {line}" for line in gate.tail.split("\n")) if gate.tail else "(none)")
    return lines


def _coverage(audit: Audit) -> list[str]:
    lines = ["", "## What was checked", "", *(f"- {name}: {prose(value)}" for name, value in checked(audit).items())]
    if audit.narrowed_by and audit.skills:
        lines += ["- Audited:", *(f"  - {code(folder)}" for folder in audit.skills)]
    fired = Counter(finding.criterion for finding in audit.findings)
    lines += ["", "| Rule | Title | State | Findings |", "|---|---|---|--:|"]
    lines += [f"| {r.id} | {prose(r.title)} | {r.state.replace('_', ' ')} | {fired[r.id]} |" for r in audit.rules]
    gaps = [f"- {prose(line)}" for line in not_checked(audit)] or ["Every rule ran on every skill."]
    return [*lines, "", "## What was not checked", "", *(["No rule ran."] if audit.untouched else gaps)]
