"""An audit on the terminal: what is broken first, each cause once, a line per house rule, and the verdict last."""

import os
from itertools import groupby

from auditor.model.findings import RANK, Audit, Finding
from auditor.parse.text import counted, shorten
from auditor.report.console import STYLES, Line, Piece, line, verdict_line
from auditor.report.summary import by_cause, is_convention, not_checked, verdict

_MOST_LINES = 160
_LINES_EACH = 6
_SAMPLES = 3

# The findings of one rule and severity, by cause.
Group = list[list[Finding]]


def render_verdict(audit: Audit) -> Line:
    return verdict_line(*verdict(audit))


def render_terminal(audit: Audit, root: str, *, verbose: bool, configured: bool) -> list[Line]:
    """`root` is the repository as the user named it, so that printed paths open from where they stand."""
    titles = {rule.id: rule.title for rule in audit.rules}
    places = _Places(root, marked=audit.baseline is not None)
    listed = [each for each in audit.findings if audit.counts(each) or (each.pending and not each.dismissal)]
    broken = _groups([finding for finding in listed if not is_convention(finding)])
    house = _groups([finding for finding in listed if is_convention(finding)])
    crowds = [] if verbose else _crowds(broken)
    lines = []
    for group in broken + house if verbose else broken:
        title = titles[group[0][0].criterion]
        if any(group is crowd for crowd in crowds):
            lines += _crowd(group, title, places)
        else:
            causes = [[finding] for cause in group for finding in cause] if verbose else group
            lines += [each for cause in causes for each in _entry(cause, title, places)]
    if house and not verbose:
        lines.append(line(Piece("House rules:", "bold")))
        lines += [*(_house_rule(group, titles[group[0][0].criterion], places) for group in house), line()]
    for gate in audit.gates or ():
        if not gate.passed:
            tail = gate.tail.split("\n")[0 if verbose else -8 :] if gate.tail else []
            lines += [line(Piece(f"Gate {gate.name} {gate.outcome}", "bold"))]
            lines += [*(line(Piece(f"│ {text}", "dim"), indent=2, overflow="cut") for text in tail), line()]
    lines += _dismissed(audit, places, verbose=verbose)
    lines.append(render_verdict(audit))
    lines += map(line, _upgrade_notice(audit))
    if gaps := not_checked(audit, None if verbose else 5):
        lines += [line(Piece("Not checked:", "bold")), *(line(gap, indent=2) for gap in gaps)]
    if step := _next_step(audit, broken + house if verbose else broken, house, crowds, root, configured=configured):
        lines.append(
            line(Piece("Next: ", "bold"), Piece(step[0], "cyan"), Piece(f"  # {step[1]}", "dim"), overflow="keep")
        )
    return lines


class _Places:
    def __init__(self, root: str, *, marked: bool) -> None:
        self.root = root
        self._marked = marked

    def of(self, finding: Finding) -> Piece:
        path = os.path.normpath(os.path.join(self.root, finding.path))
        return Piece(f"{path}:{finding.line}" if finding.line else path, "underline", os.path.abspath(path))

    def status(self, finding: Finding) -> Piece:
        words = ["pending" if finding.pending else finding.status, *(["upheld"] if finding.upheld else [])]
        is_quiet = finding.pending or words == ["known"]
        return Piece(f" [{', '.join(words)}]" if self._marked else "", "dim" if is_quiet else "bold")


def _groups(findings: list[Finding]) -> list[Group]:
    """Within a severity the rare comes first: it is the likeliest to be news."""
    ordered = sorted(findings, key=lambda f: (RANK[f.severity], f.criterion, f.status == "known"))
    groups = [by_cause(group) for _, group in groupby(ordered, lambda f: (f.severity, f.criterion))]
    return sorted(groups, key=lambda group: (RANK[group[0][0].severity], len(group)))


def _crowds(groups: list[Group]) -> list[Group]:
    """The groups to collapse: those with many causes, then the least severe until the rest fits."""
    is_crowd = [len(group) > (4 if group[0][0].severity == "MID" else 8) for group in groups]
    for index in reversed(range(len(groups))):
        size = sum(_LINES_EACH * (1 if crowd else len(each)) + 1 for each, crowd in zip(groups, is_crowd, strict=True))
        is_crowd[index] |= size > _MOST_LINES and len(groups[index]) > 1
    return [group for group, crowd in zip(groups, is_crowd, strict=True) if crowd]


def _heading(finding: Finding, title: str, *rest: Piece) -> Line:
    return line(
        Piece(finding.severity, STYLES[finding.severity]), Piece(f" {finding.criterion} {title}", "bold"), *rest
    )


def _advice(finding: Finding, places: _Places) -> list[Line]:
    remedy = [line(Piece("remedy: ", "green"), finding.remedy, indent=2)] if finding.remedy else []
    label = "evidence: " if os.path.abspath(places.root) == os.getcwd() else f"evidence (run in {places.root}): "
    return [
        *remedy,
        line(Piece(label, "dim"), Piece(finding.evidence_cmd, "dim"), indent=2, overflow="keep"),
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
    return lines + _advice(finding, places)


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
    return lines + _advice(shown[0][0], places)


def _house_rule(group: Group, title: str, places: _Places) -> Line:
    first = group[0][0]
    if len(group) == len(group[0]) == 1:
        rest = Piece(": "), places.of(first), Piece(f": {first.observed}"), places.status(first)
        return _heading(first, title, *rest)._replace(indent=2)
    return _heading(first, title, Piece(f": {_count(group)}, such as "), places.of(first))._replace(indent=2)


def _upgrade_notice(audit: Audit) -> list[str]:
    if not (pending := audit.pending):
        return []
    rules = ", ".join(sorted({finding.criterion for finding in pending}))
    return [
        f"{counted(len(pending), 'finding')} ({rules}) pending, from checks that are newer than the baseline: "
        "--new-only and diff count such checks once you have run `auditor baseline update`"
    ]


def _dismissed(audit: Audit, places: _Places, *, verbose: bool) -> list[Line]:
    dismissed = [(finding, finding.dismissal) for finding in audit.findings if finding.dismissal]
    shown = dismissed if verbose else dismissed[:_SAMPLES]
    lines = [line(Piece(f"dismissed {f.criterion} ", "dim"), places.of(f), f": {why.reason}") for f, why in shown]
    lines += [line(Piece(f"… and {len(dismissed) - len(shown)} more dismissed", "dim"))] if dismissed != shown else []
    return [*lines, line()] if lines else []


def _next_step(
    audit: Audit, broken: list[Group], house: list[Group], crowds: list[Group], root: str, *, configured: bool
) -> tuple[str, str] | None:
    from auditor.judge.templates import shell_word

    where = "" if root == "." else f" {shell_word(root)}"
    everywhere = any(len({cause[0].folder for cause in group}) == len(audit.skills) > 1 for group in house)
    if everywhere and not configured and not audit.narrowed_by:
        return f"auditor init{where}", "turn off the house rules that no skill here follows"
    if broken and not crowds:
        return f"auditor explain {broken[0][0][0].criterion}", "why it matters, with examples"
    if unlisted := crowds or house:
        return f"auditor {audit.command}{where} --select {unlisted[0][0][0].criterion} --verbose", "list them all"
    if audit.command == "check":
        return None
    if audit.untouched or audit.narrowed_by or audit.gates is None:
        return f"auditor audit{where}", "the full audit, before a release"
    if audit.baseline:
        return f"auditor diff{where and ' --repo-root' + where}", "what has changed since the baseline"
    return None if audit.incomplete else (f"auditor baseline update{where}", "record today's state")
