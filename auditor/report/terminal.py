"""An audit on the terminal: worst first, crowds collapsed, the verdict last."""

import os

from auditor.model.findings import RANK, Audit, Finding
from auditor.parse.text import counted, shorten
from auditor.report.console import STYLES, Line, Piece, line, verdict_line
from auditor.report.summary import not_checked, verdict

_MOST_LINES = 160
_LINES_EACH = 6
_SAMPLES = 3


def render_verdict(audit: Audit) -> Line:
    return verdict_line(*verdict(audit))


def render_terminal(audit: Audit, root: str, *, verbose: bool, configured: bool) -> list[Line]:
    """`root` is the repository as the user named it, so that printed paths open from where they stand."""
    titles = {rule.id: rule.title for rule in audit.rules}
    groups: dict[str, list[Finding]] = {}
    for finding in sorted(audit.standing, key=lambda f: (RANK[f.severity], f.criterion, f.status == "known")):
        groups.setdefault(finding.criterion, []).append(finding)
    # Within a severity the rare comes first: it is the likeliest to be news.
    ordered = sorted(groups.values(), key=lambda group: (RANK[group[0].severity], len(group)))
    collapsed = set() if verbose else _crowds(ordered)
    places = _Places(root, marked=audit.baseline is not None)
    lines = []
    for group in ordered:
        title = titles[group[0].criterion]
        if group[0].criterion in collapsed:
            lines += _crowd(group, title, places)
        else:
            lines += [each for finding in group for each in _entry(finding, title, places)]
    for gate in audit.gates or ():
        if not gate.passed:
            tail = gate.tail.split("\n")[0 if verbose else -8 :] if gate.tail else []
            lines += [line(Piece(f"Gate {gate.name} {gate.outcome}", "bold"))]
            lines += [*(line(Piece(f"│ {text}", "dim"), indent=2, overflow="cut") for text in tail), line()]
    lines += _dismissed(audit, places, verbose=verbose)
    lines.append(render_verdict(audit))
    if gaps := not_checked(audit, None if verbose else 5):
        lines += [line(Piece("Not checked:", "bold")), *(line(gap, indent=2) for gap in gaps)]
    if step := _next_step(audit, ordered, collapsed, root, configured=configured):
        lines.append(
            line(Piece("Next: ", "bold"), Piece(step[0], "cyan"), Piece(f"  # {step[1]}", "dim"), overflow="keep")
        )
    return lines


class _Places:
    def __init__(self, root: str, *, marked: bool) -> None:
        self._root = root
        self._marked = marked

    def of(self, finding: Finding) -> Piece:
        path = os.path.normpath(os.path.join(self._root, finding.path))
        return Piece(f"{path}:{finding.line}" if finding.line else path, "underline", os.path.abspath(path))

    def status(self, finding: Finding) -> Piece:
        return Piece(f" [{finding.status}]" if self._marked else "", "dim" if finding.status == "known" else "bold")


def _crowds(groups: list[list[Finding]]) -> set[str]:
    """The rules to collapse: those that fire widely, then the least severe until the rest fits."""
    crowds = {group[0].criterion for group in groups if len(group) > (4 if group[0].severity == "MID" else 8)}
    for group in reversed(groups):
        size = sum(_LINES_EACH * (1 if each[0].criterion in crowds else len(each)) + 1 for each in groups)
        if size > _MOST_LINES and len(group) > 1:
            crowds.add(group[0].criterion)
    return crowds


def _heading(finding: Finding, title: str, *rest: Piece) -> Line:
    return line(
        Piece(finding.severity, STYLES[finding.severity]), Piece(f" {finding.criterion} {title}", "bold"), *rest
    )


def _advice(finding: Finding) -> list[Line]:
    remedy = [line(Piece("remedy: ", "green"), finding.remedy, indent=2)] if finding.remedy else []
    return [
        *remedy,
        line(Piece("evidence: ", "dim"), Piece(finding.evidence_cmd, "dim"), indent=2, overflow="keep"),
        line(),
    ]


def _entry(finding: Finding, title: str, places: _Places) -> list[Line]:
    lines = [_heading(finding, title, Piece(f" ({finding.id})", "dim"), places.status(finding))]
    lines.append(line(places.of(finding), f": {finding.observed}", indent=2))
    if finding.excerpt:
        start = max(0, finding.excerpt.find(finding.subject) - 40) if len(finding.excerpt) > 110 else 0
        excerpt = shorten(("…" if start else "") + finding.excerpt[start:], 160)
        lines.append(line(Piece(f"{finding.line} │ ", "blue"), excerpt, indent=2, overflow="cut"))
    return lines + _advice(finding)


def _crowd(group: list[Finding], title: str, places: _Places) -> list[Line]:
    skills = len({finding.folder for finding in group if finding.folder})
    count = counted(len(group), "finding") + (f" in {counted(skills, 'skill')}" if skills else "")
    lines = [_heading(group[0], title, Piece(f": {count}"))]
    shown = group[: 1 if len(group) > 50 else _SAMPLES]
    lines += [line(places.of(f), f": {f.observed}", places.status(f), indent=2) for f in shown]
    if len(group) > len(shown):
        lines.append(line(Piece(f"… and {len(group) - len(shown)} more", "dim"), indent=2))
    return lines + _advice(group[0])


def _dismissed(audit: Audit, places: _Places, *, verbose: bool) -> list[Line]:
    dismissed = [(finding, finding.dismissal) for finding in audit.findings if finding.dismissal]
    shown = dismissed if verbose else dismissed[:_SAMPLES]
    lines = [line(Piece(f"dismissed {f.criterion} ", "dim"), places.of(f), f": {why.reason}") for f, why in shown]
    lines += [line(Piece(f"… and {len(dismissed) - len(shown)} more dismissed", "dim"))] if dismissed != shown else []
    return [*lines, line()] if lines else []


def _next_step(
    audit: Audit, groups: list[list[Finding]], collapsed: set[str], root: str, *, configured: bool
) -> tuple[str, str] | None:
    from auditor.judge.templates import shell_word

    where = "" if root == "." else f" {shell_word(root)}"
    everywhere = [group for group in groups if len({f.folder for f in group}) == len(audit.skills) > 1]
    if everywhere and not configured and not audit.narrowed_by:
        return f"auditor init{where}", "turn off the house rules that no skill here follows"
    if crowd := next((group for group in groups if group[0].criterion in collapsed), None):
        return f"auditor audit{where} --select {crowd[0].criterion} --verbose", "list them all"
    if groups:
        return f"auditor explain {groups[0][0].criterion}", "why it matters, with examples"
    if audit.untouched or audit.narrowed_by or audit.gates is None:
        return f"auditor audit{where}", "the full audit, before a release"
    if audit.baseline:
        return f"auditor diff{where and ' --repo-root' + where}", "what has changed since the baseline"
    return None if audit.incomplete else (f"auditor baseline update{where}", "record today's state")
