"""An audit on the terminal: what is broken first, each cause once, a line per house rule, and the verdict last."""

import os
from collections.abc import Container
from itertools import groupby

from auditor.model.findings import Audit, Finding
from auditor.parse.text import counted, shorten, visible
from auditor.report.console import STYLES, Line, Piece, line, verdict_line
from auditor.report.review import render_review
from auditor.report.summary import (
    by_cause,
    gravity,
    is_convention,
    is_shown,
    label,
    not_checked,
    not_in_git,
    upgrade_notice,
    verdict,
)

_MOST_LINES = 160
_LINES_EACH = 6
_SAMPLES = 3

# The findings of one rule and severity, by cause.
Group = list[list[Finding]]


def render_verdict(audit: Audit) -> Line:
    return verdict_line(*verdict(audit))


def render_terminal(
    audit: Audit, root: str, notes: Container[str] | None, *, verbose: bool, configured: bool, archive: str | None
) -> list[Line]:
    """`root` is the repository as the user named it, so that printed paths open from where they stand."""
    titles = {rule.id: rule.title for rule in audit.rules}
    places = _Places(root, marked=audit.baseline is not None)
    listed = _listed(audit, notes)
    broken = _groups([finding for finding in listed if not is_convention(finding)])
    house = _groups([finding for finding in listed if is_convention(finding)])
    crowds = [] if verbose else _crowds(broken)
    if notes is None or notes:  # notes that were asked for are listed, not folded
        crowds = [group for group in crowds if group[0][0].level != "note"]
    lines = render_review(audit, verbose=verbose)
    for group in broken + house if verbose else broken:
        title = titles[group[0][0].criterion]
        if any(group is crowd for crowd in crowds):
            lines += _crowd(group, title, places)
        else:
            causes = [[finding] for cause in group for finding in cause] if verbose else group
            lines += [each for cause in causes for each in _entry(cause, title, places)]
    if house and not verbose:
        lines.append(line(Piece("House rules:", "bold")))
        lines += [each for group in house for each in _house_rule(group, titles[group[0][0].criterion], places)]
        lines.append(line())
    for gate in audit.gates or ():
        if not gate.passed and audit.ran_gates:
            tail = gate.tail.split("\n")[0 if verbose else -8 :] if gate.tail else []
            lines += [line(Piece(f"Gate {gate.name} {gate.outcome}", "bold"))]
            lines += [*(line(Piece(f"│ {text}", "dim"), indent=2, overflow="cut") for text in tail), line()]
    if audit.powers_added:
        from auditor.report.powers import render_gained

        lines += [*render_gained(audit.powers_added, audit.powers_removed, verbose=verbose), line()]
    lines += _dismissed(audit, places, verbose=verbose)
    if broken or (house and verbose):
        where = _where_evidence_runs(root, archive)
        lines.append(line(Piece(f"Run {where}, an evidence command exits 0 for as long as its defect stands.", "dim")))
    folded = [] if verbose else [*crowds, *(group for group in house if not _is_single(group))]
    step = _next_step(audit, broken + house, folded, root, configured=configured)
    closing = [
        render_verdict(audit),
        *map(line, filter(None, [upgrade_notice(audit)])),
        *_gaps(audit, None if verbose else 5),
    ]
    if step and not archive and (lines or len(closing) < 2 or verbose):
        closing.append(
            line(Piece("Next: ", "bold"), Piece(step[0], "cyan"), Piece(f"  # {step[1]}", "dim"), overflow="keep")
        )
    return lines + closing


def _where_evidence_runs(root: str, archive: str | None) -> str:
    if os.path.abspath(root) == os.getcwd():
        return f"where {archive} is unpacked" if archive else "here"
    return f"in {root}, once {archive} is unpacked" if archive else f"in {root}"


def _gaps(audit: Audit, most: int | None) -> list[Line]:
    lines = [line(text)] if (text := not_in_git(audit, most)) else []
    gaps = not_checked(audit, most)
    if most and gaps and not audit.incomplete:
        return [*lines, line(Piece("Not checked: ", "bold"), "; ".join(gaps))]
    return [*lines, line(Piece("Not checked:", "bold")), *(line(gap, indent=2) for gap in gaps)] if gaps else lines


def _listed(audit: Audit, notes: Container[str] | None) -> list[Finding]:
    return [finding for finding in audit.standing if is_shown(finding, notes)]


def render_lines(audit: Audit, root: str, notes: Container[str] | None) -> str:
    """As a compiler prints its errors."""
    lines = []
    for each in sorted(_listed(audit, notes), key=lambda each: (each.path, each.line or 0, each.column or 0)):
        place = f"{os.path.normpath(os.path.join(root, each.path))}:{each.line or 1}:{each.column or 1}"
        lines.append(visible(f"{place}: {each.level} {each.criterion} {each.message}") + "\n")
    return "".join(lines)


class _Places:
    def __init__(self, root: str, *, marked: bool) -> None:
        self.root = root
        self._marked = marked

    def of(self, finding: Finding) -> Piece:
        path = os.path.normpath(os.path.join(self.root, finding.path))
        return Piece(f"{path}:{finding.line}" if finding.line else path, "underline", os.path.abspath(path))

    def status(self, finding: Finding) -> Piece:
        words = [finding.status, *(["upheld"] if finding.upheld else [])]
        is_quiet = words == ["known"]
        return Piece(f" [{', '.join(words)}]" if self._marked else "", "dim" if is_quiet else "bold")


def _groups(findings: list[Finding]) -> list[Group]:
    """Within a severity the rare comes first: it is the likeliest to be news."""
    ordered = sorted(findings, key=lambda f: (gravity(f), f.criterion, f.status == "known"))
    groups = [by_cause(group) for _, group in groupby(ordered, lambda f: (gravity(f), f.criterion))]
    return sorted(groups, key=lambda group: (gravity(group[0][0]), len(group)))


def _crowds(groups: list[Group]) -> list[Group]:
    """The groups to collapse: those with many causes, then the least severe until the rest fits."""
    is_crowd = [len(group) > (4 if group[0][0].severity == "MID" else 8) for group in groups]
    for index in reversed(range(len(groups))):
        size = sum(_LINES_EACH * (1 if crowd else len(each)) + 1 for each, crowd in zip(groups, is_crowd, strict=True))
        is_crowd[index] |= size > _MOST_LINES and len(groups[index]) > 1
    return [group for group, crowd in zip(groups, is_crowd, strict=True) if crowd]


def _heading(finding: Finding, title: str, *rest: Piece) -> Line:
    return line(Piece(label(finding), STYLES[label(finding)]), Piece(f" {finding.criterion} {title}", "bold"), *rest)


def _advice(finding: Finding) -> list[Line]:
    remedy = [line(Piece("remedy: ", "green"), finding.remedy, indent=2)] if finding.remedy else []
    return [
        *remedy,
        line(Piece("evidence: ", "dim"), Piece(finding.evidence_cmd, "dim"), indent=2, overflow="keep"),
        line(),
    ]


def _entry(cause: list[Finding], title: str, places: _Places) -> list[Line]:
    finding, *others = cause
    lines = [_heading(finding, title, Piece(f" ({finding.id})", "dim"), places.status(finding))]
    lines.append(line(places.of(finding), f": {finding.observed}", indent=2))
    if finding.excerpt:
        start = max(0, finding.excerpt.find(finding.subject) - 40) if len(finding.excerpt) > 110 else 0
        excerpt = shorten(("…" if start else "") + finding.excerpt[start:], 160)
        lines.append(line(Piece(f"{finding.line} │ ", "blue"), excerpt, indent=2, overflow="cut"))
    if others:
        also = [piece for other in others[:2] for piece in (", ", places.of(other))][1:]
        more = Piece(f"{len(cause)} places in all; also ", "dim")
        lines.append(line(more, *also, ", …" if len(others) > 2 else "", indent=2))
    return lines + _advice(finding)


def _count(group: Group) -> str:
    findings = [finding for cause in group for finding in cause]
    skills = len({finding.folder for finding in findings if finding.folder})
    return counted(len(findings), "finding") + (f" in {counted(skills, 'skill')}" if skills else "")


def _crowd(group: Group, title: str, places: _Places) -> list[Line]:
    lines = [_heading(group[0][0], title, Piece(f": {_count(group)}"))]
    shown = sorted(group, key=lambda cause: (cause[0].status == "known", -len(cause)))[:_SAMPLES]
    for first, *others in shown:
        also = Piece(f" (and {counted(len(others), 'other place')})" if others else "", "dim")
        lines.append(line(places.of(first), f": {first.observed}", also, places.status(first), indent=2))
    if rest := sum(map(len, group)) - sum(map(len, shown)):
        lines.append(line(Piece(f"… and {rest} more", "dim"), indent=2))
    return lines + _advice(shown[0][0])


def _is_single(group: Group) -> bool:
    return len(group) == len(group[0]) == 1


def _house_rule(group: Group, title: str, places: _Places) -> list[Line]:
    """One line, and the remedy if the rule fails the run."""
    first = group[0][0]
    if _is_single(group):
        rest = [Piece(": "), places.of(first), Piece(f": {first.observed}"), places.status(first)]
    else:
        rest = [Piece(f": {_count(group)}, such as "), places.of(first)]
    remedy = (
        [line(Piece("remedy: ", "green"), first.remedy, indent=4)] if first.level == "error" and first.remedy else []
    )
    return [_heading(first, title, *rest)._replace(indent=2), *remedy]


def _dismissed(audit: Audit, places: _Places, *, verbose: bool) -> list[Line]:
    dismissed = [(finding, finding.dismissal) for finding in audit.findings if finding.dismissal]
    shown = dismissed if verbose else dismissed[:_SAMPLES]
    lines = [line(Piece(f"dismissed {f.criterion} ", "dim"), places.of(f), f": {why.reason}") for f, why in shown]
    lines += [line(Piece(f"… and {len(dismissed) - len(shown)} more dismissed", "dim"))] if dismissed != shown else []
    return [*lines, line()] if lines else []


def _next_step(
    audit: Audit, groups: list[Group], folded: list[Group], root: str, *, configured: bool
) -> tuple[str, str] | None:
    """A command and its purpose. After a run that does not pass, it is about the reason; what is broken comes first."""
    from auditor.judge.templates import shell_word

    where = "" if root == "." else f" {shell_word(root)}"
    if audit.exit_code == 2:
        if audit.gates and not audit.ran_gates:
            return None  # the closing error says how to consent
        return (
            f"auditor {audit.command}{where} --select {audit.unexcused[0].id} --verbose",
            "all that it could not check",
        )
    if groups := [group for group in groups if group[0][0].level == "error"] or groups:
        first = groups[0][0][0]
        unfollowed = [group[0][0].criterion for group in groups if _is_unfollowed(group, audit)]
        if is_convention(first) and unfollowed and not configured and not audit.narrowed_by:
            return (
                f"auditor init{where}",
                f"turn off the house rules that no skill here follows, such as {unfollowed[0]}",
            )
        if any(groups[0] is group for group in folded):
            return f"auditor {audit.command}{where} --select {first.criterion} --verbose", "list them all"
        return f"auditor explain {first.criterion}", "why it matters, with examples"
    if audit.command == "check":
        return None
    if audit.untouched or audit.narrowed_by or not audit.ran_gates:
        return f"auditor audit{where}", "the full audit, before a release"
    if audit.baseline:
        return f"auditor diff{where and ' --repo-root' + where}", "what has changed since the baseline"
    return None if audit.incomplete else (f"auditor baseline update{where}", "record today's state")


def _is_unfollowed(group: Group, audit: Audit) -> bool:
    """Whether it is a house rule that every one of several skills breaks."""
    folders = {finding.folder for cause in group for finding in cause}
    return is_convention(group[0][0]) and len(folders) == len(audit.skills) > 1
